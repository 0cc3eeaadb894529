#include "report/not_checked.h"

#include "base/mix.h"
#include "report/caveats.h"
#include "report/suppressed.h"
#include "report/tree.h"
#include "subject/load.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *trait, *untried;
} trait_words;

/* These are checked only for entries that declare the trait. */
static const trait_words promises[] = {{"inplace", "Calls in place"},
                                       {"graph", "Capture in a CUDA graph"},
                                       {"deterministic", "The same bits from a repeated call"},
                                       {"reentrant", "Calls from several threads at once"},
                                       {"any-scratch", "Scratch that is not aligned"},
                                       {"validates", "Invalid arguments"},
                                       {"survives-oom", "Allocations that fail"}};

static const trait_words limits[] = {{"min-n", "Smaller sizes"},
                                     {"max-n", "Larger sizes"},
                                     {"max-k", "A larger k"},
                                     {"align", "Pointers with less alignment"},
                                     {"no-nan", "NaNs"},
                                     {"no-inf", "Infinities"},
                                     {"no-subnormal", "Subnormal numbers"},
                                     {"unordered", "The order of the results"},
                                     {"values-only", "The indices of a top-k"},
                                     {"default-stream", "Streams other than the default"},
                                     {"clobbers-input", "That inputs stay unchanged"},
                                     {"reserved-key", "That key"},
                                     {"lossy-overflow", "A filter's answers after an overflow"},
                                     {"max-load", "That keys fit at a higher load"},
                                     {"no-reuse", "That erased keys make room"}};

/* Adds `result`'s entry to the item with this text, which is made if it is new. `result` is NULL
 * for an item about the whole run. Takes over `text`. */
static void add(json_t *not_checked, const char *topic, char *text, const json_t *result) {
  json_t *item = NULL;
  WC_EACH (known, not_checked)
    item = wc_text_is(known, "text", text) ? known : item;
  if (!item) {
    item = json_pack("{ss so s[]}", "topic", topic, "text", wc_json_text(text), "entries");
    json_array_append_new(not_checked, item);
  }
  if (result)
    json_array_append_new(json_object_get(item, "entries"),
                          json_string(wc_text_at(result, "entry")));
  free(text);
}

#define NOT_CHECKED(topic, result, ...) add(not_checked, topic, wc_format(__VA_ARGS__), result)

/* Reports of releases that had only the source front end name none. */
static void add_frontend(json_t *not_checked, const json_t *report, const json_t *result) {
  static const char *const unseen_by_source[] = {
      ("Any GPU architecture, and what nvcc refuses or makes of the source: the host's compiler "
       "built it. --frontend ptx uses nvcc."),
      "Host code's view of __CUDA_ARCH__, and host pointers and functions that reach a kernel.",
      "The device's arithmetic: fused multiply-add, approximate functions and the bits of a NaN.",
      "What the optimiser does to a racy access, such as a spin on a plain variable."};
  const json_t *owner = wc_text_is(report, "frontend", "mixed") ? result : NULL;
  if (wc_text_is(result, "frontend", "ptx")) {
    NOT_CHECKED("architecture", owner,
                "Machine code: the emulator ran the PTX of one architecture.");
    return;
  }
  for (size_t i = 0; i < WC_COUNT(unseen_by_source); i++)
    NOT_CHECKED("architecture", owner, "%s", unseen_by_source[i]);
  if (wc_text_is(result, "subject", WC_BUILTIN))
    NOT_CHECKED("architecture", owner,
                "The built-in kernels' shipped tile sizes, and their variants on CUB and cuRAND: "
                "small tiles were used. --frontend ptx runs the shipped ones.");
}

static void add_machine(json_t *not_checked, const json_t *report) {
  if (!wc_text_is(report, "backend", "gpu")) {
    NOT_CHECKED("backend", NULL, "A GPU. The emulator models only part of a GPU's memory model.");
    WC_EACH (result, json_object_get(report, "results"))
      add_frontend(not_checked, report, result);
    return;
  }
  NOT_CHECKED(
      "backend", NULL,
      "Races, missing fences and wrong masks that changed no result. The emulator looks for "
      "those.");
  if (!wc_flag_at(report, "sanitize"))
    NOT_CHECKED("backend", NULL,
                "What only compute-sanitizer sees; --sanitize adds a sample under it.");
  NOT_CHECKED("architecture", NULL, "Any GPU but this: %s.", wc_text_at(report, "device"));
}

