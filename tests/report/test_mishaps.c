/* When the machine fails and not the kernel: a clear message, no false pass, no damaged file. */
#include "campaign/campaign.h"
#include "tests/report/reading.h"
#include "tests/support/session.h"

#include <fcntl.h>
#include <glob.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#define HOARDING "tests/report/hoarding.cu"
#define SCAN "--backend=emu", "--only=scan_inclusive_u32", "--traits=max-n=32", "--jobs=1"

static const char *const forms[] = {"report.json", "report.html", "junit.xml"};

static bool put(const char *path, const char *text) {
  const int fd = open(path, O_WRONLY);
  const bool written = fd >= 0 && wc_write_all(fd, text, strlen(text));
  return close(fd) == 0 && written;
}

/* A real disk of 256 KiB that only this test sees. Not every system lets a user have one. */
static bool mount_disk(const char *folder) {
  const char *user = kept(wc_format("%ld %ld 1", (long)getuid(), (long)getuid()));
  const char *group = kept(wc_format("%ld %ld 1", (long)getgid(), (long)getgid()));
  if (run_in_shell("unshare --user --map-root-user --mount true") != 0)
    return false;
  ck_assert(unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && put("/proc/self/setgroups", "deny") &&
            put("/proc/self/uid_map", user) && put("/proc/self/gid_map", group));
  struct statvfs disk; /* a sandbox may ignore the size */
  return mount("none", folder, "tmpfs", 0, "size=256k") == 0 && statvfs(folder, &disk) == 0 &&
         disk.f_blocks * disk.f_frsize == 256 << 10;
}

/* Leaves `room` bytes, which without a disk of our own is a limit on every file. Check writes
 * at each assertion, so none may come until that is lifted. Returns the error
 * that a write will get. */
static const char *fill_disk(const char *folder, bool mounted, off_t room) {
  static const char block[4096];
  if (!mounted) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)room, RLIM_INFINITY});
    return "File too large";
  }
  const int fd = open(path_in(folder, "filler"), O_WRONLY | O_CREAT, 0600);
  while (write(fd, block, sizeof block) > 0)
    continue;
  ck_assert_int_eq(ftruncate(fd, lseek(fd, 0, SEEK_END) - room), 0);
  close(fd);
  return "No space left on device";
}

/* With no room it stops at once. With 4 KiB it runs, and cannot write all of its report. */
START_TEST(a_full_disk_is_named_and_leaves_the_earlier_report_whole) {
  const char *out = scratch_path("out"), *earlier[WC_COUNT(forms)];
  const bool late = _i % 2;
  ck_assert_int_eq(mkdir(out, 0700), 0);
  const bool mounted = _i < 2 && mount_disk(out);
  ran r = warpcheck("run", SCAN, "--cases=5", "--out", out);
  assert_exit(r, 0);
  for (size_t i = 0; i < WC_COUNT(forms); i++)
    earlier[i] = file_in(out, forms[i]);
  const char *cause = fill_disk(out, mounted, late ? 4096 : 0);
  r = warpcheck("run", SCAN, "--cases=6", "--out", out);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY});
  assert_exit(r, 2);
  assert_contains(r.err, cause);
  ck_assert_int_eq(strstr(r.out, "pass") != NULL, late);
  for (size_t i = 0; i < WC_COUNT(forms); i++)
    ck_assert_msg(strcmp(file_in(out, forms[i]), earlier[i]) == 0, "%s has changed", forms[i]);
  ck_assert_uint_eq(count_files(out, "*.tmp"), 0);
  r = warpcheck("merge", out);
  assert_exit(r, late ? 3 : 0); /* a run that never started leaves the earlier one in force */
}
END_TEST

START_TEST(a_fault_stands_though_its_case_cannot_be_saved) {
  const char *subject = kept(realpath(TILE_BUG, NULL));
  scratch_file("warpcheck-out", "not a folder");
  ck_assert_int_eq(chdir(scratch_path("")), 0);
  const ran r = warpcheck("run", subject, "--backend=emu", "--shrink=0");
  assert_exit(r, 1);
  assert_contains(r.err, "the case was not saved");
  assert_lacks(r.out, "replay:");
}
END_TEST

