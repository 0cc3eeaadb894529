#include "tools/exec/runs.h"

#include "base/clock.h"
#include "base/process.h"
#include "base/scalar.h"
#include "report/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 10000, QUIET_SECONDS = 2 };

static void open_log(wc_runs *runs) {
  runs->file = memfd_create("warpcheck-findings", MFD_CLOEXEC);
  if (runs->file < 0 || ftruncate(runs->file, sizeof *runs->log) != 0 ||
      (runs->log = mmap(NULL, sizeof *runs->log, PROT_READ | PROT_WRITE, MAP_SHARED, runs->file,
                        0)) == MAP_FAILED)
    wc_die("cannot make the log of findings: %s", strerror(errno));
}

/* The log goes by a path, since a program may close the descriptors that its children would get. */
static void add_settings(const wc_program *program, int log_file, wc_strings *settings) {
  wc_text text = {0};
  const char *preloaded = getenv("LD_PRELOAD");
  wc_text_printf(&text, "LD_PRELOAD=%s", preloaded ? preloaded : "");
  for (size_t i = 0; i < program->preload.count; i++)
    wc_text_printf(&text, ":%s", program->preload.items[i]);
  char *log = wc_format(EMU_LOG_VARIABLE "=/proc/%d/fd/%d", (int)getpid(), log_file);
  WC_ADD_WORDS(settings, text.data, log);
  free(log);
  wc_text_free(&text);
}

/* The cursor goes back to the start of the line, so that the program's own output replaces it. */
static void show_progress(wc_progress *progress, const wc_runs *runs,
                          const wc_exec_options *options) {
  const wc_number_text launches = wc_count_format(runs->log->work.launches);
  const double before = progress->shown;
  wc_progress_print(progress, "warpcheck: schedule %" PRIu64 " of %" PRIu64 ", %s launches",
                    runs->count, options->schedules, launches.text);
  if (progress->on_screen && progress->shown != before)
    fputc('\r', stderr);
}

static void watch(wc_runs *runs, const wc_keeper *keeper, double timeout,
                  const wc_exec_options *options) {
  const wc_work *work = &runs->log->work;
  const double start = wc_now();
  wc_progress progress = {.start = start, .shown = start + QUIET_SECONDS};
  double advanced = 0;
  uint64_t exits = work->exits, steps = work->steps_since_exit;
  while (!wc_keeper_is_done(keeper) && !wc_interrupted() && !runs->timed_out) {
    usleep(POLL_MICROSECONDS);
    const double now = wc_now();
    if (work->exits != exits || work->steps_since_exit != steps)
      show_progress(&progress, runs, options);
    else /* host code is running, and may be about to print */
      wc_progress_clear(&progress);
    advanced = work->exits != exits ? now : advanced;
    exits = work->exits;
    steps = work->steps_since_exit;
    runs->timed_out = timeout > 0 && now - start > timeout;
    runs->was_advancing = now - advanced < timeout / 2;
  }
  wc_progress_clear(&progress);
}

wc_runs wc_run_schedules(const wc_program *program, const wc_config *config,
                         const wc_exec_options *options) {
  wc_runs runs = {0};
  wc_strings argv = {0}, settings = {0};
  open_log(&runs);
  runs.log->strict = config->strict;
  wc_strings_add(&argv, program->path);
  wc_strings_add_all(&argv, options->arguments);
  add_settings(program, runs.file, &settings);
  const off_t input_start = lseek(STDIN_FILENO, 0, SEEK_CUR);
  do {
    if (runs.count && input_start >= 0) /* each run reads the same input, if that is a file */
      lseek(STDIN_FILENO, input_start, SEEK_SET);
    runs.log->seed = config->seed + runs.count++;
    wc_keeper keeper = wc_keeper_start(&argv, &settings);
    watch(&runs, &keeper, config->timeout, options);
    runs.ending = wc_keeper_finish(&keeper);
  } while (runs.count < options->schedules && runs.ending.ended && !runs.ending.status &&
           !wc_interrupted());
  wc_strings_free(&argv);
  wc_strings_free(&settings);
  return runs;
}

void wc_runs_free(wc_runs *runs) {
  munmap(runs->log, sizeof *runs->log);
  close(runs->file);
}
