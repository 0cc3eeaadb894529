#include "emu/program/unattended.h"

#include "base/clock.h"
#include "emu/common/sink.h"
#include "emu/core/tasks.h"
#include "emu/program/log.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#define LONGEST_DELAY 1.0
#define SHORTEST_DELAY 0.001
#define LONGEST_SLEEP 0.05

static bool has_thread, has_work;
/* It halves while the host keeps waiting unseen, so that a thousand such waits take seconds. */
static double delay = LONGEST_DELAY;

static void note_work(void) {
  const bool pending = emu_oldest_pending_id() != 0;
  emu_log->unfinished += (uint64_t)pending - has_work;
  has_work = pending;
}

static void *watch(void *unused) {
  uint32_t watched = 0;
  double since = 0;
  emu_lock();
  for (uint32_t oldest; (oldest = emu_oldest_pending_id());) {
    if (oldest != watched) {
      watched = oldest;
      since = wc_now();
    } else if (wc_now() - since >= delay) {
      emu_run_pending();
      note_work();
      delay = fmax(delay / 2, SHORTEST_DELAY);
    }
    const double sleep = fmin(delay, LONGEST_SLEEP);
    emu_unlock();
    usleep((useconds_t)(sleep * 1e6));
    emu_lock();
  }
  has_thread = false;
  note_work();
  emu_unlock();
  return unused;
}

/* The thread takes none of the program's signals, but for the faults of a kernel that it runs. */
static void start_thread(void) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
  sigset_t blocked, before;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  pthread_t thread;
  has_thread = pthread_create(&thread, NULL, watch, NULL) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (!has_thread)
    emu_give_up("a thread to run queued work", NULL);
  pthread_detach(thread);
}

void emu_watch_queues(void) {
  const bool had_work = has_work;
  note_work();
  if (had_work && !has_work) /* the host has waited in the open */
    delay = LONGEST_DELAY;
  if (has_work && !has_thread)
    start_thread();
}

void emu_stop_watching_queues(void) { has_thread = has_work = false; }
