#include "tools/mutate/pool.h"

#include "base/files.h"
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { TICK_MS = 100 };

typedef struct {
  nfds_t count;
  struct pollfd pipes[WC_MAX_JOBS];
  struct {
    pid_t pid;
    size_t task;
  } children[WC_MAX_JOBS];
} pool;

static void start(pool *p, const wc_tasks *tasks, size_t task) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    wc_die("cannot make a pipe: %s", strerror(errno));
  const pid_t child = wc_fork();
  if (child == 0) {
    wc_catch_interrupts(); /* so that it stops its compiler and removes its files */
    wc_mutant_result trial = {0};
    tasks->work(tasks->context, task, &trial);
    if (!wc_interrupted())
      wc_write_all(ends[1], &trial, sizeof trial);
    _exit(0);
  }
  close(ends[1]);
  p->pipes[p->count] = (struct pollfd){ends[0], POLLIN, 0};
  p->children[p->count].pid = child;
  p->children[p->count++].task = task;
}

/* Waits for the child's answer or its end, and gives its place to the last. */
static wc_mutant_result collect(pool *p, nfds_t i) {
  wc_mutant_result trial;
  if (!wc_read_all(p->pipes[i].fd, &trial, sizeof trial))
    trial = (wc_mutant_result){.status = WC_MUTANT_TROUBLE,
                               .cause = "a process was ended from outside"};
  close(p->pipes[i].fd);
  wc_reap(p->children[i].pid);
  p->pipes[i] = p->pipes[--p->count];
  p->children[i] = p->children[p->count];
  return trial;
}

void wc_pool_run(const wc_tasks *tasks, uint32_t jobs) {
  pool p = {0};
  for (bool going = true; going && !wc_interrupted();) {
    for (size_t task;
         p.count < jobs && p.count < WC_MAX_JOBS && tasks->next(tasks->context, &task);)
      start(&p, tasks, task);
    going = p.count > 0;
    const bool ready = going && poll(p.pipes, p.count, TICK_MS) > 0;
    for (nfds_t i = p.count; ready && going && !wc_interrupted() && i-- > 0;)
      if (p.pipes[i].revents) {
        const size_t task = p.children[i].task;
        const wc_mutant_result trial = collect(&p, i);
        going = tasks->done(tasks->context, task, &trial);
      }
    tasks->tick(tasks->context);
  }
  for (nfds_t i = 0; i < p.count; i++)
    kill(p.children[i].pid, SIGTERM);
  while (p.count)
    collect(&p, 0);
}
