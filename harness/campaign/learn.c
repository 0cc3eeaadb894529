#include "campaign/learn.h"

#include "worker/pool.h"

#include <stdio.h>
#include <string.h>

typedef struct {
  wc_worker *worker;
  size_t entry;
  const wc_pair *pair;
  wc_options options;
} learner;

/* Sets each NAME=A,B of `text` to its value at that place, or else to its last. Returns whether any
 * has a later value. */
static bool set_probe(wc_case *c, const char *text, uint32_t place) {
  bool more = false;
  for (const char *word = text; *(word += strspn(word, " ")); word += strcspn(word, " ")) {
    const char *value = word + strcspn(word, "=") + 1;
    wc_setting setting;
    snprintf(setting.name, sizeof setting.name, "%.*s", (int)(value - 1 - word), word);
    for (uint32_t i = 0; i < place && value[strcspn(value, ", ")] == ','; i++)
      value += strcspn(value, ", ") + 1;
    snprintf(setting.text, sizeof setting.text, "%.*s", (int)strcspn(value, ", "), value);
    more |= value[strcspn(value, ", ")] == ',';
    wc_case_set(c, setting.name, setting.text);
  }
  return more;
}

/* The verdict of the first probe that is not skipped. Frees `c`. */
static wc_verdict probe(const learner *l, wc_case *c) {
  wc_verdict verdict = WC_SKIPPED;
  bool more = true;
  for (uint32_t place = 0; more && verdict == WC_SKIPPED; place++) {
    more = set_probe(c, l->pair->option_probe ? l->pair->option_probe : "", place);
    verdict = wc_worker_run(l->worker, l->entry, WC_MODE_SHRINK, 0, c)->outcome.verdict;
  }
  wc_case_free(c);
  return verdict;
}

static void set_label(wc_case *c, const char *name, uint32_t label) {
  char text[16];
  snprintf(text, sizeof text, "#%u", label);
  wc_case_set(c, name, text);
}

/* Reads the options from one probe's draws. False if one is no choice, or there are too many. */
static bool list_options(learner *l) {
  wc_options *options = &l->options;
  const wc_verdict verdict = probe(l, &(wc_case){0});
  if (verdict != WC_PASSED && verdict != WC_SKIPPED)
    return false;
  options->combinations = 1;
  for (const char *word = l->pair->options; *(word += strspn(word, " "));
       word += strcspn(word, " ")) {
    if (options->count == WC_MAX_OPTIONS)
      return false;
    char *name = options->names[options->count];
    snprintf(name, WC_NAME_SIZE, "%.*s", (int)strcspn(word, " "), word);
    const wc_draw *draw = wc_record_find(&l->worker->channels[0].shared_state->record, name);
    if (!draw || draw->kind != WC_DRAW_CHOICE ||
        (uint64_t)options->combinations * draw->label_count > WC_MAX_COMBINATIONS)
      return false;
    options->combinations *= options->labels[options->count++] = draw->label_count;
  }
  return true;
}

/* A probe that fails ends the learning. Its combination and the untried ones count as accepted, so
 * the campaign meets that failure itself. Returns how many were declined. */
static uint32_t try_combinations(learner *l) {
  wc_options *options = &l->options;
  uint32_t declined = 0;
  for (uint32_t combination = 0; combination < options->combinations; combination++) {
    wc_case c = {0};
    for (uint32_t i = 0; i < options->count; i++)
      set_label(&c, options->names[i], wc_option_label(options, combination, i));
    const wc_verdict verdict = probe(l, &c);
    if (verdict != WC_PASSED && verdict != WC_SKIPPED)
      break;
    declined += options->declined[combination] = verdict == WC_SKIPPED;
  }
  return declined;
}

void wc_learn_options(wc_plan *plan) {
  wc_worker worker = wc_worker_new(plan, plan->devices[0], 1, true);
  for (size_t i = 0; i < plan->entries.count && !wc_interrupted(); i++) {
    wc_entry *entry = &plan->entries.items[i];
    if (entry->skip_reason || !entry->pair->options)
      continue;
    learner l = {.worker = &worker, .entry = i, .pair = entry->pair};
    const uint32_t declined = list_options(&l) ? try_combinations(&l) : 0;
    if (declined > 0 && declined < l.options.combinations)
      entry->options = l.options;
    wc_worker_refresh(&worker);
  }
  wc_worker_free(&worker);
}
