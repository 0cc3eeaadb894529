# Targets only; the rules are in mk/. `make help` lists them.
.DEFAULT_GOAL := all
.PHONY: all run check gpu lint format clean help

include mk/config.mk
include mk/deps.mk
include mk/harness.mk
-include mk/emu.mk
include mk/tests.mk
include mk/intrinsics.mk
include mk/lint.mk

all: $(WARPCHECK) ## Build the program and the built-in kernels

check: unit ## Run every test

clean: ## Remove everything that was built or fetched
	rm -rf $(BUILD)

help: ## Show this list
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/  make \1\t\2/p' Makefile mk/*.mk | expand -t 22
