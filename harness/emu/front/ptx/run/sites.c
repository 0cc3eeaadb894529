#include "emu/front/ptx/run/sites.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  MOST_SITES = 1 << 26,
  /* Past this many sites, a function's new callers all share the path that has no caller. */
  MOST_WITH_CALLERS = 1 << 23,
  MOST_LINES = 96
};

static PTX_LIST(ptx_call_path *) paths; /* by site */
static emu_site next_site = 1;

static ptx_call_path *new_path(const ptx_function *function) {
  if (next_site + function->instruction_count > MOST_SITES)
    emu_report_unsupported(0, "room for more than 67 million PTX instructions in one process");
  if (paths.count == paths.room) {
    ptx_call_path **larger = emu_zalloc(paths.room = 2 * paths.room + 64, sizeof(ptx_call_path *));
    if (paths.count)
      memcpy(larger, paths.at, paths.count * sizeof(ptx_call_path *));
    free(paths.at);
    paths.at = larger;
  }
  ptx_call_path *path = paths.at[paths.count++] = emu_zalloc(1, sizeof *path);
  path->function = function;
  path->first_site = next_site;
  next_site += function->instruction_count;
  return path;
}

static ptx_call_path *path_without_caller(ptx_function *function) {
  return function->call_path ? function->call_path : (function->call_path = new_path(function));
}

ptx_call_path *ptx_call_path_to(ptx_function *function, const ptx_group *call) {
  if (!call)
    return path_without_caller(function);
  ptx_call_path *caller = call->frame->path;
  const uint32_t index = (uint32_t)(call->at - call->frame->code);
  for (ptx_call_path *path = caller->callees ? caller->callees[index] : NULL; path;
       path = path->next)
    if (path->function == function)
      return path;
  for (ptx_call_path *path = caller; path; path = path->caller)
    if (path->function == function) /* recursion stays on the path of the first call */
      return path;
  if (next_site > MOST_WITH_CALLERS)
    return path_without_caller(function);
  if (!caller->callees)
    caller->callees = emu_zalloc(caller->function->instruction_count, sizeof(ptx_call_path *));
  ptx_call_path *path = new_path(function);
  path->caller = caller;
  path->call = index;
  path->next = caller->callees[index];
  return caller->callees[index] = path;
}

size_t ptx_source_lines(const ptx_function *function, uint32_t index, ptx_source_line *lines,
                        size_t room) {
  size_t count = 0;
  for (uint32_t at = function->code[index].location; at && count < room;
       at = function->locations.at[at].inlined_at) {
    const ptx_location *location = &function->locations.at[at];
    PTX_EACH (file, function->symbol->unit->files) {
      if (file->number != location->file || !location->line)
        continue;
      lines[count++] =
          (ptx_source_line){file->path, location->line, location->column, file->in_toolkit};
      break;
    }
  }
  return count;
}

static const ptx_call_path *path_of(emu_site site) {
  uint32_t low = 0, high = paths.count;
  while (high - low > 1) {
    const uint32_t middle = (low + high) / 2;
    *(paths.at[middle]->first_site <= site ? &low : &high) = middle;
  }
  return paths.at[low];
}

static const char *base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

/* Adds the line if `spare` bytes are then left. */
static bool append_line(wc_site *resolved, const char *joint, const ptx_source_line *line,
                        size_t spare) {
  const size_t used = strlen(resolved->chain), room = sizeof resolved->chain - used;
  const int length = snprintf(resolved->chain + used, room, "%s%s %s:%u", used ? ", " : "", joint,
                              base_name(line->file), line->line);
  const bool fits = (size_t)length + spare < room;
  if (!fits)
    resolved->chain[used] = '\0';
  return fits;
}

/* Names the lines but `own`. The calls that the toolkit makes of itself are left out if the user
 * has a line. A chain that is still too long loses its middle, and keeps the kernel's line. */
static void write_chain(wc_site *resolved, const ptx_source_line *lines, size_t count, size_t own) {
  const ptx_source_line *last = &lines[count - 1];
  const size_t spare = strlen(", ..., from :4294967295") + strlen(base_name(last->file));
  bool whole = !own || append_line(resolved, "in", &lines[0], 0);
  for (size_t i = 1; whole && i + 1 < count; i++)
    if (i != own && (lines[own].in_toolkit || !lines[i].in_toolkit || !lines[i + 1].in_toolkit))
      whole = append_line(resolved, "from", &lines[i], spare);
  if (last != &lines[own])
    append_line(resolved, whole ? "from" : "..., from", last, 0);
}

void ptx_resolve(const emu_kernel *kernel, emu_site site, wc_site *resolved) {
  (void)kernel;
  if (!site || site >= next_site)
    return;
  ptx_source_line lines[MOST_LINES];
  size_t count = 0, own = 0;
  const ptx_call_path *path = path_of(site);
  for (uint32_t index = (uint32_t)(site - path->first_site); path;
       index = path->call, path = path->caller)
    count += ptx_source_lines(path->function, index, lines + count, MOST_LINES - count);
  while (own < count && lines[own].in_toolkit)
    own++;
  if (!count)
    return;
  own = own < count ? own : 0;
  snprintf(resolved->file, sizeof resolved->file, "%s", lines[own].file);
  resolved->line = lines[own].line;
  write_chain(resolved, lines, count, own);
}
