# NVIDIA's compiler from PyPI, for a machine that has none. The program and make find it by
# themselves, after any nvcc that is installed. The versions belong together.
TOOLKIT := $(BUILD)/toolkit
TOOLKIT_PACKAGES := nvidia-cuda-nvcc==13.0.88 nvidia-cuda-crt==13.0.88 nvidia-nvvm==13.0.88 \
                    nvidia-cuda-runtime==13.0.96 nvidia-cuda-cccl==13.0.85
PYTHON ?= python3
.PHONY: toolkit

toolkit: $(TOOLKIT)/fetched ## Fetch nvcc from PyPI, for the ptx front end; needs pip, but no root

$(TOOLKIT)/fetched: mk/toolkit.mk mk/fetch-toolkit.sh
	@PYTHON='$(PYTHON)' sh mk/fetch-toolkit.sh $(TOOLKIT) $(TOOLKIT_PACKAGES)
