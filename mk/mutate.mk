# The mutation score of the default kernels: each algorithm's gpu/NAME/NAME.cu and its headers.
.PHONY: mutate
MUTATED := $(strip $(foreach folder,$(wildcard gpu/*),$(wildcard $(folder)/$(notdir $(folder)).cu)))

# No mutant is listed as equivalent, so every survivor counts and any seed gives a fair sample.
# The floor is two standard errors below the measured score.
mutate: $(WARPCHECK) $(EMU_RUNTIME) ## Score 200 mutants of the default kernels; ARGS adds options
	@WARPCHECK_CACHE=$(CACHE) $(WARPCHECK) mutate $(MUTATED) -DWCK_SMALL_TILES --seed 3 --sample 200 \
	  --min-score 72 --out $(BUILD)/reports/mutation $(ARGS)

$(filter test-mutate/%,$(TEST_NAMES:%=test-%)): $(WARPCHECK) $(EMU_RUNTIME)
