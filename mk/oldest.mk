# The oldest compilers that mk/check-compiler.sh accepts, fetched from conda-forge.
.PHONY: check-oldest
OLDEST := $(abspath $(BUILD))/oldest
OLDEST_GOALS ?= gpu tour ptx-sample test-exec/test_exec test-emu/test_calls
CONDA = micromamba $(1) --yes --quiet --prefix '$(OLDEST)/tools' --override-channels --channel conda-forge

# nvcc and warpcheck look for the host compiler under its plain name. Only cuRAND's headers are used.
$(OLDEST)/tools/fetched:
	@command -v micromamba >/dev/null || { echo 'error: this needs micromamba' >&2; false; }
	@echo '  FETCH gcc 11.1 and CUDA 12.0'
	$(Q)$(call CONDA,create) gxx_linux-64=11.1 cuda-version=12.0 cuda-nvcc cuda-cudart-dev \
	  cuda-cudart-static cuda-cccl
	$(Q)$(call CONDA,install) --no-deps libcurand-dev=10.3.2
	$(Q)mkdir -p $(@D)/host && for tool in gcc g++ cc c++; do \
	  ln -sf ../bin/x86_64-conda-linux-gnu-$$tool $(@D)/host/$$tool; done
	@touch $@

check-oldest: $(OLDEST)/tools/fetched ## Build and test with gcc 11 and CUDA 12.0, for sm_75; needs micromamba
	+@PATH='$(OLDEST)/tools/host':$$PATH $(MAKE) BUILD=$(BUILD)/oldest CC=gcc CXX=g++ WERROR=-Werror \
	  NVCC='$(OLDEST)/tools/bin/nvcc' GPU_ARCHS=75 $(OLDEST_GOALS)
