#include "report/merge/merge.h"

#include "report/escape.h"
#include "report/source.h"
#include "subject/paths.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_MISSING = 1000 }; /* that are named one by one */

static const wc_shard *shard_at(const wc_shards *shards, uint64_t index) {
  const wc_shard *found = NULL;
  for (const wc_shard *shard = shards->items; shard < shards->items + shards->count; shard++)
    found = shard->index == index && (!found || shard->counts) ? shard : found;
  return found;
}

/* The length of "out/shard-" in "out/shard-12/"; `*number` is then 12, and else unknown. */
static int split_number(const char *folder, uint64_t *number) {
  size_t end = strlen(folder);
  while (end > 1 && folder[end - 1] == '/')
    end--;
  size_t start = end;
  while (start && isdigit((unsigned char)folder[start - 1]))
    start--;
  *number = start < end ? strtoull(folder + start, NULL, 10) : WC_UNKNOWN_SHARD;
  return (int)start;
}

/* Guesses which shard a folder without a report is for: by the number that ends its name, or else
 * by its order. */
static void guess_indices(wc_shards *shards) {
  wc_shard *const end = shards->items + shards->count;
  for (wc_shard *shard = shards->items; shard < end; shard++) {
    uint64_t number = 0;
    split_number(shard->folder, &number);
    if (shard->index == WC_UNKNOWN_SHARD && number < shards->expected && !shard_at(shards, number))
      shard->index = number;
  }
  uint64_t next = 0;
  for (wc_shard *shard = shards->items; shard < end; shard++) {
    if (shard->index != WC_UNKNOWN_SHARD || shard->foreign)
      continue;
    while (shard_at(shards, next))
      next++;
    shard->index = next < shards->expected ? next : WC_UNKNOWN_SHARD;
  }
}

/* The folder for a shard's rerun, named like that of the reference shard. */
static char *folder_for(const wc_shards *shards, uint64_t index) {
  const wc_shard *reference = shards->reference;
  uint64_t number = 0;
  const int stem = split_number(reference->folder, &number);
  if (number == reference->index)
    return wc_format("%.*s%" PRIu64, stem, reference->folder, index);
  return wc_format("%.*s-shard-%" PRIu64, stem, reference->folder, index);
}

static bool ran_here(const json_t *origin) {
  char *here = getcwd(NULL, 0);
  wc_text word = {0};
  wc_add_word(&word, here ? here : "");
  const bool same = wc_text_is(origin, "folder", word.data) || wc_text_is(origin, "folder", "");
  wc_text_free(&word);
  free(here);
  return same;
}

/* Null for reports of releases that did not keep their command. */
static json_t *rerun_command(const wc_shards *shards, uint64_t index, const char *folder) {
  const json_t *origin = json_object_get(shards->reference->report, "origin");
  if (!origin)
    return json_null();
  const bool here = ran_here(origin);
  char *path = here ? wc_path_argument(folder, "") : wc_absolute_path(folder);
  wc_text command = {0};
  if (!here)
    wc_text_printf(&command, "cd %s && ", wc_text_at(origin, "folder"));
  wc_text_printf(&command, "%s run --shard %" PRIu64 "/%" PRIu64 " --out",
                 wc_text_at(origin, "program"), index, shards->expected);
  wc_add_word(&command, path);
  wc_text_printf(&command, " %s", wc_text_at(origin, "arguments"));
  json_t *value = wc_json_text(command.data);
  wc_text_free(&command);
  free(path);
  return value;
}

/* Takes over `text`. Without a folder there is nothing to rerun. */
static void add_problem(json_t *problems, const wc_shards *shards, uint64_t index,
                        const char *folder, char *text) {
  json_array_append_new(
      problems, json_pack("{so so so}", "shard", folder ? wc_json_count(index) : json_null(),
                          "text", wc_json_text(text), "rerun",
                          folder ? rerun_command(shards, index, folder) : json_null()));
  free(text);
}

static void add_troubled(json_t *problems, const wc_shards *shards, const wc_shard *shard) {
  if (shard->index == WC_UNKNOWN_SHARD || shard_at(shards, shard->index) != shard)
    add_problem(problems, shards, 0, NULL, wc_format("%s %s", shard->folder, shard->trouble));
  else
    add_problem(problems, shards, shard->index, shard->folder,
                wc_format("shard %" PRIu64 "/%" PRIu64 " in %s %s", shard->index, shards->expected,
                          shard->folder, shard->trouble));
}

static void add_missing(json_t *problems, const wc_shards *shards) {
  for (uint64_t index = 0, named = 0; index < shards->expected; index++) {
    if (shard_at(shards, index))
      continue;
    if (named++ == MOST_MISSING) {
      add_problem(problems, shards, 0, NULL, wc_format("yet more shards are missing"));
      return;
    }
    char *folder = folder_for(shards, index);
    add_problem(problems, shards, index, folder,
                wc_format("shard %" PRIu64 "/%" PRIu64 " is missing", index, shards->expected));
    free(folder);
  }
}

void wc_set_shard_problems(json_t *report, wc_shards *shards) {
  json_t *problems = json_array();
  guess_indices(shards);
  for (const wc_shard *shard = shards->items; shard < shards->items + shards->count; shard++)
    if (shard->trouble)
      add_troubled(problems, shards, shard);
  add_missing(problems, shards);
  json_object_set_new(report, "shard_problems", problems);

  wc_text array = {0};
  WC_EACH (problem, problems)
    if (json_is_integer(json_object_get(problem, "shard")))
      wc_text_printf(&array, "%s%" PRIu64, array.length ? "," : "", wc_count_at(problem, "shard"));
  json_object_del(report, "slurm_array");
  if (array.length &&
      wc_flag_at(json_object_get(shards->reference->report, "origin"), "slurm_array"))
    json_object_set_new(report, "slurm_array", json_string(array.data));
  wc_text_free(&array);
}
