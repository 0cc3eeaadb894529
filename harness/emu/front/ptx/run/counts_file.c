#include "emu/front/ptx/counts_file.h"

#include "emu/common/sink.h"
#include "emu/core/guidance.h"
#include "emu/counts.h"
#include "emu/front/ptx/profile.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct counted_module {
  ptx_module *module;
  const struct counted_module *next;
} counted_module;

static const counted_module *counted;

void ptx_profile_module(ptx_module *module) {
  const ptx_profiling wanted = {getenv(EMU_COUNTS_VARIABLE) != NULL, wc_emu_guidance.enabled};
  if (wanted.counts || wanted.guides)
    ptx_set_profiling(wanted);
  if (!wanted.counts)
    return;
  counted_module *added = emu_zalloc(1, sizeof *added);
  *added = (counted_module){module, counted};
  counted = added;
}

typedef struct {
  FILE *file;
  const char *function;
} writer;

static void write_count(const ptx_count *count, void *argument) {
  writer *self = argument;
  for (size_t i = 0; !count->line_is_guessed && i < count->line_count; i++) {
    const ptx_source_line *at = &count->lines[i];
    if (at->in_toolkit || !at->file || strchr(at->file, '\n'))
      continue;
    if (self->function != count->function)
      fprintf(self->file, "F %s\n", self->function = count->function);
    fprintf(self->file, "L %u %" PRIu64 " %s\n", at->line,
            count->is_conditional ? count->executed : count->taken, at->file);
    if (count->is_conditional && i == 0)
      fprintf(self->file, "B %u %" PRIu64 " %" PRIu64 " %s\n", at->line, count->executed,
              count->taken, at->file);
  }
}

void ptx_save_counts(void) {
  const char *folder = counted ? getenv(EMU_COUNTS_VARIABLE) : NULL;
  if (!folder)
    return;
  char draft[PATH_MAX], path[PATH_MAX];
  snprintf(draft, sizeof draft, "%s/%ld.tmp", folder, (long)getpid());
  snprintf(path, sizeof path, "%s/%ld" EMU_COUNTS_SUFFIX, folder, (long)getpid());
  writer self = {fopen(draft, "we"), NULL};
  ptx_error error = {""};
  bool ok = self.file != NULL;
  for (const counted_module *each = counted; ok && each; each = each->next)
    ok = ptx_module_counts(each->module, write_count, &self, &error);
  ok = ok && !ferror(self.file);
  if (self.file && fclose(self.file) != 0)
    ok = false;
  if (!ok || rename(draft, path) != 0)
    fprintf(stderr, "warpcheck: some counts are lost: %s\n",
            error.text[0] ? error.text : strerror(errno));
}
