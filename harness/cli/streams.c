#include "cli/streams.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* The number of a closed stream would go to the next file or socket, and what is printed would land
 * there. So it is taken by /dev/null, opened the wrong way round so that using it still fails. */
void wc_guard_standard_streams(void) {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) != fd)
      wc_die("a standard stream is closed, and /dev/null cannot stand in for it");
  signal(SIGPIPE, SIG_IGN);
}

static bool reader_has_left(void) {
  struct pollfd output = {.fd = STDOUT_FILENO};
  return poll(&output, 1, 0) > 0 && output.revents & (POLLERR | POLLHUP);
}

wc_exit wc_flush_output(wc_exit code) {
  const bool written = fflush(stdout) == 0 && !ferror(stdout);
  clearerr(stdout);
  if (written || reader_has_left())
    return code;
  wc_warn("cannot write to standard output");
  return wc_exit_worst(code, WC_EXIT_NOT_PROVEN);
}