/* Nobody can make a file in /proc, not even root, whom access() would tell that it can. */
START_TEST(an_unwritable_out_stops_every_command_at_once) {
  const char *const commands[][3] = {{"run", "builtin"},
                                     {"replay", "tests/cli/format-1.case"},
                                     {"bench", "builtin"},
                                     {"merge", "tests/compatibility"}};
  const char *const folders[] = {"/proc", "/proc/new", scratch_file("file", "")};
  for (size_t i = 0; i < WC_COUNT(folders); i++) {
    const ran r = warpcheck(commands[_i][0], commands[_i][1], "--out", folders[i]);
    assert_exit(r, 2);
    assert_contains(r.err, "--out: ");
    assert_contains(r.err, folders[i]);
    ck_assert_str_eq(r.out, "");
  }
}
END_TEST

/* All that it prints goes to the scratch file `log`. */
static pid_t start_program(const char *log, const char *const *arguments) {
  wc_strings argv = {0};
  wc_strings_add(&argv, build_path("bin/warpcheck"));
  while (*arguments)
    wc_strings_add(&argv, *arguments++);
  const int fd = open(scratch_file(log, ""), O_WRONLY);
  const pid_t child = wc_fork();
  if (child == 0) {
    dup2(fd, STDOUT_FILENO);
    dup2(fd, STDERR_FILENO);
    execv(argv.items[0], argv.items);
    _exit(127);
  }
  close(fd);
  wc_strings_free(&argv);
  return child;
}
#define start(log, ...) start_program(log, (const char *const[]){__VA_ARGS__, NULL})

