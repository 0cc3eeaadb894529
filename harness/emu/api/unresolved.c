#include "emu/unresolved.h"

#include "emu/common/findings.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

typedef struct symbol_table {
  uintptr_t pages;
  const char *const *names;
  size_t count;
  const struct symbol_table *next;
} symbol_table;

static const symbol_table *tables; /* one for each subject */

void emu_refuse_at(const char *what, const void *site) {
  emu_report_unsupported((emu_site)site, what);
}

/* Any other fault comes again when this returns, and then takes its usual course. */
static void on_first_fault(int number, siginfo_t *info, void *context) {
  emu_check_unresolved((uintptr_t)info->si_addr, context);
  if (info->si_code <= 0)
    raise(number);
}

void emu_declare_unresolved(void *pages, const char *const *names, size_t count) {
  if (mprotect(pages, count * EMU_UNRESOLVED_BYTES, PROT_NONE) != 0)
    emu_give_up("the pages that stand in for undefined symbols", NULL);
  symbol_table *table = emu_zalloc(1, sizeof *table);
  *table = (symbol_table){(uintptr_t)pages, names, count, tables};
  tables = table;
  if (emu_config.whole_program) /* which has no handler yet, and may replace this one */
    sigaction(SIGSEGV,
              &(struct sigaction){.sa_sigaction = on_first_fault,
                                  .sa_flags = (int)(SA_SIGINFO | SA_RESETHAND)},
              NULL);
}

/* A call faults at its target, with the return address on top of the stack. */
static emu_site site_of_use(uintptr_t address, const ucontext_t *context) {
  const greg_t *registers = context->uc_mcontext.gregs;
  const uintptr_t pc = (uintptr_t)registers[REG_RIP];
  return pc == address ? *(const uintptr_t *)registers[REG_RSP] : pc + 1;
}

void emu_check_unresolved(uintptr_t address, const void *context) {
  for (const symbol_table *table = tables; table; table = table->next) {
    const size_t index = (address - table->pages) / EMU_UNRESOLVED_BYTES;
    if (index >= table->count)
      continue;
    char what[256];
    snprintf(what, sizeof what,
             "%.120s, which the subject uses and does not define; if a host library does, "
             "give its -L and -l in --nvcc-flags",
             table->names[index]);
    emu_report_unsupported(site_of_use(address, context), what);
  }
}
