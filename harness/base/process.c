#include "base/process.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_FOUND_CODE = 127, POLL_MS = 50 };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t interrupted;

static void note_interrupt(int number) { interrupted = number; }

void wc_catch_interrupts(void) {
  const struct sigaction action = {.sa_handler = note_interrupt};
  for (size_t i = 0; i < WC_COUNT(stop_signals); i++) {
    struct sigaction before;
    sigaction(stop_signals[i], &action, &before);
    if (stop_signals[i] == SIGHUP && before.sa_handler == SIG_IGN) /* under nohup */
      sigaction(SIGHUP, &before, NULL);
  }
}

bool wc_interrupted(void) { return interrupted != 0; }

pid_t wc_fork(void) {
  const pid_t parent = getpid();
  fflush(NULL);
  const pid_t child = fork();
  if (child < 0)
    wc_die("cannot start a process: %s", strerror(errno));
  setpgid(child, child); /* on both sides, so that it holds whichever runs first */
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
      _exit(WC_EXIT_NOT_PROVEN);
    for (size_t i = 0; i < WC_COUNT(stop_signals); i++)
      signal(stop_signals[i], SIG_DFL);
    signal(SIGTTOU, SIG_IGN); /* a background group may still write to the terminal */
  }
  return child;
}

int wc_reap(pid_t child) {
  int status = 0;
  kill(-child, SIGKILL);
  while (waitpid(child, &status, 0) < 0 && errno == EINTR)
    continue;
  return status;
}

/* Reads what is ready. Returns how many of the two pipes had something to say. */
static int drain(struct pollfd pipes[2], wc_text *const texts[2], int wait_ms) {
  const int ready = poll(pipes, 2, wait_ms);
  for (size_t i = 0; ready > 0 && i < 2; i++) {
    if (!pipes[i].revents)
      continue;
    char block[16384];
    const ssize_t got = read(pipes[i].fd, block, sizeof block);
    if (got > 0)
      wc_text_add(texts[i], block, (size_t)got);
    else if (got == 0 || errno != EINTR) {
      close(pipes[i].fd);
      pipes[i].fd = -1;
    }
  }
  return ready;
}

static bool has_exited(pid_t child) {
  siginfo_t info = {0};
  return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static int exit_code(int status) {
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/* Why to stop waiting for a child, or WC_PROCESS_EXITED to go on. */
static wc_process_end reason_to_stop(double deadline) {
  if (interrupted)
    return WC_PROCESS_INTERRUPTED;
  return wc_now() > deadline ? WC_PROCESS_TIMED_OUT : WC_PROCESS_EXITED;
}

wc_process_result wc_run_function(int (*function)(const void *), const void *argument,
                                  double seconds, wc_text *out, wc_text *err) {
  int out_pipe[2], err_pipe[2];
  if (pipe2(out_pipe, O_CLOEXEC) != 0 || pipe2(err_pipe, O_CLOEXEC) != 0)
    wc_die("cannot make a pipe: %s", strerror(errno));
  const pid_t child = wc_fork();
  if (child == 0) {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(out_pipe[1], STDOUT_FILENO);
    dup2(out == err ? out_pipe[1] : err_pipe[1], STDERR_FILENO);
    const int code = function(argument);
    fflush(NULL);
    _exit(code);
  }
  close(out_pipe[1]);
  close(err_pipe[1]);

  struct pollfd pipes[2] = {{out_pipe[0], POLLIN, 0}, {err_pipe[0], POLLIN, 0}};
  wc_text *const texts[2] = {out, err};
  const double deadline = seconds > 0 ? wc_now() + seconds : INFINITY;
  wc_process_result result = {WC_PROCESS_EXITED, 0};
  while (result.end == WC_PROCESS_EXITED && !has_exited(child)) {
    drain(pipes, texts, pipes[0].fd < 0 && pipes[1].fd < 0 ? 1 : POLL_MS);
    result.end = reason_to_stop(deadline);
  }
  const int status = wc_reap(child);
  while (drain(pipes, texts, 0) > 0)
    continue;
  for (size_t i = 0; i < 2; i++)
    if (pipes[i].fd >= 0)
      close(pipes[i].fd);
  result.code = exit_code(status);
  return result;
}

void wc_exec(char *const argv[]) {
  setenv("LC_ALL", "C", 1);
  signal(SIGPIPE, SIG_DFL);
  execvp(argv[0], argv);
  fprintf(stderr, "cannot run %s: %s\n", argv[0], strerror(errno));
  _exit(NOT_FOUND_CODE);
}

static wc_process_result note_if_missing(wc_process_result result) {
  if (result.end == WC_PROCESS_EXITED && result.code == NOT_FOUND_CODE)
    result.end = WC_PROCESS_MISSING;
  return result;
}

wc_process_result wc_await_program(pid_t child, double deadline) {
  wc_process_end end = WC_PROCESS_EXITED;
  while (!has_exited(child) && (end = reason_to_stop(deadline)) == WC_PROCESS_EXITED)
    poll(NULL, 0, 1);
  return note_if_missing((wc_process_result){end, exit_code(wc_reap(child))});
}

static int execute(const void *argv) { wc_exec(argv); }

wc_process_result wc_run_program(char *const argv[], double seconds, wc_text *out, wc_text *err) {
  return note_if_missing(wc_run_function(execute, argv, seconds, out, err));
}
