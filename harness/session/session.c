#include "session/steps.h"

#include "base/json.h"
#include "base/memory.h"
#include "subject/traits.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

wc_config wc_default_config(void) {
  static const wc_pair *const no_pairs[] = {NULL};
  return (wc_config){.pairs = no_pairs,
                     .device_count = 1,
                     .shards = 1,
                     .shrink_seconds = 10,
                     .warmups = 3,
                     .repetitions = 21,
                     .command = "run"};
}

void wc_session_send(const wc_session *session, wc_session_event event) {
  if (session->listener)
    session->listener(session->context, session, &event);
}

void wc_session_note(const wc_session *session, const char *format, ...) {
  char text[2 * sizeof(wc_error)];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  wc_session_send(session, (wc_session_event){.kind = WC_SESSION_NOTE, .text = text});
}

static void on_warning(void *context, const char *text) {
  wc_session *session = context;
  const size_t used = strlen(session->warnings);
  snprintf(session->warnings + used, sizeof session->warnings - used, "%s\n", text);
  wc_session_send(session, (wc_session_event){.kind = WC_SESSION_WARNING, .text = text});
}

static bool check_config(const wc_config *config, wc_error *error) {
  if (!config->pairs || !config->command)
    return wc_refuse(error, "the config lacks its pairs or its command; start from the default");
  if (config->shard >= config->shards)
    return wc_refuse(error, "the shard must be less than the number of shards");
  if (config->jobs > WC_MAX_JOBS / 2)
    return wc_refuse(error, "at most %d jobs can run at a time", WC_MAX_JOBS / 2);
  if (config->device_count < 1 || config->device_count > WC_MAX_DEVICES)
    return wc_refuse(error, "the config must name 1 to %d devices", WC_MAX_DEVICES);
  for (uint32_t i = 0; i < config->device_count; i++)
    if (config->devices[i] < 0)
      return wc_refuse(error, "there is no device %d", config->devices[i]);
  if (config->out && !config->out[0])
    return wc_refuse(error, "the path of the report's folder is empty");
  wc_traits traits = wc_default_traits();
  return !config->traits || wc_traits_add(&traits, config->traits, error);
}

static wc_plan plan_of(const wc_config *config) {
  wc_plan plan = {.tier = config->tier,
                  .seed = config->seed,
                  .cases = config->cases,
                  .shard = config->shard,
                  .shards = config->shards,
                  .seconds = config->seconds,
                  .timeout = config->timeout,
                  .shrink_seconds = config->shrink_seconds,
                  .jobs = config->jobs,
                  .device_count = config->device_count,
                  .jitter = config->jitter,
                  .strict = config->strict,
                  .warmups = config->warmups,
                  .repetitions = config->repetitions};
  memcpy(plan.devices, config->devices, sizeof plan.devices);
  return plan;
}

wc_session *wc_session_open(const wc_config *config, wc_listener *listener, void *context,
                            wc_error *error) {
  wc_strings nvcc_flags = {0};
  wc_suppressions suppressions = {0};
  if (!check_config(config, error) ||
      !wc_suppressions_load(&suppressions, &config->suppressions, error) ||
      (config->nvcc_flags && !wc_split_words(config->nvcc_flags, &nvcc_flags, error))) {
    wc_strings_free(&nvcc_flags);
    wc_suppressions_free(&suppressions);
    return NULL;
  }
  wc_session *session = wc_zalloc(1, sizeof *session);
  *session =
      (wc_session){.config = config,
                   .listener = listener,
                   .context = context,
                   .backend = config->backend,
                   .plan = plan_of(config),
                   .load = {.pairs = config->pairs,
                            .build = {.frontend = config->frontend, .nvcc_flags = nvcc_flags},
                            .only = config->only,
                            .traits = config->traits},
                   .suppressions = suppressions,
                   .device = "none"};
  session->plan.suppressions = &session->suppressions;
  wc_strings_add_all(&session->load.build.preprocessor, &config->preprocessor);
  wc_json_start();
  wc_set_warning_sink(on_warning, session);
  return session;
}

void wc_session_close(wc_session *session) {
  wc_set_warning_sink(NULL, NULL);
  for (size_t i = 0; session->results && i < session->plan.entries.count; i++) {
    wc_result_free(&session->results[i]);
    json_decref(session->result_trees[i]);
  }
  free(session->results);
  free(session->result_trees);
  json_decref(session->timings);
  json_decref(session->report);
  wc_case_free(&session->plan.settings);
  wc_entries_free(&session->plan.entries);
  wc_build_options *build = &session->load.build;
  wc_strings_free(&build->preprocessor);
  wc_strings_free(&build->nvcc_flags);
  wc_strings_free(&build->emu.compile_flags);
  wc_strings_free(&build->emu.link_flags);
  wc_suppressions_free(&session->suppressions);
  wc_text_free(&session->traits);
  wc_text_free(&session->calls);
  wc_strings_free(&session->saved_settings);
  wc_strings_free(&session->settings);
  wc_strings_free(&session->frontends);
  free(session);
}
