# What jitter finds on a GPU, and that it raises no false alarm; and the suites in tests/gpu/.
.PHONY: exam-jitter jitter-faults jitter-correct test-gpu/on_device
JITTER_SEEDS ?= 5
JITTER_CASES ?= 1000

exam-jitter: $(WARPCHECK) gpu-backend ## Catch rate and false alarms with jitter (GPU)
	@$(MAKE) --no-print-directory jitter-faults
	@$(MAKE) --no-print-directory jitter-correct

jitter-faults: $(WARPCHECK) gpu-backend
	@WARPCHECK_CACHE=$(CACHE) tests/gpu/jitter-exam.sh $(BUILD) faults $(JITTER_SEEDS)

jitter-correct: $(WARPCHECK) gpu-backend
	@WARPCHECK_CACHE=$(CACHE) tests/gpu/jitter-exam.sh $(BUILD) correct $(JITTER_CASES)

test-gpu/test_jitter_build: $(if $(NVCC),$(GPU_SHIM))
test-gpu/test_jitter_cases: $(WARPCHECK) $(EMU_RUNTIME)
$(BUILD)/tests/gpu/test_heap: $(BUILD)/obj/harness/device/gpu/heap.o

unit: $(if $(HAVE_GPU),test-gpu/on_device)
$(BUILD)/obj/tests/gpu/on_device.o: | $(TEST_DEPS)
test-gpu/on_device: $(BUILD)/tests/gpu/on_device $(WARPCHECK) gpu-backend
	@WARPCHECK_BUILD=$(abspath $(BUILD)) WARPCHECK_CACHE=$(CACHE) $<
