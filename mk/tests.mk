# Check suites: tests/AREA/test_NAME.c becomes the program $(BUILD)/tests/AREA/test_NAME, and
# `make test-AREA/test_NAME` runs it alone. They run in the repository's root.

TEST_NAMES := $(patsubst tests/%.c,%,$(wildcard tests/*/test_*.c))
TEST_SUPPORT := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/support/*.c))
TEST_LIBS := -lcheck -lsubunit -Wl,-rpath,'$$ORIGIN/../../deps/bundled'
.PHONY: unit $(TEST_NAMES:%=test-%)

$(TEST_SUPPORT) $(TEST_NAMES:%=$(BUILD)/obj/tests/%.o): | $(TEST_DEPS)

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(TEST_SUPPORT) $(HARNESS_ARCHIVE)
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(HARNESS_ARCHIVE) $(TEST_LIBS) $(HARNESS_LIBS) -o $@

$(TEST_NAMES:%=test-%): test-%: $(BUILD)/tests/%
	@WARPCHECK_BUILD=$(abspath $(BUILD)) WARPCHECK_CACHE=$(abspath $(BUILD))/cache $<

# Nothing of these suites is left without nvcc.
NEED_NVCC := ptx/test_compiled subject/test_build_ptx
# What a target does about tests that lack a tool. tests/support/tools.h does the same in a suite.
lacks = $(if $(WARPCHECK_TEST_ALL),$(error WARPCHECK_TEST_ALL is set, and some tests cannot run: $(1)), \
          @echo 'note: some tests are left out: $(1)')

unit: $(addprefix test-,$(filter-out $(if $(NVCC),,$(NEED_NVCC)),$(TEST_NAMES))) ## Run the Check suites
	$(if $(NVCC),,$(call lacks,there is no nvcc))

test-subject/test_build_emu test-subject/test_build_gpu test-subject/test_build_ptx: $(EMU_RUNTIME)
$(filter test-cli/% test-explain/%,$(TEST_NAMES:%=test-%)) test-verdicts/test_verdicts test-set/test_histories test-session/test_campaign: all
$(filter test-docs/test_commands test-frontend/test_c% test-kernels/%,$(TEST_NAMES:%=test-%)): all

$(BUILD)/tests/standin/device.so: tests/standin/device.c harness/device/backend.h
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) $(C_LANGUAGE) $(WARNINGS) -fPIC -shared $< -ldl -o $@

test-standin/test_commands: $(BUILD)/tests/standin/device.so $(WARPCHECK) $(EMU_KERNELS)

test-make/test_machines: $(BUILD)/tests/frontend/test_commands
