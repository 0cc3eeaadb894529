/* Usage: exam BUILD emu|ptx|gpu|baselines FIRST_SEED SEEDS JOBS GLOB
 * The glob is on an entry, a file, or FILE:ROW:ENTRY. */
#include "tests/exam/exam.h"

#include "base/files.h"
#include "base/memory.h"
#include "base/process.h"

#include <fnmatch.h>
#include <glob.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

bool is_correct(const question *q) { return strcmp(q->row, "correct") == 0; }
static bool is_asked(const question *q) { return strcmp(q->expected, "-") != 0; }

char *subject_of(const exam *e, const question *q) {
  if (strcmp(e->backend, "emu") == 0)
    return wc_format(FAULTS "/%s", q->file);
  return wc_format("%s/faults/%.*s.so", e->build, (int)strcspn(q->file, "."), q->file);
}

static int by_value(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *values, size_t count) {
  qsort(values, count, sizeof *values, by_value);
  return count ? values[count / 2] : 0;
}

void in_parallel(const exam *e, size_t count, bool (*chosen)(const exam *, size_t),
                 void (*task)(const exam *, size_t)) {
  for (size_t i = 0, started = 0; i < count; i++) {
    if (!chosen(e, i))
      continue;
    if (started++ >= e->jobs)
      wait(NULL);
    if (wc_fork() == 0) {
      task(e, i);
      _exit(0);
    }
  }
  while (wait(NULL) > 0)
    continue;
}

static void read_table(exam *e, const char *path) {
  FILE *file = fopen(path, "r");
  if (!file)
    wc_die("cannot read %s", path);
  for (char line[512]; fgets(line, sizeof line, file);) {
    question q = {0};
    char on_gpu[sizeof q.expected];
    if (*line == '#' || *line == '\n')
      continue;
    if (sscanf(line, "%63s %127s %63s %63s %63s %23s", q.file, q.entry, q.row, q.expected, on_gpu,
               q.smallest) != 6)
      wc_die("%s: this line does not have six columns: %s", path, line);
    if (strcmp(e->backend, "emu") != 0)
      memcpy(q.expected, on_gpu, sizeof on_gpu);
    char *name = wc_format("%s:%s:%s", q.file, q.row, q.entry);
    const bool chosen = fnmatch(e->only, name, FNM_EXTMATCH) == 0;
    free(name);
    if (chosen || fnmatch(e->only, q.entry, FNM_EXTMATCH) == 0 ||
        fnmatch(e->only, q.file, FNM_EXTMATCH) == 0) {
      e->questions = wc_resize(e->questions, e->count + 1, sizeof q);
      e->questions[e->count++] = q;
    }
  }
  fclose(file);
}

static void read_ptx_verdicts(exam *e) {
  FILE *file = fopen(PTX_VERDICTS, "r");
  if (!file)
    wc_die("cannot read " PTX_VERDICTS);
  for (char line[512]; fgets(line, sizeof line, file);) {
    question own = {0};
    if (*line == '#' || *line == '\n')
      continue;
    if (sscanf(line, "%63s %127s %63s %159[^\n]", own.file, own.entry, own.expected, own.reason) !=
        4)
      wc_die(PTX_VERDICTS ": this line lacks a file, an entry, a verdict or a reason: %s", line);
    bool found = strcmp(e->only, "*") != 0;
    for (question *q = e->questions; q < e->questions + e->count; q++)
      if (strcmp(q->file, own.file) == 0 && strcmp(q->entry, own.entry) == 0 && !is_correct(q)) {
        memcpy(q->expected, own.expected, sizeof q->expected);
        memcpy(q->reason, own.reason, sizeof q->reason);
        q->smallest[0] = '-';
        found = true;
      }
    if (!found)
      wc_die(PTX_VERDICTS ": %s has no planted fault %s", own.file, own.entry);
  }
  fclose(file);
}

/* On a GPU a crash or a hang costs a new context for every step of shrinking, and has its kind
 * without any. So these are not shrunk. */
typedef enum { SHRUNK, DEADLY, HANGING, CORRECT } group;

static group group_of(const exam *e, const question *q) {
  if (is_correct(q))
    return CORRECT;
  if (strcmp(e->backend, "gpu") != 0)
    return SHRUNK;
  if (fnmatch("@(out-of-bounds|misaligned|crash)", q->expected, FNM_EXTMATCH) == 0)
    return DEADLY;
  return strcmp(q->expected, "hang") == 0 ? HANGING : SHRUNK;
}

