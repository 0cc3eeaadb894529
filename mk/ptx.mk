# The PTX interpreter, which is part of the emulator's library, and its tests.
# Its loops over a warp's lanes gain from vectorising.
$(filter $(BUILD)/obj/harness/emu/front/ptx/run/%,$(EMU_OBJECTS)): ALL_CFLAGS += -ftree-vectorize

# These suites hold the emulator itself, so that they can reach its core. They leave out the source
# front end, whose hooks have the names of a sanitizer's.
SOURCE_FRONTEND := $(BUILD)/obj/harness/emu/front/source/% $(BUILD)/obj/harness/device/emu/%
PTX_SUITES := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/ptx/test_*.c))
$(PTX_SUITES): $(BUILD)/obj/tests/ptx/driver.o $(filter-out $(SOURCE_FRONTEND),$(EMU_OBJECTS))
$(PTX_SUITES): HARNESS_LIBS += -lboost_context -lstdc++
$(BUILD)/obj/tests/ptx/driver.o: | $(TEST_DEPS)

$(BUILD)/tests/ptx/compiled.ptx $(BUILD)/tests/ptx/compiled-debug.ptx: tests/ptx/compiled.cu
	$(call say,NVCC)
	@mkdir -p $(@D)
	$(Q)$(NVCC) -ptx -arch=compute_90 $(if $(findstring debug,$(@F)),-G,-lineinfo) $< -o $@

test-ptx/test_compiled: $(BUILD)/tests/ptx/compiled.ptx $(BUILD)/tests/ptx/compiled-debug.ptx

# The loader's fuzz target. Only the loader itself is instrumented.
PTX_LOAD_SOURCES := $(wildcard harness/emu/front/ptx/load/*.c)
$(FUZZ)/ptx: $(PTX_LOAD_SOURCES:%.c=$(BUILD)/obj/sanitized/%.o) $(PTX_ARITH_OBJECTS)
$(BUILD)/tests/corpus/ptx: $(PTX_LOAD_SOURCES:%.c=$(BUILD)/obj/%.o) $(PTX_ARITH_OBJECTS)
