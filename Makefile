# Targets only; the rules are in mk/. `make help` lists them.
.DEFAULT_GOAL := all
.PHONY: all program run check gpu gpu-backend lint format clean help

include mk/config.mk
include mk/deps.mk
include mk/toolkit.mk
include mk/harness.mk
include mk/pairs.mk
include mk/emu.mk
include mk/cover.mk
include mk/gpu.mk
include mk/kernels.mk
include mk/tests.mk
include mk/intrinsics.mk
include mk/ptx_arith.mk
include mk/campaigns.mk
include mk/jitter.mk
include mk/coverage.mk
include mk/prove.mk
include mk/sanitized.mk
include mk/fuzz.mk
include mk/ptx.mk
include mk/mutate.mk
include mk/tolerance.mk
include mk/reports.mk
include mk/lint.mk
include mk/editor.mk
include mk/libraries.mk
include mk/exec.mk
include mk/install.mk
include mk/python.mk
include mk/gate.mk
include mk/workflows.mk
include mk/oldest.mk
include mk/tour.mk

all: program $(EMU_KERNELS) $(if $(HAVE_GPU),gpu) ## Build the program and the built-in kernels

program: $(WARPCHECK) $(EMU_RUNTIME)

run: $(if $(ARGS),all,tour) ## Tour the built-in kernels; ARGS='my.cu' checks yours, ARGS=builtin all of ours
	$(if $(ARGS),@WARPCHECK_FRONTEND='$(USERS_FRONTEND)' WARPCHECK_CACHE=$(CACHE) $(WARPCHECK) run $(ARGS))

check: unit campaigns corpus exam $(if $(NVCC),ptx-sample) ## Run every test, on the GPU too if there is one

gpu: gpu-backend $(GPU_KERNELS) ## Compile everything with nvcc; GPU_ARCHS='80 90' picks the targets

clean: ## Remove everything that was built or fetched
	rm -rf $(BUILD)

help: ## Show this list
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/  make \1\t\2/p' Makefile mk/*.mk | expand -t 25
