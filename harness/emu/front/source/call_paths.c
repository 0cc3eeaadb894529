/* Threads mostly have the same return addresses, which settles it. But compilers copy calls, so
 * where the addresses differ, addr2line says which lines they stand for. */
#include "emu/front/source/call_paths.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_INLINED = 32, MOST_CALLS = 64, MOST_LINES = 128, BUCKETS = 256 };

/* A call's own line, and then those that it is inlined at. It has none if they are unknown. */
typedef struct call {
  emu_site site;
  uint32_t count, lines[MOST_INLINED];
  struct call *next;
} call;

/* NULL past the kernel's outermost frame. */
static const emu_frame *caller_of(const emu_frame *callee, const emu_fiber *fiber) {
  const uintptr_t below =
      callee == &fiber->barrier_call ? (uintptr_t)fiber->stack : (uintptr_t)callee;
  const uintptr_t caller = (uintptr_t)callee->caller;
  return caller > below && caller < (uintptr_t)fiber->base_frame ? callee->caller : NULL;
}

static void read_lines(call *found, FILE *answer) {
  char *text = NULL;
  bool known = true;
  for (size_t room = 0; getline(&text, &room, answer) > 0;) {
    const char *colon = strrchr(text, ':');
    const uint32_t line = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
    known &= line && found->count < MOST_INLINED;
    if (known)
      found->lines[found->count++] = line;
  }
  free(text);
  found->count = known ? found->count : 0;
}

static void look_up(call *found) {
  Dl_info library;
  int ends[2];
  if (!dladdr((const void *)found->site, &library) || pipe2(ends, O_CLOEXEC) != 0)
    return;
  char address[24]; /* the byte before a return address is in the call */
  snprintf(address, sizeof address, "0x%" PRIxPTR, found->site - (uintptr_t)library.dli_fbase - 1);
  char *argv[] = {"addr2line", "-i", "-e", (char *)library.dli_fname, address, NULL};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child;
  const bool started = posix_spawnp(&child, argv[0], &actions, NULL, argv, environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  FILE *answer = fdopen(ends[0], "r");
  if (answer) {
    read_lines(found, answer);
    fclose(answer);
  } else
    close(ends[0]);
  if (started)
    waitpid(child, NULL, 0);
}

static const call *call_at(emu_site site) {
  static call *buckets[BUCKETS];
  call **link = &buckets[emu_mix(site) % BUCKETS];
  while (*link && (*link)->site != site)
    link = &(*link)->next;
  if (!*link) {
    *link = emu_zalloc(1, sizeof **link);
    (*link)->site = site;
    look_up(*link);
  }
  return *link;
}

/* Return addresses, from the barrier outward. */
typedef struct {
  emu_site sites[MOST_CALLS];
  uint32_t first, end;
} path;

static void find_path(const emu_fiber *fiber, path *found) {
  found->first = found->end = 0;
  for (const emu_frame *at = &fiber->barrier_call; caller_of(at, fiber) && found->end < MOST_CALLS;
       at = at->caller)
    found->sites[found->end++] = at->returns_to;
}

/* What two paths share at either end needs no look-up. */
static void trim_shared(path *a, path *b) {
  for (; a->end && b->end && a->sites[a->end - 1] == b->sites[b->end - 1]; b->end--)
    a->end--;
  for (; a->first < a->end && b->first < b->end && a->sites[a->first] == b->sites[b->first];
       b->first++)
    a->first++;
}

/* Gives their number, or 0 if any is unknown. */
static uint32_t lines_of(const path *calls, uint32_t lines[MOST_LINES]) {
  uint32_t count = 0;
  for (uint32_t i = calls->first; i < calls->end; i++) {
    const call *made = call_at(calls->sites[i]);
    if (!made->count || count + made->count > MOST_LINES)
      return 0;
    memcpy(lines + count, made->lines, made->count * sizeof *lines);
    count += made->count;
  }
  return count;
}

void emu_compare_call_paths(const emu_thread *other, uint32_t more) {
  const emu_fiber *own = emu_running.thread->context;
  path paths[2];
  find_path(own, &paths[0]);
  find_path(other->context, &paths[1]);
  if (paths[0].end == MOST_CALLS || paths[1].end == MOST_CALLS)
    return;
  trim_shared(&paths[0], &paths[1]);
  uint32_t lines[2][MOST_LINES];
  uint32_t a = lines_of(&paths[0], lines[0]), b = lines_of(&paths[1], lines[1]);
  while (a && b && lines[0][a - 1] == lines[1][b - 1]) {
    a--;
    b--;
  }
  if (!a || !b)
    return;
  wc_finding finding = emu_finding_of(
      WC_FAULT_DIVERGENT_BARRIER,
      "threads of one block reach a barrier through different calls, on lines %u and %u",
      lines[0][a - 1], lines[1][b - 1]);
  emu_add_site(&finding, emu_actor.thread, own->barrier_call.returns_to, "arrives from line %u",
               lines[0][a - 1]);
  emu_add_site(&finding, other->id, other->site, "has come from line %u (%u more)", lines[1][b - 1],
               more);
  emu_report(&finding);
}
