# The long calibration of the default tolerance. `make check` has a short one, in tests/tolerance/.
TOLERANCE_CASES ?= 4200
TOLERANCE_SEED ?= 1
TOLERANCE_RUN = WARPCHECK_CACHE=$(CACHE) $(WARPCHECK) run tests/tolerance/kernels.cu \
  tests/tolerance/models.c --seed $(TOLERANCE_SEED) --cases $(TOLERANCE_CASES) \
  --out $(BUILD)/reports/$@ --frontend source $(ARGS)
.PHONY: tolerance tolerance-usual tolerance-floats tolerance-doubles

tolerance: tolerance-usual tolerance-floats tolerance-doubles ## Look for false alarms of the models' default tolerance

tolerance-usual tolerance-floats tolerance-doubles test-tolerance/test_tolerance: $(WARPCHECK) $(EMU_RUNTIME)

tolerance-usual:
	@$(TOLERANCE_RUN)

tolerance-floats:
	@$(TOLERANCE_RUN) -DREAL=float --only '*_f32'

tolerance-doubles:
	@$(TOLERANCE_RUN) -DELEMENT=double types=f64 --only '!(cut_*|multiply_add_*)'
