# The PTX interpreter, which is part of the emulator's library, and its tests.
PTX_LOAD_OBJECTS := $(filter $(BUILD)/obj/harness/emu/front/ptx/load/%,$(EMU_OBJECTS))

# Its loops over a warp's lanes gain from vectorising.
$(filter $(BUILD)/obj/harness/emu/front/ptx/run/%,$(EMU_OBJECTS)): ALL_CFLAGS += -ftree-vectorize

# These suites hold the emulator itself, so that they can reach its core.
PTX_SUITES := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/ptx/test_*.c))
$(PTX_SUITES): $(BUILD)/obj/tests/ptx/driver.o $(EMU_OBJECTS)
$(PTX_SUITES): HARNESS_LIBS += -l:libboost_context.a -lstdc++
$(BUILD)/obj/tests/ptx/driver.o: | $(TEST_DEPS)
