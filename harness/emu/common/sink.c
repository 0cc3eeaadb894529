#include "emu/common/sink.h"

#include "base/error.h"
#include "emu/common/context.h"
#include "emu/common/lock.h"
#include "emu/common/repeats.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* These serve the static constructors that run ahead of emu_open. */
static wc_work uncounted_work;
emu_settings emu_config = {.work = &uncounted_work};

static void deliver(const wc_finding *finding) {
  if (finding->strict_only && !emu_config.strict) {
    emu_config.waived(finding);
    return;
  }
  if (finding->key && emu_count_repeat(finding->key))
    return;
  wc_counter *counter = emu_config.count_in ? emu_config.count_in(finding) : NULL;
  if (counter) {
    ++*counter;
    if (finding->key)
      emu_remember_counter(finding->key, counter);
  } else if (emu_config.sink)
    emu_config.sink(finding);
  else {
    fprintf(stderr, "warpcheck: %s\n", finding->message);
    abort();
  }
}

static void deliver_and_return(emu_transfer from) {
  deliver(from.data);
  jump_fcontext(from.context, NULL);
}

/* A CUDA thread may have used up most of its stack, so its findings go out on another. */
void emu_report(const wc_finding *finding) {
  static _Alignas(16) uint8_t stack[256 * 1024];
  emu_lock();
  if (emu_is_running_tasks() || !emu_config.whole_program)
    jump_fcontext(make_fcontext(stack + sizeof stack, sizeof stack, deliver_and_return),
                  (void *)finding);
  else
    deliver(finding);
  emu_unlock();
}

void emu_give_up(const char *what, const wc_site *where) {
  wc_finding finding = {.unsupported = true, .kind = WC_FAULT_CRASH};
  snprintf(finding.message, sizeof finding.message, "the emulator lacks %s", what);
  if (where)
    finding.sites[finding.site_count++] = *where;
  emu_report(&finding);
  _exit(WC_EXIT_NOT_PROVEN);
}

void *emu_zalloc(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  if (!memory)
    emu_give_up("the host memory that this case needs", NULL);
  return memory;
}
