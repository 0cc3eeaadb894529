# clang-format on every source file, clang-tidy on every translation unit, and the order of layers.
SOURCES := $(shell find $(wildcard ref gpu harness tests examples fuzz python) -type f \
             \( -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' -o -path '*/source/include/*' \))
TIDY_C := $(patsubst %,$(BUILD)/lint/%.ok,$(filter %.c,$(SOURCES)))

lint: lint-layers $(TIDY_C) ## Check formatting and layers, and run clang-tidy
	@clang-format --dry-run --Werror $(SOURCES)

.PHONY: lint-layers
lint-layers: $(HARNESS_OBJECTS) $(EMU_OBJECTS)
	@CC='$(CC)' tests/lint/layers.sh
	@perl mk/check-layers.pl mk/layers.txt harness $(HARNESS_OBJECTS) -- $(EMU_OBJECTS)

format: ## Reformat every source file
	@clang-format -i $(SOURCES)

$(BUILD)/lint/%.c.ok: %.c .clang-tidy $(filter %.h,$(SOURCES)) | $(TEST_DEPS)
	$(call say,TIDY)
	@mkdir -p $(@D)
	$(Q)clang-tidy --quiet $< -- $(C_LANGUAGE) $(WARNINGS) -Werror 2>$@.log || { cat $@.log; false; }
	@touch $@

# clang-tidy does not parse the toolkit's headers, so CUDA is tidied as C++ against the emulator's,
# in a copy without the <<<>>>. Files that need the toolkit itself have only nvcc's warnings.
CUDA_SOURCES := $(filter %.cu %.cuh,$(SOURCES))
NEEDS_TOOLKIT := harness/device/gpu/% $(GPU_ONLY_SOURCES) tests/emu/litmus_ptx.cu tests/exec/scenes.cu
# It spells launches in ways that only the emulator's rewriter takes apart.
NEEDS_TOOLKIT += tests/emu/language.cu
CUDA_MARKERS := __wc_global__ __wc_device__ __wc_managed__ __noinline__
CUDA_LANGUAGE := -x c++ -std=gnu++17 -I. -Iharness -isystem $(BUILD)/deps/include $(EMU_INCLUDES:%=-isystem %) \
                 -Wno-undefined-internal -D__wc_shared__=thread_local -include cuda_runtime.h \
                 -D__WARPCHECK_EMU__ $(CUDA_MARKERS:%=-D%=) '-D__wc_launch_bounds__(...)='

lint: $(patsubst %,$(BUILD)/lint/%.ok,$(filter-out $(NEEDS_TOOLKIT) %.cuh,$(CUDA_SOURCES)))

$(BUILD)/lint/cuda/copied: $(CUDA_SOURCES)
	@mkdir -p $(@D)
	$(Q)cp --parents $(filter gpu/% tests/% examples/%,$(SOURCES)) $(@D)
	$(Q)cd $(@D) && perl -0pi -e 's/<<<.*?>>>(?!>)/"\n" x ($$& =~ tr,\n,,)/gse' \
	  $(filter-out harness/%,$(CUDA_SOURCES))
	@touch $@

# Left out for CUDA: the analyzer, which follows one thread; three checks that the missing launches
# and qualifiers mislead; and two against idioms, 32-bit offsets in a tile and types as macro arguments.
CUDA_UNCHECKED := clang-analyzer-* misc-unused-parameters readability-non-const-parameter \
                  readability-redundant-declaration bugprone-macro-parentheses \
                  bugprone-implicit-widening-of-multiplication-result

$(BUILD)/lint/%.cu.ok: $(BUILD)/lint/cuda/copied .clang-tidy | $(TEST_DEPS)
	$(call say,TIDY)
	@mkdir -p $(@D)
	$(Q)clang-tidy --quiet --config-file=.clang-tidy --checks='$(subst $() ,,$(CUDA_UNCHECKED:%=-%,))' \
	  --header-filter='/lint/cuda/' $(BUILD)/lint/cuda/$*.cu -- $(CUDA_LANGUAGE) 2>$@.log || \
	  { cat $@.log; false; }
	@touch $@
