#include "campaign/sanitizer_log.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "========= "

enum { SHOWN_LINES = 4 };

static const struct {
  const char *words;
  wc_fault_kind kind;
} findings[] = {{PREFIX "Invalid __", WC_FAULT_OUT_OF_BOUNDS},
                {PREFIX "Out-of-range", WC_FAULT_OUT_OF_BOUNDS},
                {PREFIX "Misaligned", WC_FAULT_MISALIGNED},
                {PREFIX "Error: Race reported", WC_FAULT_RACE},
                {PREFIX "Warning: Race reported", WC_FAULT_RACE},
                {PREFIX "Barrier error detected. Invalid arg", WC_FAULT_WRONG_MASK},
                {PREFIX "Barrier error detected", WC_FAULT_DIVERGENT_BARRIER},
                {PREFIX "Uninitialized __", WC_FAULT_UNINITIALIZED_READ}};

/* The compiler merges neighbouring loads from shared memory into one that may run past the array,
 * and memcheck ends the kernel there. From outside, that cannot be told from a real overrun. */
static bool is_merged_load(const char *message) {
  static const char words[] = "Invalid __shared__ read of size ";
  const char *found = strstr(message, words);
  return found && strtoul(found + sizeof words - 1, NULL, 10) >= 8;
}

static const char *next_line(const char *line) {
  line += strcspn(line, "\n");
  return line + (*line == '\n');
}

/* The line that starts the first finding, or NULL. */
static const char *find_finding(const char *log, wc_fault_kind *kind) {
  for (const char *line = log; (line = strstr(line, PREFIX)); line = next_line(line))
    for (size_t i = 0; i < WC_COUNT(findings); i++)
      if (strncmp(line, findings[i].words, strlen(findings[i].words)) == 0) {
        *kind = findings[i].kind;
        return line;
      }
  return NULL;
}

bool wc_sanitizer_log_has_finding(const char *log) {
  wc_fault_kind kind;
  return find_finding(log, &kind) != NULL;
}

/* A line names an access's place as "at scan+0x20 in my.cu:81", or has none. */
static wc_counter *suppression_of_line(const wc_suppressions *all, wc_fault_kind kind,
                                       const char *line) {
  char *text = wc_format("%.*s", (int)strcspn(line, "\n"), line);
  char *file = strstr(text, " in "), *colon = file ? strrchr(file, ':') : NULL;
  wc_counter *counter = NULL;
  if (colon) {
    *colon = '\0';
    counter = wc_suppression_of(all, kind, file + 4, (uint32_t)strtoul(colon + 1, NULL, 10));
  }
  free(text);
  return counter;
}

/* The tools end a kernel at the other kinds, so that nothing after them would be checked. */
static bool is_suppressed(const wc_suppressions *all, wc_fault_kind kind, const char *line) {
  if (kind != WC_FAULT_RACE && kind != WC_FAULT_UNINITIALIZED_READ)
    return false;
  wc_counter *counter = suppression_of_line(all, kind, line);
  /* A race lists each of its other sides on a line, and is suppressed only if all of those are. */
  const char *side = next_line(line);
  for (const bool by_first = counter;
       !by_first && strncmp(side, PREFIX "    a", sizeof PREFIX + 4) == 0; side = next_line(side))
    if (!(counter = suppression_of_line(all, kind, side)))
      break;
  counter = counter ? counter : wc_suppression_of(all, kind, "", 0);
  if (counter)
    ++*counter;
  return counter != NULL;
}

bool wc_read_sanitizer_log(const char *log, const wc_suppressions *suppressions,
                           wc_outcome *outcome) {
  wc_fault_kind kind;
  const char *line = find_finding(log, &kind);
  while (line && is_suppressed(suppressions, kind, line))
    line = find_finding(next_line(line), &kind);
  if (!line)
    return false;
  wc_text text = {0};
  for (uint32_t i = 0; i < SHOWN_LINES && strncmp(line, PREFIX, sizeof PREFIX - 1) == 0; i++) {
    line += strspn(line, "= ");
    const size_t length = strcspn(line, "\n");
    if (length == 0 || strncmp(line, "Saved host", 10) == 0)
      break;
    wc_text_printf(&text, "%s%.*s", i ? "\n" : "compute-sanitizer: ", (int)length, line);
    line = next_line(line);
  }
  const bool misaligned = strstr(wc_text_str(&text), "is misaligned") != NULL;
  *outcome = (wc_outcome){.verdict = WC_FAILED, .kind = misaligned ? WC_FAULT_MISALIGNED : kind};
  snprintf(outcome->message, sizeof outcome->message, "%s", wc_text_str(&text));
  if (outcome->kind == WC_FAULT_OUT_OF_BOUNDS && is_merged_load(outcome->message))
    *outcome = (wc_outcome){
        .verdict = WC_UNABLE,
        .message =
            "memcheck stopped at a wide read past shared memory, which may be the compiler's "
            "own; settle it with --nvcc-flags=-G or with --backend emu"};
  wc_text_free(&text);
  return true;
}
