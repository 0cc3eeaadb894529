#include "model/c/crash.h"

#include "base/error.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_BYTES = 1 << 30, STACK_GUARD = 1 << 26, SIGNAL_STACK_BYTES = 1 << 18, FRAMES = 32 };

typedef struct {
  void (*function)(void *);
  void *argument;
  const void *library;
  wc_crash *crash;
  sigjmp_buf escape;
} attempt;

static const int caught[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
static struct sigaction earlier[WC_COUNT(caught)];
static _Thread_local attempt *current;
static _Thread_local char *stack; /* its guard comes first, and the stack for signals last */

/* The first frame in the user's library is the faulting instruction, or the call that led to it. */
static uint64_t offset_in(const void *library, const ucontext_t *context) {
  void *frames[FRAMES];
  Dl_info info;
  frames[0] = (char *)context->uc_mcontext.gregs[REG_RIP] + 1;
  for (int i = 0, count = 1; i < count; i++) {
    if (dladdr(frames[i], &info) && info.dli_fbase == library)
      return (uint64_t)((const char *)frames[i] - (const char *)library);
    count += i ? 0 : backtrace(frames + 1, FRAMES - 1);
  }
  return 0;
}

static void on_signal(int number, siginfo_t *info, void *context) {
  attempt *a = current;
  current = NULL;
  if (a) {
    *a->crash =
        (wc_crash){number, info->si_addr, (uintptr_t)info->si_addr - (uintptr_t)stack < STACK_GUARD,
                   offset_in(a->library, context)};
    siglongjmp(a->escape, 1);
  }
  const struct sigaction *other = earlier;
  while (caught[other - earlier] != number)
    other++;
  if (other->sa_flags & SA_SIGINFO) { /* the emulator's */
    other->sa_sigaction(number, info, context);
    return;
  }
  sigaction(number, other, NULL);
  raise(number);
}

static void catch_signals(void) {
  const struct sigaction action = {.sa_sigaction = on_signal,
                                   .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
  for (size_t i = 0; i < WC_COUNT(caught); i++)
    sigaction(caught[i], &action, &earlier[i]);
}

static void prepare_thread(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, catch_signals);
  stack = mmap(NULL, (size_t)STACK_GUARD + STACK_BYTES + SIGNAL_STACK_BYTES, PROT_READ | PROT_WRITE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  stack_t signal_stack;
  if (stack == MAP_FAILED || mprotect(stack, STACK_GUARD, PROT_NONE) != 0)
    wc_die("cannot map a stack of 1 GiB for the model; raise the limit on virtual memory");
  if (sigaltstack(NULL, &signal_stack) == 0 && signal_stack.ss_flags & SS_DISABLE)
    sigaltstack(
        &(stack_t){.ss_sp = stack + STACK_GUARD + STACK_BYTES, .ss_size = SIGNAL_STACK_BYTES},
        NULL);
}

static void enter(void) { current->function(current->argument); }

static void enter_on_large_stack(void) {
  ucontext_t caller, callee;
  getcontext(&callee);
  callee.uc_stack = (stack_t){.ss_sp = stack + STACK_GUARD, .ss_size = STACK_BYTES};
  callee.uc_link = &caller;
  makecontext(&callee, enter, 0);
  swapcontext(&caller, &callee);
}

bool wc_survives(void (*function)(void *), void *argument, bool large_stack, const void *library,
                 wc_crash *crash) {
  attempt a = {.function = function, .argument = argument, .library = library, .crash = crash};
#ifdef __SANITIZE_ADDRESS__
  large_stack = false; /* AddressSanitizer cannot follow swapcontext */
#endif
  if (!stack)
    prepare_thread();
  if (sigsetjmp(a.escape, 0) != 0)
    return false;
  current = &a;
  (large_stack ? enter_on_large_stack : enter)();
  current = NULL;
  return true;
}
