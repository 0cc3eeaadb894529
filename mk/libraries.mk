# The kernels and the models as C libraries, for programs that have nothing to do with checking.
.PHONY: libraries
ABI := 0
MODELS_LIBRARY := $(BUILD)/lib/libwarpcheck-models.so.$(ABI)
KERNELS_LIBRARY := $(BUILD)/lib/libwarpcheck-kernels.so.$(ABI)
KERNELS_HEADER := gpu/include/warpcheck/kernels.h
EXPORTS := packaging/exports.map

libraries: $(MODELS_LIBRARY) $(if $(NVCC),$(KERNELS_LIBRARY)) ## Build the models and the kernels as C libraries

gpu: $(KERNELS_LIBRARY)

$(MODELS_LIBRARY): $(filter $(BUILD)/obj/ref/%,$(HARNESS_OBJECTS)) $(EXPORTS)
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F),-z,defs,--version-script=$(EXPORTS) \
	  $(filter %.o,$^) -lm -o $@

# The header comes first, so a definition that differs from it does not compile. Each file is
# written and checked as a library of its own, so here it gets a namespace of its own; and its
# traits, which only the harness reads, get a name that is not exported.
$(BUILD)/obj/library/%.o: %.cu $(KERNEL_HEADERS) $(KERNELS_HEADER) $(GPU_STAMP)
	$(call say,NVCC)
	@mkdir -p $(@D)
	$(Q)$(NVCC) -std=c++17 -O3 --extended-lambda --expt-relaxed-constexpr $(GENCODE) $(NVCC_WARNINGS) \
	  $(GPU_KERNEL_FLAGS) -Xcompiler=-fPIC -include $(KERNELS_HEADER) -Dwck=wc_$(*F) -Dwck_traits=wc_$(*F)_traits -c $< -o $@

# Without the variants that only wrap CUB or cuRAND. The CUDA runtime is linked in and hidden, so
# the caller may use any other.
$(KERNELS_LIBRARY): $(EMU_KERNEL_SOURCES:%.cu=$(BUILD)/obj/library/%.o) $(EXPORTS)
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(NVCC) -shared --no-device-link -cudart=static \
	  -Xlinker=-soname,$(@F),-z,defs,--version-script=$(EXPORTS) $(filter %.o,$^) -o $@

# The example includes the toolkit's headers.
EXAMPLE_TIDIED := $(BUILD)/lint/examples/percentiles/percentiles.c.ok
ifneq ($(NVCC),)
$(EXAMPLE_TIDIED): private C_LANGUAGE += -Igpu/include -isystem $(CUDA_ROOT)/include
else
$(EXAMPLE_TIDIED): ;
endif
