#include "tools/exec/keeper.h"

#include "base/files.h"
#include "base/memory.h"

#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* The program's group may be sent any of the usual signals, so the keeper listens for another. */
#define STOP_SIGNAL SIGRTMAX

enum { LARGEST_STATUS = 1 << 16 };

/* A process's stat file reads "PID (NAME) STATE PARENT ...", and the name may hold anything. */
static void kill_if_child(const char *path) {
  wc_text text = {0};
  wc_error ignored; /* it has just ended */
  const char *after =
      wc_read_file(path, LARGEST_STATUS, &text, &ignored) ? strrchr(wc_text_str(&text), ')') : NULL;
  if (after && strlen(after) > strlen(") S ") &&
      strtol(after + strlen(") S "), NULL, 10) == getpid())
    kill((pid_t)strtol(text.data, NULL, 10), SIGKILL);
  wc_text_free(&text);
}

/* The children of those that it kills become its own. True if there was any. */
static bool kill_descendants(void) {
  bool any = false;
  for (pid_t ended; (ended = waitpid(-1, NULL, WNOHANG)) >= 0;) {
    if (ended)
      continue;
    any = true;
    glob_t found = {0};
    glob("/proc/[0-9]*/stat", GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
      kill_if_child(found.gl_pathv[i]);
    globfree(&found);
    usleep(1000);
  }
  return any;
}

static _Noreturn void become(const wc_strings *argv, const wc_strings *settings,
                             const sigset_t *mask, wc_ending *ending) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (size_t i = 0; i < settings->count; i++)
    putenv(settings->items[i]);
  signal(SIGPIPE, SIG_DFL);
  sigprocmask(SIG_SETMASK, mask, NULL);
  execvp(argv->items[0], argv->items);
  ending->exec_error = errno;
  _exit(WC_EXIT_USAGE);
}

static void await(pid_t program, wc_ending *ending) {
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  sigaddset(&awaited, STOP_SIGNAL);
  while (!ending->ended && sigwaitinfo(&awaited, NULL) != STOP_SIGNAL) {
    int status = 0;
    for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;)
      if (ended == program) {
        ending->status = status;
        ending->ended = true;
      }
  }
}

wc_keeper wc_keeper_start(const wc_strings *argv, const wc_strings *settings) {
  wc_keeper keeper = {.ending = wc_share(1, sizeof *keeper.ending)};
  sigset_t all, usual;
  sigfillset(&all);
  fflush(NULL);
  sigprocmask(SIG_SETMASK, &all, &usual);
  const pid_t parent = getpid();
  if ((keeper.pid = fork()) < 0)
    wc_die("cannot start a process: %s", strerror(errno));
  if (keeper.pid) {
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return keeper;
  }
  prctl(PR_SET_PDEATHSIG, STOP_SIGNAL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t program = getppid() == parent ? fork() : -1;
  if (program == 0)
    become(argv, settings, &usual, keeper.ending);
  if (program < 0)
    keeper.ending->exec_error = errno;
  else
    await(program, keeper.ending);
  keeper.ending->left_processes = kill_descendants() && keeper.ending->ended;
  _exit(WC_EXIT_PASS);
}

bool wc_keeper_is_done(const wc_keeper *keeper) {
  siginfo_t info = {0};
  return waitid(P_PID, (id_t)keeper->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

wc_ending wc_keeper_finish(wc_keeper *keeper) {
  kill(keeper->pid, STOP_SIGNAL);
  while (waitpid(keeper->pid, NULL, 0) < 0 && errno == EINTR)
    continue;
  const wc_ending ending = *keeper->ending;
  munmap(keeper->ending, sizeof ending);
  return ending;
}
