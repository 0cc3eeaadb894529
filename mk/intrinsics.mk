# Check suites for the emulator's math headers, which are C++: tests/intrinsics/NAME.cu is built by
# the host compiler, and `make test-intrinsics/NAME` runs it alone.
INTRINSIC_TESTS := $(patsubst tests/%.cu,%,$(wildcard tests/intrinsics/*.cu))
.PHONY: $(INTRINSIC_TESTS:%=test-%)

$(BUILD)/obj/tests/intrinsics/%.o: tests/intrinsics/%.cu mk/config.mk | $(TEST_DEPS)
	$(call say,CXX)
	@mkdir -p $(@D)
	$(Q)$(CXX) -x c++ $(filter-out -std=%,$(C_LANGUAGE)) -std=c++17 -Iharness/emu/front/source/include \
	  -D_Noreturn= $(WARNINGS) -fPIC $(CFLAGS) -fno-exceptions -MMD -MP -c $< -o $@

$(INTRINSIC_TESTS:%=test-%): test-%: $(BUILD)/tests/%
	@$<

unit: $(INTRINSIC_TESTS:%=test-%)