static int exit_of(pid_t child) {
  int status = 0;
  ck_assert_int_eq(waitpid(child, &status, 0), child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/* The number after `key` in a process's status; 0 if either is absent. */
static uint64_t status_of(pid_t process, const char *key) {
  char *path = wc_format("/proc/%ld/status", (long)process);
  wc_text text = {0};
  wc_error ignored;
  wc_read_file(path, 1 << 20, &text, &ignored);
  const char *at = strstr(wc_text_str(&text), key);
  const uint64_t number = at ? strtoull(at + strlen(key), NULL, 10) : 0;
  wc_text_free(&text);
  free(path);
  return number;
}

/* 0 if it has none. */
static pid_t child_of(pid_t parent) {
  glob_t all = {0};
  pid_t child = 0;
  glob("/proc/[0-9]*", GLOB_NOSORT, NULL, &all);
  for (size_t i = 0; !child && i < all.gl_pathc; i++) {
    const pid_t process = (pid_t)strtol(all.gl_pathv[i] + strlen("/proc/"), NULL, 10);
    child = status_of(process, "\nPPid:") == (uint64_t)parent ? process : 0;
  }
  globfree(&all);
  return child;
}

/* Once the campaign has begun, the only child is the worker. */
static pid_t worker_of(pid_t supervisor) {
  return strstr(content_of(scratch_path("log")), "tier ") ? child_of(supervisor) : 0;
}

static const int kills[] = {SIGKILL, SIGTERM, SIGHUP};

START_TEST(a_killed_worker_is_neither_a_pass_nor_a_fault) {
  /* LeakSanitizer's search at exit is a child too, and the program would wait for it for ever. */
  setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
  const char *out = scratch_path("out");
  const pid_t run = start("log", "run", SCAN, "--cases=1000000000", "--out", out);
  int status = 0;
  for (; waitpid(run, &status, WNOHANG) == 0; usleep(50000)) {
    const pid_t worker = worker_of(run);
    if (worker) /* one that is killed between jobs is only replaced */
      kill(worker, kills[_i]);
  }
  ck_assert_int_eq(WEXITSTATUS(status), 3);
  assert_contains(content_of(scratch_path("log")), "killed from outside");
  ck_assert_str_eq(text_at(result_of(read_report(out), "scan_inclusive_u32"), "status"), "not-run");
}
END_TEST

START_TEST(an_earlier_pass_does_not_stand_for_a_run_that_was_killed) {
  const char *out = scratch_path("out");
  warpcheck("run", SCAN, "--cases=5", "--out", out);
  const char *earlier = file_in(out, "report.json");
  const pid_t run = start("log", "run", SCAN, "--cases=1000000000", "--out", out);
  while (!worker_of(run))
    usleep(50000);
  kill(run, SIGKILL);
  ck_assert_int_eq(exit_of(run), 128 + SIGKILL);
  ck_assert(strcmp(file_in(out, "report.json"), earlier) == 0);
  const ran r = warpcheck("merge", out);
  assert_exit(r, 3);
  assert_contains(r.err, "did not finish");
  assert_contains(r.err, "--cases=1000000000");
}
END_TEST

START_TEST(runs_that_share_a_new_cache_each_get_their_own_verdict) {
  setenv("WARPCHECK_CACHE", scratch_path("cache"), 1);
  const pid_t runs[] = {
      start("a", "run", HOARDING, SCAN, "--cases=20"),
      start("b", "run", TILE_BUG, "--backend=emu", "--shrink=0", "--out", scratch_path("out")),
      start("c", "run", HOARDING, SCAN, "--cases=20")};
  for (size_t i = 0; i < WC_COUNT(runs); i++)
    ck_assert_int_eq(exit_of(runs[i]), i == 1);
  ck_assert_uint_eq(count_files(scratch_path("cache"), "*.so"), 2);
  ck_assert_uint_eq(count_files(scratch_path("cache"), "*.tmp"), 0);
}
END_TEST

/* Some sandboxes state only all that is resident. */
static uint64_t memory_of(pid_t process) {
  const uint64_t own = status_of(process, "RssAnon:");
  return own ? own : status_of(process, "VmRSS:");
}

static void weigh(void *kibibytes, size_t entry) {
  (void)entry;
  const uint64_t worker = memory_of(child_of(getpid()));
  ck_assert_uint_gt(worker, 0);
  *(uint64_t *)kibibytes = memory_of(getpid()) + worker;
}

static void ignore(void *watcher, const char *activity) { (void)watcher, (void)activity; }

/* The private memory of this process, the supervisor, and of its worker after the last case. */
static uint64_t memory_after(wc_plan *plan, uint64_t cases) {
  static wc_result results[3];
  ck_assert_uint_le(plan->entries.count, WC_COUNT(results));
  memset(results, 0, sizeof results);
  uint64_t kibibytes = 0;
  plan->cases = cases;
  wc_campaign(plan, results,
              &(wc_watch){.finished = weigh, .progress = ignore, .watcher = &kibibytes});
  for (size_t i = 0; i < plan->entries.count; i++)
    ck_assert_uint_eq(results[i].tally.checked, cases);
  return kibibytes;
}

static const struct {
  const char *subject, *only;
  bool flat;
} campaigns[] = {{"builtin", "@(scan_inclusive|select_less|topk)_u32", true},
                 {HOARDING, "*_hoards", false}};

/* AddressSanitizer holds freed memory back, which would pass for growth. */
const char *asan_defaults(void) __asm__("__asan_default_options");
const char *asan_defaults(void) { return "quarantine_size_mb=0:thread_local_quarantine_size_kb=0"; }

START_TEST(memory_is_flat_over_ten_times_the_cases) {
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); /* one huge page would pass for growth */
  wc_config config = emulator_config();
  config.only = campaigns[_i].only;
  config.traits = "max-n=32";
  config.jobs = 1;
  wc_session *session = loaded_session(&config, (const char *[]){campaigns[_i].subject, NULL});
  const uint64_t usual = memory_after(&session->plan, 1000),
                 longer = memory_after(&session->plan, 10000);
  wc_session_close(session);
  ck_assert_msg((longer < usual + 1024) == campaigns[_i].flat, "%zu KiB, then %zu", (size_t)usual,
                (size_t)longer);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("mishaps", &tests);
  tcase_add_loop_test(tests, a_full_disk_is_named_and_leaves_the_earlier_report_whole, 0, 4);
  tcase_add_test(tests, a_fault_stands_though_its_case_cannot_be_saved);
  tcase_add_loop_test(tests, an_unwritable_out_stops_every_command_at_once, 0, 4);
  tcase_add_loop_test(tests, a_killed_worker_is_neither_a_pass_nor_a_fault, 0, WC_COUNT(kills));
  tcase_add_test(tests, an_earlier_pass_does_not_stand_for_a_run_that_was_killed);
  tcase_add_test(tests, runs_that_share_a_new_cache_each_get_their_own_verdict);
  tcase_add_loop_test(tests, memory_is_flat_over_ten_times_the_cases, 0, WC_COUNT(campaigns));
  return suite;
}
