# Third-party libraries: the system's where it has them, else unpacked into $(BUILD)/deps.
DEPS := $(BUILD)/deps/program.ok
TEST_DEPS := $(BUILD)/deps/tests.ok
DEPS_LDFLAGS := -L$(BUILD)/deps/lib

$(DEPS): mk/fetch-deps.sh
	@CC='$(CC)' sh mk/fetch-deps.sh $(BUILD)/deps jansson csv xxhash context
	@touch $@

# After $(DEPS), so that two fetches never share the package lists.
$(TEST_DEPS): mk/fetch-deps.sh | $(DEPS)
	@CC='$(CC)' sh mk/fetch-deps.sh $(BUILD)/deps check subunit
	@touch $@
