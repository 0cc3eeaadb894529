# What `warpcheck cover` links into a subject.
COUNTERS := $(LIB)/counters.o $(LIB)/counters.ld
COUNTER_SOURCES := $(wildcard harness/tools/cover/runtime/*.c)

# Never with CFLAGS, which may instrument it; and optimised, so that exemption.c ends in a jump.
COUNTER_FLAGS := $(C_LANGUAGE) $(WARNINGS) -O2 -fPIC -fno-semantic-interposition -nostdlib -r

$(LIB)/counters.o: $(COUNTER_SOURCES) harness/tools/cover/runtime/counters.h
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) $(COUNTER_FLAGS) $(COUNTER_SOURCES) -o $@

$(LIB)/counters.ld: harness/tools/cover/runtime/counters.ld
	@mkdir -p $(@D)
	$(Q)cp $< $@

$(WARPCHECK): | $(COUNTERS)

test-cover/test_cover: all