/* A task is a seed and a question; the first of a group runs all of it, file by file
 * on the emulator. Correct
 * subjects run to the end, which takes long, so only the first seed has them. */
static bool sits(const exam *e, size_t task, const question *q) {
  const question *leader = &e->questions[task % e->count];
  return is_asked(q) && (strcmp(e->backend, "gpu") == 0 || strcmp(q->file, leader->file) == 0) &&
         group_of(e, q) == group_of(e, leader) && (!is_correct(q) || task < e->count);
}

static bool leads(const exam *e, size_t task) {
  const question *q = e->questions;
  while (q < e->questions + e->count && !sits(e, task, q))
    q++;
  return q == &e->questions[task % e->count];
}

static void add_taken(wc_strings *argv, char *word) {
  wc_strings_add(argv, word);
  free(word);
}

static void sit(const exam *e, size_t task) {
  wc_strings argv = {0};
  wc_text only = {0}, output = {0};
  add_taken(&argv, wc_format("%s/bin/warpcheck", e->build));
  wc_strings_add(&argv, "run");
  const char *file = "";
  for (const question *q = e->questions; q < e->questions + e->count; q++) {
    if (!sits(e, task, q))
      continue;
    wc_text_printf(&only, "%s%s", only.length ? "|" : "", q->entry);
    if (strcmp(file, q->file) != 0)
      add_taken(&argv, subject_of(e, q));
    file = q->file;
  }
  add_taken(&argv, wc_format("--backend=%s", e->backend));
  wc_strings_add(&argv, e->on_ptx ? "--frontend=ptx" : "--frontend=source");
  if (e->on_ptx) /* a planted hang would otherwise end by itself, as it does on a GPU */
    wc_strings_add(&argv, "-DWAIT_FOREVER");
  add_taken(&argv, wc_format("--only=@(%s)", only.data));
  add_taken(&argv, wc_format("--seed=%zu", e->first_seed + task / e->count));
  add_taken(&argv, wc_format("--out=%s/%zu", e->scratch, task));
  wc_strings_add(&argv, "--jobs=1");
  const group kind = group_of(e, &e->questions[task % e->count]);
  if (kind == HANGING || kind == DEADLY)
    wc_strings_add(&argv, "--shrink=0");
  if (kind == HANGING) /* a planted one ends by itself soon after, so as never to block a GPU */
    wc_strings_add(&argv, "--timeout=1");
  /* The emulator's default for a file of many entries, however few of them are chosen. */
  if (kind == CORRECT || strcmp(e->backend, "emu") == 0)
    wc_strings_add(&argv, "--cases=400");
  if (kind == CORRECT && strcmp(e->backend, "gpu") == 0) /* they are slow, and have no later path */
    wc_strings_add(&argv, "--traits=max-n=131073");
  const wc_process_result result = wc_run_program(argv.items, 0, &output, &output);
  if (result.code > WC_EXIT_FAULT || getenv("EXAM_VERBOSE"))
    fputs(wc_text_str(&output), stderr);
}

static bool lists_kind(const char *kinds, const char *kind) {
  char *pattern = wc_format("@(%s)", kinds);
  const bool listed = fnmatch(pattern, kind, FNM_EXTMATCH) == 0;
  free(pattern);
  return listed;
}

static void mark(const exam *e, question *q, json_t *results, size_t seed) {
  char *own_subject = subject_of(e, q);
  const char *entry = "", *subject = "", *status = "missing", *kind = NULL;
  json_int_t n = 0;
  double seconds = 0;
  for (size_t i = 0; i < json_array_size(results); i++) {
    json_t *result = json_array_get(results, i);
    if (json_unpack(result, "{ss ss}", "entry", &entry, "subject", &subject) == 0 &&
        strcmp(entry, q->entry) == 0 && strcmp(subject, own_subject) == 0)
      json_unpack(result, "{ss sF s?{ss sI}}", "status", &status, "seconds", &seconds, "failure",
                  "kind", &kind, "n", &n);
  }
  free(own_subject);
  q->runs++;
  if (kind) {
    q->seconds[q->flagged] = seconds;
    q->sizes[q->flagged++] = (double)n;
  }
  if (lists_kind(q->expected, kind ? kind : status) &&
      (q->smallest[0] == '-' || strtoll(q->smallest, NULL, 10) == n))
    q->right++;
  else
    snprintf(q->remark, sizeof q->remark, "  <- seed %zu: %s at n=%lld", seed, kind ? kind : status,
             n);
}

