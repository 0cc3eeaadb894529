# The Check suites again, in a build with AddressSanitizer and UndefinedBehaviorSanitizer.
.PHONY: check-sanitized sanitizer-canary unit-short
SANITIZED := $(BUILD)/sanitized
SANITIZED_GOALS ?= unit
# The suites that parse, decode and report. They seldom call a compiler, so CI has time for them.
SANITIZED_AREAS := unit input ptx ptx_arith report session tolerance
SANITIZER_LOGS := $(abspath $(SANITIZED)/logs)
SANITIZED_CFLAGS := -O1 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all

# Unless UBSan's library is private, it takes ASan's log path and the subjects' calls to the emulator.
# ASan must find the C++ library at the start, or it fails when a subject throws.
SANITIZED_LDFLAGS := -static-libubsan -Wl,--exclude-libs,libubsan.a \
                     -Wl,--push-state,--no-as-needed,-lstdc++,--pop-state

# Reports go to files, since nobody reads what some workers print. Subjects crash on purpose, and
# the tests expect the signal. Some ask for more memory than there is, or preload a stand-in.
ASAN_SETTINGS := handle_segv=0:handle_sigbus=0:handle_sigfpe=0
ASAN_SETTINGS := $(ASAN_SETTINGS):allocator_may_return_null=1:verify_asan_link_order=0
report_to = rm -rf $(1) && mkdir -p $(1) && export ASAN_OPTIONS=log_path=$(1)/asan:$(ASAN_SETTINGS) \
            UBSAN_OPTIONS=log_path=$(1)/ubsan:print_stacktrace=1
reports_in = grep -rlE 'ERROR: |CHECK failed|runtime error' $(1)

unit-short: $(addprefix test-,$(filter $(SANITIZED_AREAS:%=%/%),$(TEST_NAMES))) \
            test-emu/test_rewrite test-exec/test_suppressions test-cli/test_run

check-sanitized: all $(TEST_DEPS) sanitizer-canary ## Run the Check suites under ASan and UBSan
	+@$(call report_to,$(SANITIZER_LOGS)); $(call make_beside,$(SANITIZED)) SANITIZING=1 \
	  CFLAGS='$(SANITIZED_CFLAGS)' LDFLAGS='$(SANITIZED_LDFLAGS)' $(SANITIZED_GOALS); status=$$?; \
	! $(call reports_in,$(SANITIZER_LOGS)) | xargs -r head -v -n 40 | grep '' && exit $$status

sanitizer-canary: tests/sanitizers/canary.c
	@mkdir -p $(SANITIZED)
	$(Q)$(CC) $(SANITIZED_CFLAGS) $(SANITIZED_LDFLAGS) $< -o $(SANITIZED)/canary
	@$(call report_to,$(SANITIZER_LOGS)-canary); $(SANITIZED)/canary; $(SANITIZED)/canary overflow; \
	test "$$($(call reports_in,$(SANITIZER_LOGS)-canary) | wc -l)" = 2 || \
	  { echo 'error: the sanitizers did not report two planted faults' >&2; false; }

# The emulator defines some of UBSan's handlers for its subjects, so its own checks trap instead.
# ASan would have to be told of each switch between fibers to check their stacks. At its usual
# level, recipe.c takes minutes to compile.
ifdef SANITIZING
$(EMU_OBJECTS): ALL_CFLAGS += -O2 -fsanitize-undefined-trap-on-error --param asan-stack=0
$(BUILD)/obj/harness/case/recipe.o: ALL_CFLAGS += -O1
endif
