# The emulator's runtime, and the CUDA headers that subjects are compiled against.
EMU_DIRS := emu/common emu/check emu/core emu/api emu/program emu/front/source device/emu \
            emu/front/ptx/arith emu/front/ptx/cudart emu/front/ptx/load emu/front/ptx/run
EMU_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(EMU_DIRS:%=harness/%/*.c)))
EMU_INCLUDES := harness/emu/front/source/include harness/emu/api/include
EMU_HEADERS := $(shell find $(EMU_INCLUDES) -type f)
EMU_RUNTIME := $(LIB)/libwarpcheck-emu.so $(LIB)/cudart/libcudart.so.12 $(LIB)/cudart/libcudart.so.13 \
               $(LIB)/cudart/libcuda.so.1 \
               $(shell find $(EMU_INCLUDES) -type f -printf '$(LIB)/emu-include/%P\n')

# Its hooks run on every access of a subject, and need a return address inside that subject.
$(EMU_OBJECTS): ALL_CFLAGS += -fvisibility=hidden -fno-semantic-interposition -fexceptions

$(LIB)/libwarpcheck-emu.so: $(EMU_OBJECTS) | $(BUNDLED)
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(CXX) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F),-z,defs,-z,now,-Bsymbolic \
	  -Wl,--exclude-libs,ALL $^ $(DEPS_LDFLAGS) -lboost_context -ldl -lm -Wl,-rpath,'$$ORIGIN' -o $@

# Stands in for NVIDIA's runtime in a program that was linked against it. It holds only the name and
# the symbol version that the program asks for; the calls come from the library that it loads.
$(LIB)/cudart/libcudart.so.%: | $(LIB)/libwarpcheck-emu.so
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(CC) -shared -Wl,-soname,$(@F),--default-symver,-rpath,'$$ORIGIN/..' \
	  -Wl,--no-as-needed $| -o $@

$(LIB)/cudart/libcuda.so.1: $(BUILD)/obj/harness/emu/program/driver/driver.o | $(LIB)/libwarpcheck-emu.so
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F),-rpath,'$$ORIGIN/..' $< $| -ldl -o $@

$(foreach folder,$(EMU_INCLUDES),$(foreach header,$(filter $(folder)/%,$(EMU_HEADERS)), \
  $(eval $(header:$(folder)/%=$(LIB)/emu-include/%): $(header))))

$(filter $(LIB)/emu-include/%,$(EMU_RUNTIME)):
	@mkdir -p $(@D)
	$(Q)cp $< $@

test-emu/test_caveats: $(WARPCHECK) $(EMU_RUNTIME)
test-emu/test_alone test-emu/test_litmus test-emu/test_calls test-emu/test_detectors test-emu/test_semantics: $(EMU_RUNTIME)

# The headers are tidied as one translation unit.
EMU_TIDY_HEADERS := cuda/atomic cooperative_groups/reduce.h cuda_fp16.h cuda_bf16.h math_constants.h
lint: $(BUILD)/lint/emu-include.ok

$(BUILD)/lint/emu-include.ok: $(EMU_HEADERS) .clang-tidy
	$(call say,TIDY)
	@mkdir -p $(@D)
	$(Q)clang-tidy --quiet harness/emu/front/source/include/cuda.h -- -x c++ -std=gnu++17 -Wall -Wextra \
	  -D__wc_shared__=thread_local -Iharness/emu/api/include \
	  $(EMU_TIDY_HEADERS:%=-include harness/emu/front/source/include/%) 2>$@.log || { cat $@.log; false; }
	@touch $@
