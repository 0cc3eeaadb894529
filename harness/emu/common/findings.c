#include "emu/common/findings.h"

#include <stdarg.h>
#include <stdio.h>

#define FORMAT_INTO(buffer, format)                                                                \
  do {                                                                                             \
    va_list args;                                                                                  \
    va_start(args, format);                                                                        \
    vsnprintf(buffer, sizeof(buffer), format, args);                                               \
    va_end(args);                                                                                  \
  } while (0)

wc_finding emu_finding_of(wc_fault_kind kind, const char *format, ...) {
  wc_finding finding = {.kind = kind};
  FORMAT_INTO(finding.message, format);
  return finding;
}

void emu_add_site(wc_finding *finding, emu_thread_id thread, emu_site site, const char *format,
                  ...) {
  if (finding->site_count == WC_MAX_SITES)
    return;
  wc_site *added = &finding->sites[finding->site_count++];
  finding->key = emu_finding_key(finding->key + finding->kind, site, 0);
  emu_describe_site(thread, site, added);
  FORMAT_INTO(added->action, format);
}

void emu_report_here(wc_fault_kind kind, emu_site site, const char *action, const char *format,
                     ...) {
  const uint64_t key = emu_finding_key(kind, site, (uintptr_t)format);
  if (emu_count_repeat(key))
    return;
  wc_finding finding = {.kind = kind};
  FORMAT_INTO(finding.message, format);
  emu_add_site(&finding, emu_actor.thread, site, "%s", action);
  finding.key = key;
  emu_report(&finding);
}

void emu_report_unsupported(emu_site site, const char *what) {
  wc_site where = {.action = "needs it"};
  if (site)
    emu_describe_site(emu_actor.thread, site, &where);
  emu_give_up(what, site ? &where : NULL);
}
