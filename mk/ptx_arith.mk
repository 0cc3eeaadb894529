# The arithmetic of the PTX interpreter, and its comparison with a GPU's recorded answers.
.PHONY: record-ptx-arith
PTX_ARITH_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard harness/emu/front/ptx/arith/*.c))
PTX_ARITH_TESTS := $(BUILD)/tests/ptx_arith
ptx_arith_support = $(1:%=$(BUILD)/obj/tests/ptx_arith/%.o) $(PTX_ARITH_OBJECTS)

$(PTX_ARITH_OBJECTS): ALL_CFLAGS += -fvisibility=hidden -fno-semantic-interposition -fno-math-errno

PTX_ARITH_EMULATION := $(call ptx_arith_support,forms operands emulate emulate_matrix)

$(PTX_ARITH_TESTS)/test_decode: $(PTX_ARITH_OBJECTS)
$(PTX_ARITH_TESTS)/test_h100: $(PTX_ARITH_EMULATION) $(call ptx_arith_support,bounds)
$(PTX_ARITH_TESTS)/digest: $(PTX_ARITH_EMULATION) $(call ptx_arith_support,digest)
$(PTX_ARITH_TESTS)/record: $(call ptx_arith_support,record forms operands kernel)

$(PTX_ARITH_TESTS)/record $(PTX_ARITH_TESTS)/digest: $(HARNESS_ARCHIVE)
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(HARNESS_ARCHIVE) $(HARNESS_LIBS) -o $@

record-ptx-arith: $(PTX_ARITH_TESTS)/record $(PTX_ARITH_TESTS)/digest ## Record tests/ptx_arith/h100.txt again (needs an H100)
	$(PTX_ARITH_TESTS)/record $(PTX_ARITH_TESTS)/answers
	$(PTX_ARITH_TESTS)/digest $(PTX_ARITH_TESTS)/answers tests/ptx_arith/h100.txt
