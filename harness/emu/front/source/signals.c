/* Faults that the processor or a sanitizer's check raises in a subject. */
#include "emu/front/source/accesses.h"
#include "emu/front/source/include/emu_abi.h"
#include "emu/front/source/source.h"
#include "emu/unresolved.h"

#include <assert.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

static const int caught[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
static struct sigaction earlier[WC_COUNT(caught)];

/* One past the faulting instruction's start, which is how a return address reads. */
static emu_site faulting_site(const ucontext_t *context) {
#if defined(__x86_64__)
  const uintptr_t pc = (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#else
  const uintptr_t pc = (uintptr_t)context->uc_mcontext.pc;
#endif
  return emu_enclosing_area_at(pc) ? pc + 1 : 0;
}

/* After a fault that its code cannot go on from. */
static _Noreturn void stop(void) {
  if (emu_in_kernel())
    emu_leave_kernel();
  abort();
}

static _Noreturn void report_on_device(int number, uintptr_t address, emu_site site) {
  if (number == SIGFPE)
    emu_report_here(WC_FAULT_CRASH, site, "divides", "integer division by zero or overflow");
  else if (number != SIGSEGV && number != SIGBUS)
    emu_report_here(WC_FAULT_CRASH, site, "stops", "a kernel stopped: %s", strsignal(number));
  else if (emu_running_stack - address <= EMU_STACK_GUARD)
    emu_report_here(WC_FAULT_CRASH, site, "overflows its stack",
                    "stack overflow: a thread needs more than %d KiB", EMU_STACK_BYTES / 1024);
  else
    emu_report_stray(address, 1, "accesses", site);
  stop();
}

static void on_signal(int number, siginfo_t *info, void *context) {
  const uintptr_t address = (uintptr_t)info->si_addr;
  if (emu_in_kernel())
    report_on_device(number, address, faulting_site(context));
  if (number == SIGSEGV) {
    emu_check_unresolved(address, context);
    emu_check_host_access(address, "accesses", faulting_site(context));
  }
  for (size_t i = 0; i < WC_COUNT(caught); i++)
    if (caught[i] == number)
      sigaction(number, &earlier[i], NULL);
  /* The processor's faults come again when the instruction does. */
  if (info->si_code <= 0 || number == SIGTRAP)
    raise(number);
}

static bool catch_signals(void) {
  static uint8_t stack[128 * 1024];
  static bool installed;
  /* The handler may never return, so it must not block the signal. */
  const struct sigaction action = {.sa_sigaction = on_signal,
                                   .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
  if (installed)
    return true;
  installed = sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) == 0;
  for (size_t i = 0; installed && i < WC_COUNT(caught); i++)
    installed = sigaction(caught[i], &action, &earlier[i]) == 0;
  return installed;
}

bool emu_source_open(void) {
  if (!emu_area_at((uintptr_t)&wc_emu_here))
    emu_on_allocate(EMU_AREA_READ_ONLY, &wc_emu_here, sizeof wc_emu_here, 0,
                    "the built-in variables");
  return catch_signals();
}

void wc_emu_trap(void) {
  emu_report_here(WC_FAULT_CRASH, EMU_CALLER(), "traps", "a kernel trapped");
  emu_fault_device(EMU_TRAPPED);
  stop();
}

typedef struct {
  const char *file;
  uint32_t line, column;
  const void *type;
  uint8_t log_alignment, use;
} mismatch_data;

EMU_EXPORT void __wrap___assert_fail(const char *condition, const char *file, unsigned line,
                                     const char *function);
EMU_EXPORT void __ubsan_handle_type_mismatch_v1(const mismatch_data *data, uintptr_t address);
EMU_EXPORT void __ubsan_handle_alignment_assumption(void);
EMU_EXPORT void __ubsan_handle_shift_out_of_bounds(void);
EMU_EXPORT void __ubsan_handle_float_cast_overflow(void);

void __wrap___assert_fail(const char *condition, const char *file, unsigned line,
                          const char *function) {
  if (emu_config.whole_program && !emu_in_kernel()) /* a death test may expect it */
    __assert_fail(condition, file, line, function);
  emu_report_here(WC_FAULT_CRASH, EMU_CALLER(), "asserts", "assertion failed: %s", condition);
  emu_fault_device(EMU_ASSERTED);
  stop();
}

void __ubsan_handle_type_mismatch_v1(const mismatch_data *data, uintptr_t address) {
  const uintptr_t alignment = (uintptr_t)1 << data->log_alignment;
  /* The device has no access wider than 16 bytes, so a stricter alignment is only a hint. */
  if (emu_in_kernel() && address % (alignment < 16 ? alignment : 16))
    emu_source_misaligned(address, alignment, EMU_CALLER());
}

void __ubsan_handle_alignment_assumption(void) {
  if (emu_in_kernel())
    emu_report_here(WC_FAULT_MISALIGNED, EMU_CALLER(), "assumes an alignment",
                    "a pointer lacks the alignment that __builtin_assume_aligned promises");
}

/* C++ leaves these two undefined. The device clamps, and the host's processor does not. */
void __ubsan_handle_shift_out_of_bounds(void) {
  if (emu_in_kernel())
    emu_report_unsupported(EMU_CALLER(),
                           "shifts by a negative count or by the type's width or more");
}

void __ubsan_handle_float_cast_overflow(void) {
  if (emu_in_kernel())
    emu_report_unsupported(EMU_CALLER(), "casts of a float that the integer type cannot hold; "
                                         "__float2int_rz and its kin saturate");
}
