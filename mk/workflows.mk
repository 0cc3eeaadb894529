# actionlint on the GitHub workflows, and ShellCheck on the scripts that are shipped or that they run.
.PHONY: lint-workflows
ACTIONLINT_VERSION := 1.7.12
FETCHED_ACTIONLINT := $(BUILD)/tools/actionlint/bin/actionlint
ACTIONLINT ?= $(or $(shell command -v actionlint),$(FETCHED_ACTIONLINT))
SHIPPED_SCRIPTS := .github/action.sh packaging/install.sh packaging/completion/warpcheck \
                   packaging/gate/gate python/check-wheel.sh slurm/campaign.sbatch \
                   $(wildcard mk/*.sh tests/install/*.sh)

# ShellCheck goes first: without it, actionlint would pass over the workflows' scripts in silence.
lint-workflows: $(filter $(FETCHED_ACTIONLINT),$(ACTIONLINT)) ## Run actionlint and ShellCheck
	@shellcheck -x $(SHIPPED_SCRIPTS)
	@$(ACTIONLINT) -config-file .github/actionlint.yaml .github/workflows/*.yml

$(FETCHED_ACTIONLINT):
	@command -v micromamba >/dev/null || \
	  { echo "error: install actionlint, or micromamba to fetch it from conda-forge" >&2; false; }
	@echo "  FETCH actionlint"
	$(Q)micromamba create --yes --quiet --prefix '$(abspath $(BUILD))/tools/actionlint' \
	  --override-channels --channel conda-forge actionlint=$(ACTIONLINT_VERSION)
