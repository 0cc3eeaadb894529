#include "tools/mutate/mutate.h"

#include "base/memory.h"
#include "model/finish.h"
#include "session/steps.h"
#include "subject/build_pair.h"
#include "tools/mutate/score.h"
#include "trial/draw/sizes.h"

#include <stdlib.h>
#include <string.h>

#define LEDGER_FILE "mutation.json"

static bool check_usage(const wc_session *session, const wc_mutation_options *options,
                        wc_mutation_context *mutation, wc_error *error) {
  if (session->backend == WC_USE_GPU || session->plan.tier == WC_TIER_HUGE)
    return wc_refuse(error, "mutate runs on the emulator only");
  if (options->resume && !(session->config->out && options->seed_is_given))
    return wc_refuse(error, "--resume needs the --out and the --seed of the earlier run");
  for (size_t i = 0; i < session->config->paths.count; i++) {
    const char *path = session->config->paths.items[i], *dot = strrchr(path, '.');
    if (wc_is_pair_source(path))
      continue;
    if (!dot || strcmp(dot, ".cu") != 0)
      return wc_refuse(error, "%s: mutate needs the source, a .cu file", path);
    for (size_t s = 0; s < mutation->subject_count; s++)
      if (strcmp(mutation->subjects[s].path, path) == 0)
        return wc_refuse(error, "%s is named twice", path);
    if (mutation->subject_count == WC_MAX_MUTATED_SUBJECTS)
      return wc_refuse(error, "mutate takes at most %d subjects", WC_MAX_MUTATED_SUBJECTS);
    mutation->subjects[mutation->subject_count++].path = path;
  }
  return mutation->subject_count || wc_refuse(error, "mutate needs a .cu file");
}

static bool needs_ptx(const char *path, const wc_build_options *build, bool may_compile) {
  wc_error ignored; /* the steps that follow meet the same error */
  if (!may_compile) {
    wc_text text = {0};
    const wc_build_status status = wc_preprocess(path, build, &text, &ignored);
    wc_text_free(&text);
    return status == WC_BUILD_NOT_RUN && wc_ptx_compiler(&ignored);
  }
  wc_frontend_choice choice;
  char *library = NULL;
  wc_choose_and_build(path, build, "", &choice, &library, &ignored);
  free(library);
  return choice.frontend == WC_FRONTEND_PTX;
}

/* All subjects get one front end, since a mutant of a header is tried in each that includes it. */
static void choose_frontend(wc_build_options *build, const wc_mutation_context *mutation,
                            bool may_compile) {
  for (size_t s = 0; build->frontend == WC_FRONTEND_AUTO && s < mutation->subject_count; s++)
    if (needs_ptx(mutation->subjects[s].path, build, may_compile))
      build->frontend = WC_FRONTEND_PTX;
  if (build->frontend == WC_FRONTEND_AUTO)
    build->frontend = WC_FRONTEND_SOURCE;
}

static wc_exit read_sources(wc_mutation_context *mutation) {
  for (size_t s = 0; s < mutation->subject_count; s++) {
    wc_error error;
    const wc_build_status status =
        wc_sources_add(&mutation->sources, s, mutation->subjects[s].path, mutation->build, &error);
    if (status != WC_BUILD_OK)
      return wc_warn("%s", error.text),
             status == WC_BUILD_FAILED ? WC_EXIT_USAGE : WC_EXIT_NOT_PROVEN;
  }
  return WC_EXIT_PASS;
}

static void list(const wc_mutant_ledger *ledger, const wc_mutation_options *options) {
  for (const wc_mutant_record *item = ledger->items; item < ledger->items + ledger->mutants.count;
       item++)
    if (wc_mutant_matches(item->mutant, options->keys))
      wc_print_mutant(item->reason ? "EQUIVALENT" : "MUTANT", item, &ledger->mutation->sources);
}

/* A subject's entries stand together in the plan. */
static wc_exit load_entries(wc_session *session, wc_mutation_context *mutation) {
  const wc_exit code = wc_session_load(session, &session->config->paths);
  const wc_entries *entries = &session->plan.entries;
  for (size_t i = 0; !code && mutation->subject_count > 1 && i < entries->count; i++)
    if (wc_model_of(entries->items[i].pair)) /* the builds have one subject's calls */
      return wc_warn("with a model, mutate takes one subject at a time"), WC_EXIT_USAGE;
  for (size_t i = 0; !code && i < entries->count; i++) {
    const wc_entry *entry = &entries->items[i];
    if (entry->skip_reason)
      return wc_warn("%s cannot run: %s", entry->subject, entry->skip_reason), WC_EXIT_NOT_PROVEN;
    for (wc_subject_span *span = mutation->subjects;
         span < mutation->subjects + mutation->subject_count; span++)
      if (strcmp(span->path, entry->subject) == 0 && span->entry_count++ == 0)
        span->first_entry = i;
  }
  mutation->original_times = wc_zalloc(entries->count, sizeof(wc_round_times));
  return code;
}

static wc_exit run(wc_session *session, const wc_mutation_options *options,
                   wc_mutation_context *mutation, wc_mutant_ledger *ledger) {
  session->backend = WC_USE_EMU;
  wc_exit code = wc_session_prepare_out(session);
  code = code ? code : wc_session_choose_backend(session);
  code = code ? code : load_entries(session, mutation);
  if (code)
    return code;
  if (session->plan.cases == 0)
    session->plan.cases = wc_default_cases(&session->plan);
  char *saved = session->config->out ? wc_format("%s/" LEDGER_FILE, session->config->out) : NULL;
  wc_error error;
  if (options->resume && !wc_mutant_ledger_resume(ledger, saved, &error)) {
    wc_warn("%s", error.text);
    code = WC_EXIT_USAGE;
  } else {
    wc_session_announce_backend(session);
    code = wc_mutation_run(ledger, options, saved);
  }
  free(saved);
  return code;
}

wc_exit wc_mutate(wc_session *session, const wc_mutation_options *options) {
  wc_mutation_context mutation = {.plan = &session->plan, .build = &session->load.build};
  wc_mutant_ledger ledger = {0};
  wc_error error;
  if (!check_usage(session, options, &mutation, &error))
    return wc_warn("%s (see `warpcheck mutate --help`)", error.text), WC_EXIT_USAGE;
  session->load.build.backend = WC_BACKEND_EMU;
  choose_frontend(&session->load.build, &mutation, !options->list);
  wc_exit code = read_sources(&mutation);
  if (!code && (!wc_mutant_ledger_open(&ledger, &mutation, &error) ||
                (options->equivalents &&
                 !wc_mutant_ledger_read_equivalents(&ledger, options->equivalents, &error)))) {
    wc_warn("%s", error.text);
    code = WC_EXIT_USAGE;
  }
  if (!code && options->list)
    list(&ledger, options);
  else if (!code)
    code = run(session, options, &mutation, &ledger);
  wc_mutant_ledger_free(&ledger);
  wc_sources_free(&mutation.sources);
  free(mutation.original_times);
  return code;
}
