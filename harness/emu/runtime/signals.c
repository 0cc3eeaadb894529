/* Faults that the processor or a sanitizer's check raises in a subject. */
#include "emu/runtime/areas.h"
#include "emu/runtime/fibers.h"
#include "emu/runtime/findings.h"

#include <signal.h>
#include <string.h>
#include <ucontext.h>

static const int caught[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
static struct sigaction earlier[WC_COUNT(caught)];

/* One past the faulting instruction's start, which is how a return address reads. */
static const void *faulting_pc(const ucontext_t *context) {
#if defined(__x86_64__)
  const uintptr_t pc = (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#else
  const uintptr_t pc = (uintptr_t)context->uc_mcontext.pc;
#endif
  return wc_segment_at(pc) ? (const void *)(pc + 1) : NULL;
}

static void report_on_device(int number, uintptr_t address, const void *pc) {
  if (number == SIGFPE)
    wc_report_here(WC_FAULT_CRASH, pc, "divides", "integer division by zero or overflow");
  if (number != SIGSEGV && number != SIGBUS)
    wc_report_here(WC_FAULT_CRASH, pc, "stops", "a kernel stopped: %s", strsignal(number));
  if (wc_emu.stack - address <= WC_STACK_GUARD)
    wc_report_here(WC_FAULT_CRASH, pc, "overflows its stack",
                   "stack overflow: a thread needs more than %d KiB", WC_STACK_BYTES / 1024);
  wc_report_stray(address, 1, "accesses", pc);
}

static void on_signal(int number, siginfo_t *info, void *context) {
  const uintptr_t address = (uintptr_t)info->si_addr;
  if (wc_emu.thread)
    report_on_device(number, address, faulting_pc(context));
  if (number == SIGSEGV)
    wc_check_host_access(address, "accesses", faulting_pc(context));
  for (size_t i = 0; i < WC_COUNT(caught); i++)
    if (caught[i] == number)
      sigaction(number, &earlier[i], NULL);
  /* The processor's faults come again when the instruction does. */
  if (info->si_code <= 0 || number == SIGTRAP)
    raise(number);
}

bool wc_catch_signals(void) {
  static uint8_t stack[128 * 1024];
  static bool installed;
  const struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  if (installed)
    return true;
  installed = sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) == 0;
  for (size_t i = 0; installed && i < WC_COUNT(caught); i++)
    installed = sigaction(caught[i], &action, &earlier[i]) == 0;
  return installed;
}

void wc_emu_trap(void) { wc_report_here(WC_FAULT_CRASH, WC_CALLER(), "traps", "a kernel trapped"); }

typedef struct {
  const char *file;
  uint32_t line, column;
  const void *type;
  uint8_t log_alignment, use;
} mismatch_data;

WC_EXPORT void __wrap___assert_fail(const char *condition);
WC_EXPORT void __ubsan_handle_type_mismatch_v1(const mismatch_data *data, uintptr_t address);
WC_EXPORT void __ubsan_handle_alignment_assumption(void);
WC_EXPORT void __ubsan_handle_shift_out_of_bounds(void);
WC_EXPORT void __ubsan_handle_float_cast_overflow(void);

void __wrap___assert_fail(const char *condition) {
  wc_report_here(WC_FAULT_CRASH, WC_CALLER(), "asserts", "assertion failed: %s", condition);
}

void __ubsan_handle_type_mismatch_v1(const mismatch_data *data, uintptr_t address) {
  const uintptr_t alignment = (uintptr_t)1 << data->log_alignment;
  /* The device has no access wider than 16 bytes, so a stricter alignment is only a hint. */
  if (wc_emu.thread && address % (alignment < 16 ? alignment : 16))
    wc_report_misaligned(address, alignment, WC_CALLER());
}

void __ubsan_handle_alignment_assumption(void) {
  if (wc_emu.thread)
    wc_report_here(WC_FAULT_MISALIGNED, WC_CALLER(), "assumes an alignment",
                   "a pointer lacks the alignment that __builtin_assume_aligned promises");
}

/* C++ leaves these two undefined. The device clamps, and the host's processor does not. */
void __ubsan_handle_shift_out_of_bounds(void) {
  if (wc_emu.thread)
    wc_report_unsupported(WC_CALLER(), "shifts by a negative count or by the type's width or more");
}

void __ubsan_handle_float_cast_overflow(void) {
  if (wc_emu.thread)
    wc_report_unsupported(WC_CALLER(), "casts of a float that the integer type cannot hold; "
                                       "__float2int_rz and its kin saturate");
}