static void mark_all(exam *e) {
  for (size_t task = 0; task < e->seeds * e->count; task++) {
    if (!leads(e, task))
      continue;
    char *path = wc_format("%s/%zu/report.json", e->scratch, task);
    json_t *report = json_load_file(path, 0, NULL);
    for (question *q = e->questions; q < e->questions + e->count; q++)
      if (sits(e, task, q))
        mark(e, q, json_object_get(report, "results"), e->first_seed + task / e->count);
    json_decref(report);
    free(path);
  }
}

static bool print_marks(exam *e) {
  uint32_t faults = 0, caught = 0, unseen = 0, correct = 0, alarms = 0, wrong = 0;
  double *times = wc_zalloc(e->count, sizeof *times);
  printf("%-48s %-18s %7s %7s %8s %8s\n", "planted fault", "kind", "caught", "named", "seconds",
         "n");
  for (question *q = e->questions; q < e->questions + e->count; q++) {
    wrong += q->right != q->runs;
    if (!is_asked(q) && q->reason[0])
      printf("%-48s is not asked: %s\n", q->entry, q->reason);
    if (!is_asked(q))
      unseen++;
    else if (is_correct(q)) {
      correct++;
      alarms += q->flagged > 0;
      if (q->remark[0])
        printf("%-48s is correct%s\n", q->entry, q->remark);
    } else {
      times[faults] = median(q->seconds, q->flagged);
      printf("%-48s %-18s %4u/%-2u %4u/%-2u %8.2f %8.0f%s\n", q->entry, q->expected, q->flagged,
             q->runs, q->right, q->runs, times[faults], median(q->sizes, q->flagged), q->remark);
      faults++;
      caught += q->flagged == q->runs;
    }
  }
  printf("backend %s, %u seed%s: caught %u of %u faults every time, in a median of %.2f s; %u more "
         "are beyond this backend's quick tier\nfalse alarms: %u of %u correct subjects\n",
         e->on_ptx ? "emu (ptx)" : e->backend, e->seeds, e->seeds == 1 ? "" : "s", caught, faults,
         median(times, faults), unseen, alarms, correct);
  printf("exam: %u passed, %u failed\n", faults + correct - wrong, wrong);
  free(times);
  return wrong == 0 && faults + correct > 0;
}

int main(int argc, char **argv) {
  if (argc != 7)
    wc_die("usage: exam BUILD emu|ptx|gpu|baselines FIRST_SEED SEEDS JOBS GLOB");
  exam e = {.scratch = "/tmp/warpcheck-exam-XXXXXX"};
  e.build = argv[1];
  e.on_ptx = strcmp(argv[2], "ptx") == 0;
  e.backend = e.on_ptx ? "emu" : argv[2];
  e.first_seed = (uint32_t)strtoul(argv[3], NULL, 10);
  e.seeds = (uint32_t)strtoul(argv[4], NULL, 10);
  e.jobs = (uint32_t)strtoul(argv[5], NULL, 10);
  e.only = argv[6];
  glob_t tables;
  if (e.seeds == 0 || e.seeds > MOST_SEEDS || e.jobs == 0)
    wc_die("the exam takes 1 to %d seeds, and at least one job", MOST_SEEDS);
  if (glob(FAULTS "/*.tsv", 0, NULL, &tables) != 0 || !mkdtemp(e.scratch))
    wc_die("the exam runs in the repository's root, and needs a folder in /tmp");
  for (size_t i = 0; i < tables.gl_pathc; i++)
    read_table(&e, tables.gl_pathv[i]);
  globfree(&tables);
  if (!e.questions)
    wc_die("no planted fault matches %s", e.only);
  if (e.on_ptx)
    read_ptx_verdicts(&e);

  bool passed = false;
  if (strcmp(e.backend, "baselines") == 0)
    passed = take_baselines(&e);
  else {
    in_parallel(&e, e.seeds * e.count, leads, sit);
    mark_all(&e);
    passed = print_marks(&e);
  }
  wc_remove_tree(e.scratch);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
