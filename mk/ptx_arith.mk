# The arithmetic of the PTX interpreter, and its comparison with a GPU's recorded answers.
.PHONY: record-ptx-arith
PTX_ARITH_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard harness/emu/front/ptx/arith/*.c))
PTX_ARITH_TESTS := $(BUILD)/tests/ptx_arith
ptx_arith_support = $(1:%=$(BUILD)/obj/tests/ptx_arith/%.o) $(PTX_ARITH_OBJECTS)

$(PTX_ARITH_OBJECTS): ALL_CFLAGS += -fvisibility=hidden -fno-semantic-interposition -fno-math-errno

$(PTX_ARITH_TESTS)/record: $(call ptx_arith_support,record forms operands kernel) $(HARNESS_ARCHIVE)
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(HARNESS_LIBS) -o $@
