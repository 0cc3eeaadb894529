#include "tools/bench/points.h"

#include "session/settings.h"
#include "subject/build.h"
#include "tools/eval/arrays.h"

#include <stdlib.h>
#include <string.h>

static bool are_variants(const wc_entry *a, const wc_entry *b) {
  return a->pair == b->pair && a->suffix == b->suffix;
}

static bool is_peer_of(const wc_entry *peer, const wc_entry *entry) {
  return peer->pair && entry->pair && entry->pair->peer &&
         strcmp(peer->pair->name, entry->pair->peer) == 0;
}

/* Each table has a first entry, and the other variants and the peers join it. */
static bool leads_a_table(const wc_entries *entries, size_t index) {
  const wc_entry *entry = &entries->items[index];
  for (size_t i = 0; i < entries->count; i++)
    if ((i < index && are_variants(&entries->items[i], entry)) ||
        is_peer_of(entry, &entries->items[i]))
      return false;
  return entry->pair != NULL;
}

/* file=PATH gives the entry's array, and so fixes the size that is its length. */
static bool read_file(const wc_strings *assignments, const wc_entry *entry, wc_sweep *sweep,
                      wc_case *file, wc_error *error) {
  const char *path = wc_assigned(assignments, "file");
  if (!path || !wc_read_file_input(entry, path, assignments, file, error))
    return !path;
  if (wc_assigned(assignments, file->settings->name))
    return wc_refuse(error, "%s is the length of the file, and cannot be set",
                     file->settings->name);
  char *size = wc_format("%s=%s", file->settings->name, file->settings->text);
  const bool ok = wc_sweep_add(sweep, size, error);
  free(size);
  return ok;
}

/* The pair's scenario, with the user's settings in place of its own. */
static bool plan_sweep(const wc_strings *assignments, const wc_pair *pair, wc_sweep *sweep,
                       wc_case *users, wc_error *error) {
  wc_strings words = {0};
  bool ok = wc_split_words(pair->bench ? pair->bench : "", &words, error);
  const size_t own = words.count;
  const bool has_file = wc_assigned(assignments, "file") != NULL;
  for (char **word = assignments->items; word && *word; word++)
    if (!has_file || !(strncmp(*word, "file=", strlen("file=")) == 0 || wc_is_file_setting(*word)))
      wc_strings_add(&words, *word);
  for (size_t i = 0; ok && i < words.count; i++) {
    ok = wc_sweep_add(sweep, words.items[i], error);
    words.items[i][strcspn(words.items[i], "=")] = '\0';
    if (i >= own)
      wc_case_set(users, words.items[i], "");
  }
  wc_strings_free(&words);
  return ok;
}

static wc_case with_defaults(const wc_case *point, const wc_case *file) {
  static const wc_setting defaults[] = {{"stream", "own"}, {"poison", "0xa5"}};
  wc_case c = wc_case_copy(file);
  for (size_t i = 0; i < point->setting_count; i++)
    wc_case_set(&c, point->settings[i].name, point->settings[i].text);
  for (size_t i = 0; i < WC_COUNT(defaults); i++)
    if (!wc_case_setting(&c, defaults[i].name))
      wc_case_set(&c, defaults[i].name, defaults[i].text);
  return c;
}

static void begin_table(wc_points *points, const wc_entry *lead) {
  wc_error error;
  wc_points_free(points);
  const bool ok =
      plan_sweep(points->assignments, lead->pair, &points->sweep, &points->users, &error) &&
      read_file(points->assignments, lead, &points->sweep, &points->file, &error);
  if (!ok)
    wc_warn("%s", error.text);
  points->refused |= !ok;
  points->size = ok ? wc_sweep_size(&points->sweep) : 0;
}

bool wc_next_point(wc_points *points, wc_point *point) {
  const wc_entries *entries = points->entries;
  for (; points->next_point == points->size; points->next_entry++) {
    if (points->next_entry == entries->count)
      return false;
    if (leads_a_table(entries, points->next_entry))
      begin_table(points, &entries->items[points->next_entry]);
  }
  *point = (wc_point){.lead = points->next_entry - 1,
                      .settings = wc_sweep_point(&points->sweep, points->next_point++),
                      .users = wc_case_copy(&points->users)};
  point->overrides = with_defaults(&point->settings, &points->file);
  return true;
}

bool wc_next_row(const wc_entries *entries, wc_point *point, size_t *entry) {
  const wc_entry *lead = &entries->items[point->lead];
  while (point->turn < 2 * entries->count) {
    const bool peers = point->turn >= entries->count;
    *entry = point->turn++ % entries->count;
    if (peers ? is_peer_of(&entries->items[*entry], lead)
              : are_variants(lead, &entries->items[*entry]))
      return true;
  }
  return false;
}

void wc_point_free(wc_point *point) {
  wc_case_free(&point->settings);
  wc_case_free(&point->overrides);
  wc_case_free(&point->users);
}

void wc_points_free(wc_points *points) {
  wc_case_free(&points->users);
  wc_case_free(&points->file);
  wc_sweep_free(&points->sweep);
  *points = (wc_points){.entries = points->entries,
                        .assignments = points->assignments,
                        .next_entry = points->next_entry,
                        .refused = points->refused};
}
