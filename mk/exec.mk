# The programs that the tests of `warpcheck exec` run, built as a user's would be.
EXEC_TESTS := $(BUILD)/tests/exec
EXEC_NVCC = $(NVCC) -std=c++17 -g -lineinfo -L$(EXEC_TESTS)

# A toolkit from PyPI has the shared runtime only under its versioned name.
EXEC_CUDART = $(firstword $(wildcard $(CUDA_ROOT)/lib*/libcudart.so.[0-9]*) -lcudart)

$(EXEC_TESTS)/libcublas.so.99: tests/exec/closed.c
	@mkdir -p $(@D)
	$(Q)$(CC) -shared -fPIC -Wl,-soname,libcublas.so.99,--default-symver $< -o $@

$(EXEC_TESTS)/scenes: tests/exec/scenes.cu $(EXEC_TESTS)/libcublas.so.99
	$(call say,NVCC)
	$(Q)$(EXEC_NVCC) -arch=compute_90 -cudart none $< -Xlinker -l:libcublas.so.99 -Xlinker $(EXEC_CUDART) -o $@

$(EXEC_TESTS)/no-ptx.o: tests/exec/fill.cu
	$(call say,NVCC)
	@mkdir -p $(@D)
	$(Q)$(EXEC_NVCC) -gencode=arch=compute_90,code=sm_90 -DWITH_MAIN -c $< -o $@

$(EXEC_TESTS)/no-ptx: $(EXEC_TESTS)/no-ptx.o
	$(Q)$(CXX) $< $(EXEC_CUDART) -o $@

$(EXEC_TESTS)/static: $(EXEC_TESTS)/no-ptx.o
	$(Q)$(EXEC_NVCC) -arch=sm_90 $< -o $@

test-exec/test_exec: $(WARPCHECK) $(EMU_RUNTIME) $(if $(NVCC),$(addprefix $(EXEC_TESTS)/,scenes no-ptx static))
test-exec/test_suppressions: $(WARPCHECK) $(EMU_RUNTIME)
