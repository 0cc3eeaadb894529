# The Python package: its C side, its wheel, its tests and its linters.
.PHONY: wheel check-python check-python-gpu check-wheel lint-python no-pytest
BRIDGE := $(LIB)/libwarpcheck-python.so
BRIDGE_SOURCES := $(wildcard python/bridge/*.c)
HAVE_PYTEST := $(shell $(PYTHON) -c 'from importlib.util import find_spec as found; \
                 print("yes" if found("numpy") and found("pytest") else "")' 2>/dev/null)
PYTEST = WARPCHECK_LIB='$(abspath $(LIB))' WARPCHECK_CACHE=$(CACHE) PYTHONPATH='$(CURDIR)/python' \
         PYTHONDONTWRITEBYTECODE=1 $(PYTHON) -m pytest -q -p no:cacheprovider

# With the command line, whose `main` the package calls.
$(BRIDGE): $(BRIDGE_SOURCES:%.c=$(BUILD)/obj/%.o) $(CLI_OBJECTS) $(HARNESS_LIBRARY)
	$(call say,LINK)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -shared $^ -lm -ldl \
	  -Wl,-z,defs,-Bsymbolic-functions,--disable-new-dtags,-rpath,'$$ORIGIN' -o $@

program: $(BRIDGE)

wheel: installable ## Build the Python package's wheel in build/dist; with nvcc it has both backends
	@MAKE='$(MAKE_COMMAND)' BUILD=$(BUILD) NVCC='$(NVCC)' GPU_ARCHS='$(GPU_ARCHS)' \
	  $(PYTHON) -B python/backend/warpcheck_build.py $(BUILD)/dist

check: $(if $(HAVE_PYTEST),check-python,no-pytest)

no-pytest:
	$(call lacks,$(PYTHON) lacks NumPy or pytest)

check-python: all ## Test the Python package on the emulator; needs NumPy and pytest
	@$(PYTEST) python/tests

check-python-gpu: all ## Test it on a GPU; needs PyTorch, Triton and CuPy too
	@$(PYTEST) python/gpu_tests

check-wheel: wheel ## Install the wheel in a fresh virtual environment, and test it there
	@PYTHON='$(PYTHON)' BUILD=$(BUILD) NVCC='$(NVCC)' GPU_ARCHS='$(GPU_ARCHS)' WARPCHECK_CACHE=$(CACHE) \
	  bash python/check-wheel.sh $(BUILD)/dist/warpcheck-$(VERSION)-*.whl

lint: lint-python

lint-python:
	@$(PYTHON) -m ruff check --quiet --no-cache
	@$(PYTHON) -m ruff format --quiet --no-cache --diff
	@$(PYTHON) -m mypy --cache-dir $(BUILD)/lint/mypy --no-error-summary
