# The built-in subject: each gpu/*/*.cu is compiled as a user's file is, to one library a backend.
KERNEL_SOURCES := $(wildcard gpu/*/*.cu)
# The peers for speed.
GPU_ONLY_SOURCES := $(filter %_cub.cu %_curand.cu %_direct.cu,$(KERNEL_SOURCES))
EMU_KERNEL_SOURCES := $(filter-out $(GPU_ONLY_SOURCES),$(KERNEL_SOURCES))
EMU_KERNELS := $(patsubst %.cu,$(LIB)/kernels-emu/%.so,$(notdir $(EMU_KERNEL_SOURCES)))
GPU_KERNELS := $(patsubst %.cu,$(LIB)/kernels-gpu/%.so,$(notdir $(KERNEL_SOURCES)))
GPU_KERNEL_FLAGS := -DWCK_DEPENDENT_LAUNCHES
CACHE := '$(abspath $(BUILD))/cache'
COMPILE := WARPCHECK_CACHE=$(CACHE) CXX='$(CXX)' NVCC='$(NVCC)' $(WARPCHECK) build

vpath %.cu $(sort $(dir $(KERNEL_SOURCES)))
# The cache knows which headers each file uses, so a needless rebuild is only a look-up.
KERNEL_HEADERS := $(wildcard gpu/*/*.cuh gpu/*/*.h)

# Source paths end up in line tables and sanitizer messages, where no flag rewrites them. Named
# through /proc/self/cwd, the files leave no trace of the checkout in what gets installed.
COMPILE_BUILTIN = WARPCHECK_LIB=$(LIB) $(COMPILE) /proc/self/cwd/$<

# Small tiles let small inputs reach every path. `make check` runs the shipped tiles as well.
$(LIB)/kernels-emu/%.so: %.cu $(KERNEL_HEADERS) $(EMU_RUNTIME) | $(WARPCHECK)
	$(call say,EMU)
	@mkdir -p $(@D)
	$(Q)$(COMPILE_BUILTIN) --backend emu -DWCK_SMALL_TILES --out $@

$(LIB)/kernels-gpu/%.so: %.cu $(KERNEL_HEADERS) $(GPU_SHIM) $(GPU_STAMP) mk/kernels.mk | $(WARPCHECK)
	$(call say,NVCC)
	@mkdir -p $(@D)
	$(Q)$(COMPILE_BUILTIN) --backend gpu $(GPU_KERNEL_FLAGS) --nvcc-flags '$(GENCODE) $(NVCC_WARNINGS)' --out $@
