# Third-party libraries: the system's where it has them, else fetched. Either way fetch-deps.sh
# stages them in $(BUILD)/deps, and the shared ones are copied beside the program's own library.
DEPS := $(BUILD)/deps/program.staged
TEST_DEPS := $(BUILD)/deps/tests.staged
BUNDLED := $(BUILD)/obj/bundled
DEPS_LDFLAGS := -L$(BUILD)/deps/lib
DEPS_SCRIPTS := mk/fetch-deps.sh mk/licence.sh mk/check-compiler.sh
LICENSES := $(BUILD)/deps/licenses

$(DEPS): $(DEPS_SCRIPTS)
	@sh mk/check-compiler.sh host $(CC) && sh mk/check-compiler.sh host $(CXX)
	@CC='$(CC)' sh mk/fetch-deps.sh $(BUILD)/deps jansson csv xxhash boost_context
	@touch $@

# After $(DEPS), so that two fetches never share the package lists.
$(TEST_DEPS): $(DEPS_SCRIPTS) | $(DEPS)
	@CC='$(CC)' sh mk/fetch-deps.sh $(BUILD)/deps check subunit
	@touch $@

# Check is only for the tests, so it stays out of what gets installed.
$(BUNDLED): $(DEPS)
	@mkdir -p $(@D) $(LIB)
	$(Q)find $(BUILD)/deps/bundled/ -type f ! -name 'libcheck.*' ! -name 'libsubunit.*' \
	  -exec cp --remove-destination -t $(LIB) {} +
	@touch $@
