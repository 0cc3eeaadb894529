/* An entry is one algorithm, type and variant of a subject, known by its symbols' names. */
#ifndef WC_SUBJECT_ENTRY_H
#define WC_SUBJECT_ENTRY_H

#include "base/text.h"
#include "case/options.h"
#include "subject/frontend.h"

#include <warpcheck/pair.h>

enum { WC_ENTRY_NAME_SIZE = 128, WC_MAX_FUNCTIONS = 8 };

typedef struct {
  char name[WC_ENTRY_NAME_SIZE];
  size_t base_length;      /* of the name without its variant */
  const wc_pair *pair;     /* NULL in the placeholder for a subject whose entries are unknown */
  const wc_suffix *suffix; /* NULL for a pair without types */
  uint32_t functions;      /* a bit for each of the pair's functions that it has */
  wc_traits traits;
  wc_options options; /* what a campaign has learnt that it declines */
  wc_frontend frontend;
  char *subject; /* as the user named it */
  char *library;
  char *jittered_library; /* the same code with delays in its kernels, or NULL */
  wc_function
      host_function; /* a subject that is no symbol of `library`, and has no copies; or NULL */
  char *skip_reason; /* why it cannot run, or NULL */
} wc_entry;

typedef struct {
  wc_entry *items;
  size_t count;
} wc_entries;

/* The entry that has only the function named `symbol`. `pairs` ends in NULL. The error suggests the
 * name that was meant. */
bool wc_entry_of_symbol(const wc_pair *const *pairs, const char *symbol, wc_entry *entry,
                        wc_error *error);

size_t wc_function_count(const wc_pair *pair);
/* The caller frees it. */
char *wc_entry_symbol(const wc_entry *entry, size_t function);
bool wc_entry_is_complete(const wc_entry *entry, wc_error *error);
/* "" for the default variant. */
const char *wc_entry_variant(const wc_entry *entry);

wc_entry *wc_entries_find(const wc_entries *entries, const char *name);
/* Takes over the entry's strings. */
wc_entry *wc_entries_add(wc_entries *entries, const wc_entry *entry);
/* Keeps only the entries at `places`, in that order and each once, and updates the places. */
void wc_entries_keep(wc_entries *entries, size_t *places, size_t count);
void wc_entries_free(wc_entries *entries);

#endif
