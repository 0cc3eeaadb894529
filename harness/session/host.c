#include "session/host.h"

#include "base/memory.h"
#include "model/c/calls.h"
#include "model/c/check_call.h"
#include "model/c/kernels.h"
#include "model/c/load.h"
#include "model/finish.h"
#include "session/steps.h"
#include "subject/nvcc_flags.h"
#include "subject/traits.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const wc_host *host;

void wc_set_host(const wc_host *chosen) { host = chosen; }

static const wc_hosted_model *hosted_model_of(const wc_pair *pair) {
  const wc_model *model = wc_model_of(pair);
  return host && model && model->callbacks.compute == host->callbacks.compute ? model->context
                                                                              : NULL;
}

static bool finish(wc_hosted_model *own, const wc_model_overrides *overrides, wc_pair_file *file,
                   wc_error *error) {
  wc_model *model = &own->c.model;
  if (!wc_override_model(&own->c, overrides, &file->settings, error) ||
      !wc_c_model_finish(&own->c, error))
    return wc_refuse(error, "%s: %s", model->place, error->text);
  model->callbacks.compute = host->callbacks.compute;
  model->callbacks.extents = host->callbacks.extents;
  if (own->launch)
    model->callbacks.launch = own->launch;
  return true;
}

bool wc_host_load_models(wc_session *session, const char *path, wc_error *error) {
  const wc_config *config = session->config;
  if (!host)
    return wc_refuse(error,
                     "%s: a Python file is for `run`, `replay` and `list` of the warpcheck that "
                     "`pip install` gives",
                     path);
  if (config->sanitize || config->against)
    return wc_refuse(error, "%s: %s does not work with a Python file", path,
                     config->sanitize ? "--sanitize" : "--against");
  wc_host_request request = {.path = path, .options = &session->load};
  wc_pair_file file = {.source = (char *)path, .library = (char *)host->library};
  wc_strings settings = {0};
  wc_strings_add_all(&settings, &session->saved_settings);
  wc_strings_add_all(&settings, &config->settings);
  const wc_pair *pairs[WC_MAX_USER_PAIRS];
  bool ok = host->describe(&request, error);
  for (size_t i = 0; ok && i < request.count; i++) {
    ok = finish(request.models[i],
                &(wc_model_overrides){.call = config->call, .settings = &settings}, &file, error);
    pairs[i] = &request.models[i]->c.model.pair;
  }
  ok = ok && (request.count == 0 || wc_user_pairs_adopt(&file, pairs, request.count, error));
  wc_strings_free(&file.settings);
  wc_strings_free(&settings);
  return ok;
}

/* The names of the model's entries that the session wants. */
static void list_entries(const wc_session *session, const wc_model *model, wc_strings *names) {
  const wc_suffix *type = model->types;
  do {
    char *name =
        wc_format("%s%s%s", model->name, type->name ? "_" : "", type->name ? type->name : "");
    if (!session->load.only || wc_matches_any(session->load.only, name))
      wc_strings_add(names, name);
    free(name);
  } while (type->name && (++type)->name);
}

static bool add_function(wc_session *session, const wc_hosted_model *own, const char *name,
                         wc_error *error) {
  const wc_model *model = &own->c.model;
  char *symbol = wc_format("wck_%s_call%s", model->name, name + strlen(model->name));
  wc_entry entry;
  const bool ok =
      wc_entry_of_symbol((const wc_pair *[]){&model->pair, NULL}, symbol, &entry, error) &&
      wc_traits_add(&entry.traits, model->traits, error) &&
      (!session->load.traits || wc_traits_add(&entry.traits, session->load.traits, error));
  free(symbol);
  if (!ok)
    return false;
  entry.host_function = (wc_function)(void (*)(void))own->launch;
  entry.subject = wc_strdup(own->subject);
  entry.library = wc_strdup(host->library);
  if (session->plan.backend != WC_BACKEND_GPU && !host->calls_on_emulator)
    entry.skip_reason = wc_strdup("a callable runs only on a GPU; the emulator needs a .cu file");
  wc_entries_add(&session->plan.entries, &entry);
  return true;
}

/* The file is compiled for each model, with that model's flags and call. */
static bool add_file(wc_session *session, const wc_hosted_model *own, const wc_strings *names,
                     const char *path, wc_error *error) {
  wc_text text = {0}, calls = {0}, only = {0};
  wc_frontend_choice choice = {0};
  wc_load_options options = session->load;
  options.build.nvcc_flags = (wc_strings){0};
  for (size_t i = 0; i < names->count; i++)
    wc_text_printf(&only, "%s%s", i ? "|" : "", names->items[i]);
  wc_read_subject_text(path, &text);
  wc_write_calls(&own->c, &calls);
  options.only = only.data;
  options.build.epilogue = calls.data;
  bool ok = wc_split_words(own->nvcc_flags, &options.build.nvcc_flags, error);
  wc_strings_add_all(&options.build.nvcc_flags, &session->load.build.nvcc_flags);
  ok = ok && wc_check_call(&own->c, &text, error) &&
       wc_load_subject(path, &options, &session->plan.entries, &choice, error);
  wc_session_announce_frontend(session, path, &choice);
  wc_strings_free(&options.build.nvcc_flags);
  wc_text_free(&text);
  wc_text_free(&calls);
  wc_text_free(&only);
  return ok;
}

static bool add_model(wc_session *session, const wc_hosted_model *own, const wc_strings *subjects,
                      wc_error *error) {
  wc_strings names = {0};
  list_entries(session, &own->c.model, &names);
  bool ok = true;
  for (size_t i = 0; ok && own->launch && i < names.count; i++)
    ok = add_function(session, own, names.items[i], error);
  for (size_t i = 0; ok && !own->launch && (i == 0 || i < subjects->count); i++)
    ok = add_file(session, own, &names, subjects->count ? subjects->items[i] : own->subject, error);
  wc_strings_free(&names);
  return ok;
}

wc_exit wc_host_load_entries(wc_session *session, const wc_strings *subjects) {
  wc_exit code = WC_EXIT_PASS;
  wc_plan *plan = &session->plan;
  bool takes_files = false;
  for (const wc_pair *const *pair = session->load.pairs; *pair; pair++) {
    const wc_hosted_model *own = hosted_model_of(*pair);
    wc_error error;
    takes_files |= own && !own->launch;
    if (own && !add_model(session, own, subjects, &error)) {
      wc_warn("%s", error.text);
      code = WC_EXIT_USAGE;
    }
  }
  if (plan->backend == WC_BACKEND_GPU && !plan->jobs) /* threads would wait for the interpreter */
    plan->jobs = plan->device_count;
  if (!code && plan->entries.count == 0)
    return wc_warn("no check has such an entry; `warpcheck list FILE.py` shows the names"),
           WC_EXIT_NOT_PROVEN;
  if (subjects->count && !takes_files)
    return wc_warn("no check takes a .cu file, such as %s", subjects->items[0]), WC_EXIT_USAGE;
  return code;
}

void wc_host_explain(const wc_entry *entry, const wc_outcome *outcome, const char *case_file) {
  if (hosted_model_of(entry->pair))
    host->explain(entry, outcome, case_file);
}
