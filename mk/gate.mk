# The gate for GPU runners. It runs from a bundle that holds all it needs, here or elsewhere.
.PHONY: gate gate-bundle $(BUILD)/warpcheck-gate
GATE := $(BUILD)/warpcheck-gate
GATE_SUITES := $(addprefix tests/,$(TEST_NAMES) $(INTRINSIC_TESTS))
# What the steps and the suites load from the build, besides the program's own files.
GATE_STANDINS := $(filter-out tests/standin/test_%,$(wildcard tests/standin/*.c))
GATE_BUILT := $(EXAM) $(FAULT_LIBRARIES) $(GATE_STANDINS:%.c=$(BUILD)/%.so) $(GATE_SUITES:%=$(BUILD)/%) \
              $(addprefix $(EXEC_TESTS)/,scenes no-ptx static libcublas.so.99) \
              $(addprefix $(BUILD)/tests/ptx/,compiled.ptx compiled-debug.ptx)
# The suites read sources, examples and docs.
GATE_SOURCES := Makefile README.md CONTRIBUTING.md action.yml pyproject.toml .ci .github \
                $(filter-out $(BUILD)/ build/ warpcheck-out/,$(wildcard */))

$(GATE): all gpu-backend $(GPU_KERNELS) $(MANUAL) $(GATE_BUILT)
	$(call say,STAGE)
	@rm -rf $@ && mkdir -p $@/build
	$(Q)cp -R $(GATE_SOURCES) packaging/gate/gate $@
	$(Q)cd $(BUILD) && cp -R --parents bin include share lib/warpcheck deps/bundled deps/licenses \
	  $(GATE_BUILT:$(BUILD)/%=%) $(notdir $@)/build
	$(Q)printf 'build/%s\n' $(GATE_SUITES) >$@/suites
	$(Q)cd $@ && xargs -a suites $(STRIP)
	$(Q)$(STRIP) --strip-debug $@/build/lib/warpcheck/kernels-gpu/*.so
	$(Q)cd $@ && find . -type f ! -name manifest -exec sha256sum {} + >manifest

gate-bundle: $(GATE) ## Pack the gate as build/warpcheck-gate.tar.gz; needs nvcc, but no GPU
	$(Q)tar -czf $(GATE).part -C $(BUILD) $(notdir $(GATE))
	$(Q)mv $(GATE).part $(GATE).tar.gz

gate: $(if $(HAVE_GPU),$(GATE)) ## Run the gate on this machine's GPU
	$(if $(HAVE_GPU),,$(error the gate needs $(if $(NVCC),a GPU: nvidia-smi finds none,nvcc: install the CUDA toolkit)))
	@$(GATE)/gate $(BUILD)/reports/gate