static void add_scope(json_t *not_checked, const json_t *report) {
  const bool campaign = !wc_text_is(report, "command", "replay") &&
                        !wc_text_is(report, "command", "eval") &&
                        !wc_text_is(report, "command", "bench");
  const char *name = NULL;
  json_t *value = NULL;
  uint64_t largest = 0;
  WC_EACH (result, json_object_get(report, "results"))
    largest = wc_max(largest, wc_count_at(result, "largest_n"));
  const wc_number_text size = wc_count_format(largest);
  if (!campaign)
    NOT_CHECKED("scope", NULL,
                "Any case but those of this %s; `warpcheck run` makes a campaign of them.",
                wc_text_at(report, "command"));
  else if (largest)
    NOT_CHECKED("scope", NULL, "Sizes past %s%s.", size.text,
                largest >> 32 ? ""
                              : ", and so 32-bit indices that overflow; --tier huge passes 2^32");
  json_object_foreach(json_object_get(report, "settings"), name, value) {
    NOT_CHECKED("scope", NULL, "Any %s but %s.", name, wc_text_of(value));
  }
  if (*wc_text_at(report, "only"))
    NOT_CHECKED("scope", NULL, "Entries that do not match %s.", wc_text_at(report, "only"));
  if (wc_count_at(report, "shards") > 1)
    NOT_CHECKED("scope", NULL,
                "The cases of the other shards: this is shard %" PRIu64 " of %" PRIu64 ".",
                wc_count_at(report, "shard"), wc_count_at(report, "shards"));
  if (wc_flag_at(report, "interrupted"))
    NOT_CHECKED("scope", NULL, "The cases that were left when the run was interrupted.");
  if (!wc_flag_at(report, "strict"))
    NOT_CHECKED("scope", NULL, "Idioms that are harmless on today's GPUs; --strict reports them.");
}

static void add_entry(json_t *not_checked, const json_t *report, const json_t *result) {
  const uint64_t share = wc_count_at(report, "cases") / wc_max(wc_count_at(report, "shards"), 1);
  if (wc_text_is(result, "status", "fail"))
    NOT_CHECKED("entries", result, "Other faults: an entry stops at its first failure.");
  else if (!wc_text_is(result, "status", "pass"))
    NOT_CHECKED("entries", result, "Not run, or not to the end: %s", wc_text_at(result, "reason"));
  else if (wc_count_at(result, "cases") < share)
    NOT_CHECKED("entries", result,
                "Some of the cases asked for: time ran out, or they were skipped.");
  wc_strings caveats = {0};
  wc_tell_caveats(result, &caveats);
  for (size_t i = 0; i < caveats.count; i++)
    NOT_CHECKED("entries", result, "%c%s.", toupper((unsigned char)*caveats.items[i]),
                caveats.items[i] + 1);
  wc_strings_free(&caveats);
}

static bool is_trait(const json_t *word, const char *name) {
  const char *text = wc_text_of(word);
  return strcspn(text, "=") == strlen(name) && strncmp(text, name, strlen(name)) == 0;
}

static void add_limits(json_t *not_checked, const json_t *result) {
  WC_EACH (word, json_object_get(result, "traits"))
    for (const trait_words *limit = limits; limit < limits + WC_COUNT(limits); limit++)
      if (is_trait(word, limit->trait))
        NOT_CHECKED("traits", result, "%s, because of the trait %s.", limit->untried,
                    wc_text_of(word));
}

static void add_promises(json_t *not_checked, const json_t *result) {
  for (const trait_words *promise = promises; promise < promises + WC_COUNT(promises); promise++) {
    bool declared = false;
    WC_EACH (word, json_object_get(result, "traits"))
      declared |= is_trait(word, promise->trait);
    if (!declared)
      NOT_CHECKED("traits", result, "%s, for lack of the trait %s.", promise->untried,
                  promise->trait);
  }
}

static void add_program(json_t *not_checked, const json_t *report) {
  NOT_CHECKED("scope", NULL,
              "Any input but the program's own, and any schedule but those that ran; --schedules "
              "adds more.");
  NOT_CHECKED("scope", NULL, "Values: only the program itself compares them.");
  if (wc_flag_at(report, "interrupted"))
    NOT_CHECKED("scope", NULL, "What was left of the program when it was interrupted.");
  if (!wc_flag_at(report, "strict"))
    NOT_CHECKED("scope", NULL,
                "Leaks, and idioms that are harmless on today's GPUs; --strict reports them.");
}

static void add_suppressed(json_t *not_checked, const json_t *report) {
  wc_strings lines = {0};
  wc_tell_suppressions(report, &lines);
  for (size_t i = 0; i < lines.count; i++)
    NOT_CHECKED("suppressions", NULL, "%s.", lines.items[i]);
  wc_strings_free(&lines);
}

void wc_set_not_checked(json_t *report) {
  json_t *not_checked = json_array(), *results = json_object_get(report, "results");
  const bool is_program = wc_text_is(report, "command", "exec");
  if (json_array_size(results) == 0)
    NOT_CHECKED("entries", NULL, "Everything: no entry ran.");
  else {
    add_machine(not_checked, report);
    (is_program ? add_program : add_scope)(not_checked, report);
  }
  add_suppressed(not_checked, report);
  if (is_program) /* its results are findings, and have no cases or traits */
    results = NULL;
  WC_EACH (result, results)
    add_entry(not_checked, report, result);
  WC_EACH (result, results)
    if (wc_count_at(result, "skipped"))
      NOT_CHECKED("skips", result,
                  "Cases that the subject declined, or that were too slow; the table of entries "
                  "counts them.");
  WC_EACH (result, results)
    add_limits(not_checked, result);
  WC_EACH (result, results)
    add_promises(not_checked, result);
  json_object_set_new(report, "not_checked", not_checked);
}
