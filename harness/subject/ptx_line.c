#include "subject/ptx_line.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

/* The operands of the last `.loc` up to that line, if it is in the same function. */
static const char *location_at(const char *ptx, size_t number) {
  const char *found = NULL;
  for (const char *at = ptx; *at && number > 0; number--, at += *at == '\n') {
    if (strncmp(at, "\t.loc\t", strlen("\t.loc\t")) == 0)
      found = at + strlen("\t.loc\t");
    else if (strncmp(at, ".visible", strlen(".visible")) == 0 ||
             strncmp(at, ".entry", strlen(".entry")) == 0 ||
             strncmp(at, ".func", strlen(".func")) == 0)
      found = NULL;
    at += strcspn(at, "\n");
  }
  return found;
}

char *wc_source_of_ptx_line(const char *ptx, size_t number) {
  const char *location = location_at(ptx, number);
  if (!location)
    return NULL;
  char *rest = NULL;
  char *directive = wc_format("\t.file\t%lu \"", strtoul(location, &rest, 10));
  const unsigned long line = strtoul(rest, NULL, 10);
  const char *path = strstr(ptx, directive);
  char *place = NULL;
  if (path && line) {
    path += strlen(directive);
    place = wc_format("%.*s:%lu", (int)strcspn(path, "\"\n"), path, line);
  }
  free(directive);
  return place;
}
