# What users' pairs need: the public headers beside the program, and their functions, which
# libwarpcheck.so exports. A program that links the archive instead must export them itself.
PAIR_HEADERS := $(patsubst harness/%,$(BUILD)/%,$(wildcard harness/include/warpcheck/*.h))
PAIR_DECLARATION := s/^[a-z_A-Z][^(]*[ *]\(wc_[a-z_]*\)(.*/\1/p
PAIR_FUNCTIONS := $(shell sed -n '$(PAIR_DECLARATION)' harness/include/warpcheck/pair.h)
HARNESS_LIBS += $(foreach name,$(PAIR_FUNCTIONS) wc_number_types, \
                  -Wl,--undefined=$(name),--export-dynamic-symbol=$(name))

$(BUILD)/include/warpcheck/%.h: harness/include/warpcheck/%.h
	@mkdir -p $(@D)
	$(Q)cp $< $@

SKELETONS := $(patsubst harness/tools/new/%,$(LIB)/%,$(wildcard harness/tools/new/skeletons/*.in))

$(LIB)/skeletons/%: harness/tools/new/skeletons/%
	@mkdir -p $(@D)
	$(Q)cp $< $@

$(WARPCHECK): | $(PAIR_HEADERS) $(SKELETONS)

$(patsubst tests/%.c,test-%,$(wildcard tests/pairs/test_*.c tests/c_models/test_*.c)): all
