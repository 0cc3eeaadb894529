#include "emu/runtime/findings.h"

#include "emu/runtime/fibers.h"
#include "emu/runtime/order.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define FORMAT_INTO(buffer, format)                                                                \
  do {                                                                                             \
    va_list args;                                                                                  \
    va_start(args, format);                                                                        \
    vsnprintf(buffer, sizeof(buffer), format, args);                                               \
    va_end(args);                                                                                  \
  } while (0)

wc_finding wc_finding_of(wc_fault_kind kind, const char *format, ...) {
  wc_finding finding = {.kind = kind};
  FORMAT_INTO(finding.message, format);
  return finding;
}

void wc_add_site(wc_finding *finding, wc_who who, const void *pc, const char *format, ...) {
  if (finding->site_count == WC_MAX_SITES)
    return;
  wc_site *site = &finding->sites[finding->site_count++];
  site->pc = pc;
  site->on_device = who && wc_locate(who, site->block, site->thread);
  FORMAT_INTO(site->action, format);
}

static void deliver(wc_transfer from) {
  const wc_finding *finding = from.data;
  if (wc_emu.config.hooks.report)
    wc_emu.config.hooks.report(finding);
  fprintf(stderr, "warpcheck: %s\n", finding->message);
  abort();
}

void wc_report(const wc_finding *finding) {
  /* A stack of its own, for a thread may have used up most of its. */
  static _Alignas(16) uint8_t stack[WC_STACK_BYTES];
  wc_emu.thread = NULL;
  jump_fcontext(make_fcontext(stack + sizeof stack, sizeof stack, deliver), (void *)finding);
  abort();
}

void wc_report_here(wc_fault_kind kind, const void *pc, const char *action, const char *format,
                    ...) {
  wc_finding finding = {.kind = kind};
  FORMAT_INTO(finding.message, format);
  wc_add_site(&finding, wc_running(), pc, "%s", action);
  wc_report(&finding);
}

void wc_report_unsupported(const void *pc, const char *what) {
  wc_finding finding = wc_finding_of(WC_FAULT_CRASH, "the emulator lacks %s", what);
  finding.unsupported = true;
  if (pc)
    wc_add_site(&finding, wc_running(), pc, "needs it");
  wc_report(&finding);
}

void *wc_emu_zalloc(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  if (!memory)
    wc_report_unsupported(NULL, "the host memory that this case needs");
  return memory;
}
