# The GPU backend, and the shim that GPU subjects are linked with.
NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard $(CUDA_HOME)/bin/nvcc /usr/local/cuda/bin/nvcc) \
                    $(abspath $(wildcard $(TOOLKIT)/bin/nvcc)))
# Found once, at its first use: if the environment has this name, make expands it for every recipe.
CUDA_ROOT = $(if $(NVCC),$(eval CUDA_ROOT := $$(shell sh mk/cuda-root.sh '$$(NVCC)'))$(CUDA_ROOT))
CUDA_RUNTIMES = $(CUDA_ROOT)/lib*/libcudart_static.a $(CUDA_ROOT)/lib/*/libcudart_static.a
PRESENT_ARCHS := $(if $(NVCC),$(shell sh mk/gpu-archs.sh '$(NVCC)'))
HAVE_GPU := $(if $(PRESENT_ARCHS),yes)

# Machine code for each, and PTX of the last for newer GPUs. The default is this machine's GPUs.
GPU_ARCHS ?= $(or $(PRESENT_ARCHS),80 90)
GENCODE := $(foreach arch,$(GPU_ARCHS),-gencode=arch=compute_$(arch),code=sm_$(arch)) \
           -gencode=arch=compute_$(lastword $(GPU_ARCHS)),code=compute_$(lastword $(GPU_ARCHS))
# nvcc's copy of a file has its headers written out, so clang takes their functions for unused ones.
# Unlike g++'s, its -Wconversion also covers changes of sign.
CLANG_HOST_WARNINGS := -Xcompiler=-Wno-unused-function,-Wno-sign-conversion
NVCC_WARNINGS := -Xcompiler=-Wall,-Wextra,-Wconversion \
                 $(if $(findstring clang,$(NVCC_CCBIN)),$(CLANG_HOST_WARNINGS)) $(if $(WERROR),-Werror=all-warnings)

GPU_SOURCES := $(filter-out %/shim.cu,$(wildcard harness/device/gpu/*.cu))
GPU_HEAP := device/gpu/heap device/buffer base/memory base/error
GPU_SHIM := $(LIB)/gpu-shim.o
# Its name holds the targets, so that other targets rebuild everything.
GPU_STAMP := $(BUILD)/obj/gpu-archs$(subst $() ,,$(GPU_ARCHS:%=-%))

$(GPU_STAMP):
	$(if $(NVCC),,$(error nvcc is not on PATH: install the CUDA toolkit, run `make toolkit`, or set NVCC))
	@sh mk/check-compiler.sh nvcc '$(NVCC)'
	@mkdir -p $(@D)
	@rm -rf $(BUILD)/obj/gpu-archs-* $(LIB)/kernels-gpu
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

# The program reads this to tell a GPU for which there is no code.
$(LIB)/gpu-archs: $(LIB)/libwarpcheck-gpu.so
	$(Q)echo $(GPU_ARCHS) >$@

# The GPU's parts hold the CUDA runtime, and code from the toolkit's headers.
$(LICENSES)/cuda.txt: mk/licence.sh mk/cuda-root.sh $(GPU_STAMP) | $(DEPS)
	$(Q)sh mk/licence.sh 'the CUDA toolkit' '$(firstword $(wildcard $(CUDA_RUNTIMES)) $(CUDA_ROOT))' \
	  '$(CUDA_ROOT)' >$@

gpu-backend: $(LIB)/libwarpcheck-gpu.so $(LIB)/gpu-archs $(GPU_SHIM) $(LICENSES)/cuda.txt
