# The GPU backend, and the shim that GPU subjects are linked with.
NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard $(CUDA_HOME)/bin/nvcc /usr/local/cuda/bin/nvcc) \
                    $(abspath $(wildcard $(TOOLKIT)/bin/nvcc)))
HAVE_GPU := $(and $(NVCC),$(shell nvidia-smi -L 2>/dev/null | grep -m 1 -o '^GPU'))

# Machine code for each, and PTX of the last for newer GPUs.
GPU_ARCHS ?= 80 90
GENCODE := $(foreach arch,$(GPU_ARCHS),-gencode=arch=compute_$(arch),code=sm_$(arch)) \
           -gencode=arch=compute_$(lastword $(GPU_ARCHS)),code=compute_$(lastword $(GPU_ARCHS))
NVCC_WARNINGS := -Xcompiler=-Wall,-Wextra,-Wconversion $(if $(WERROR),-Werror=all-warnings)

GPU_SOURCES := $(filter-out %/shim.cu,$(wildcard harness/device/gpu/*.cu))
GPU_HEAP := device/gpu/heap device/buffer base/memory base/error
GPU_SHIM := $(LIB)/gpu-shim.o
# Its name holds the targets, so that other targets rebuild everything.
GPU_STAMP := $(BUILD)/obj/gpu-archs$(subst $() ,,$(GPU_ARCHS:%=-%))

$(GPU_STAMP):
	$(if $(NVCC),,$(error nvcc is not on PATH: install the CUDA toolkit, run `make toolkit`, or set NVCC))
	@mkdir -p $(@D)
	@rm -f $(BUILD)/obj/gpu-archs-*
	@touch $@

# Contraction would make the GPU shape other input bytes than the host does.
$(BUILD)/obj/%.cu.o: %.cu $(GPU_STAMP)
	$(call say,NVCC)
	@mkdir -p $(@D)
	$(Q)$(NVCC) -std=c++17 -O2 -fmad=false -I. -Iharness -Iharness/include $(GENCODE) $(NVCC_WARNINGS) \
	  -Xcompiler=-fPIC -MMD -MP -MF $(@:.o=.d) -c $< -o $@

$(LIB)/libwarpcheck-gpu.so: $(GPU_SOURCES:%=$(BUILD)/obj/%.o) $(GPU_HEAP:%=$(BUILD)/obj/harness/%.o)
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(NVCC) -shared --no-device-link -Xlinker=-z,defs $^ -o $@

$(GPU_SHIM): $(BUILD)/obj/harness/device/gpu/shim.cu.o
	@mkdir -p $(@D)
	$(Q)cp $< $@

gpu-backend: $(LIB)/libwarpcheck-gpu.so $(GPU_SHIM)
