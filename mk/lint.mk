# clang-format on every source file, clang-tidy on every translation unit.
SOURCES := $(shell find $(wildcard ref gpu harness tests examples fuzz) -type f \
             \( -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh' -o -path '*/emu/include/*' \))
TIDY_C := $(patsubst %,$(BUILD)/lint/%.ok,$(filter %.c,$(SOURCES)))

lint: $(TIDY_C) ## Check formatting and run clang-tidy
	@clang-format --dry-run --Werror $(SOURCES)

format: ## Reformat every source file
	@clang-format -i $(SOURCES)

$(BUILD)/lint/%.c.ok: %.c .clang-tidy $(filter %.h,$(SOURCES)) | $(TEST_DEPS)
	$(call say,TIDY)
	@mkdir -p $(@D)
	$(Q)clang-tidy --quiet $< -- $(C_LANGUAGE) $(WARNINGS) 2>$@.log || { cat $@.log; false; }
	@touch $@
