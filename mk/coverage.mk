# Line and branch coverage. The harness and the models are measured in a second build that runs
# the Check suites; the kernels by `warpcheck cover`. See docs/contributing/testing.md.
.PHONY: coverage coverage-reset coverage-run coverage-kernels coverage-report campaign-short
COVERAGE := $(BUILD)/coverage
COUNTED := $(COVERAGE)/build
OWN_COUNTS := $(abspath $(COVERAGE)/counts)
OWN_COUNTERS := $(abspath $(COVERAGE)/counters.o)
# The suites of `make check`, with a short campaign for its long ones and its exams.
COVERAGE_GOALS ?= unit campaign-short
# With small tiles, these sizes reach what larger ones would.
COVERAGE_ARGS ?= --cases 250 --traits max-n=5000

COUNTED_CFLAGS := -O0 -g1 --coverage -fdata-sections -fprofile-abs-path
COUNTED_LDFLAGS := $(OWN_COUNTERS) -Wl,--build-id,--wrap=__gcov_exit,-T,$(abspath $(LIB))/counters.ld

# Starts make on a build in another folder, which shares this one's libraries and compiled subjects.
make_beside = mkdir -p $(1) $(BUILD)/cache && ln -sfn $(abspath $(BUILD)/deps) $(1)/deps && \
              ln -sfn $(abspath $(BUILD)/cache) $(1)/cache && $(MAKE) BUILD=$(1)

coverage: ## Coverage of ref/, harness/ and gpu/ as HTML and lcov; fails under coverage/floors
	@$(MAKE) coverage-reset
	@$(MAKE) coverage-run coverage-kernels
	@$(MAKE) coverage-report

coverage-reset:
	@command -v lcov >/dev/null || { echo 'error: make coverage needs the package lcov' >&2; false; }
	@rm -rf $(OWN_COUNTS) $(COVERAGE)/kernels
	@test ! -d $(COUNTED) || find $(COUNTED)/ -name '*.gcda' -delete

$(OWN_COUNTERS): coverage/self.c harness/tools/cover/runtime/counters.c harness/tools/cover/runtime/counters.h
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) $(COUNTER_FLAGS) -DWC_OWN_COUNTS='"$(OWN_COUNTS)"' $(filter %.c,$^) -o $@

# Adds to the counts so far: `make coverage-run COVERAGE_GOALS=test-cli/test_eval`.
coverage-run: $(OWN_COUNTERS) all $(TEST_DEPS)
	@mkdir -p $(OWN_COUNTS)
	+@$(call make_beside,$(COUNTED)) CFLAGS='$(COUNTED_CFLAGS)' LDFLAGS='$(COUNTED_LDFLAGS)' COUNTING=1 \
	  $(COVERAGE_GOALS); status=$$?; sh coverage/collect.sh $(COUNTED) && exit $$status

# Unoptimised, the hooks that run on every access would make the tests many times slower.
ifdef COUNTING
$(EMU_OBJECTS): ALL_CFLAGS += -O2
$(BUILD)/obj/harness/case/recipe.o: ALL_CFLAGS += -O1
endif

campaign-short: $(WARPCHECK) $(EMU_KERNELS)
	@$(RUN)/short --backend emu --cases 150 --traits max-n=3000 --only '!(*_@(i32|u64|f64)*|*_rss)'

coverage-kernels: $(WARPCHECK) $(EMU_RUNTIME)
	@mkdir -p $(COVERAGE)
	$(Q)WARPCHECK_CACHE=$(CACHE) CXX='$(CXX)' $(WARPCHECK) cover $(EMU_KERNEL_SOURCES) -DWCK_SMALL_TILES \
	  --seed 1 $(COVERAGE_ARGS) --out $(COVERAGE)/kernels >$(COVERAGE)/kernels.txt || \
	  { cat $(COVERAGE)/kernels.txt; false; }

coverage-report:
	@sh coverage/report.sh $(COVERAGE)
