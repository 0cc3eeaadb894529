# NVIDIA's compiler from PyPI, for a machine that has none. The program and make find it by
# themselves, after any nvcc that is installed. pyproject.toml lists the packages.
TOOLKIT := $(BUILD)/toolkit
TOOLKIT_PACKAGES = $(shell sed -n 's/^  "\(nvidia-.*\)",/\1/p' pyproject.toml)
PYTHON ?= python3
.PHONY: toolkit

toolkit: $(TOOLKIT)/fetched ## Fetch nvcc from PyPI, for the ptx front end; needs pip, but no root

$(TOOLKIT)/fetched: mk/toolkit.mk pyproject.toml mk/fetch-toolkit.sh
	@PYTHON='$(PYTHON)' sh mk/fetch-toolkit.sh $(TOOLKIT) $(TOOLKIT_PACKAGES)
