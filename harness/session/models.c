#include "session/models.h"

#include "model/c/calls.h"
#include "model/c/check_call.h"
#include "model/c/kernels.h"
#include "model/c/load.h"
#include "model/directives.h"
#include "model/finish.h"
#include "subject/nvcc_flags.h"
#include "subject/symbols.h"
#include "subject/user_pairs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_KERNELS = 12 };

wc_build_status wc_session_load_models(wc_session *session, const char *path, bool *is_pair,
                                       wc_error *error) {
  const wc_config *config = session->config;
  wc_strings settings = {0};
  wc_strings_add_all(&settings, &session->saved_settings);
  wc_strings_add_all(&settings, &config->settings);
  const wc_build_status status = wc_load_models(
      path, &session->load.build,
      &(wc_model_overrides){config->call, config->against, &settings, session->arrays_are_given},
      is_pair, error);
  wc_strings_free(&settings);
  return status;
}

static bool has_entry(const wc_model *model, const char *globs) {
  bool found = !globs || wc_matches_any(globs, model->name);
  for (const wc_suffix *type = model->types; globs && type->name; type++) {
    char *name = wc_format("%s_%s", model->name, type->name);
    found = (found && type != model->types) || wc_matches_any(globs, name);
    free(name);
  }
  return found;
}

bool wc_model_is_wanted(const wc_load_options *options, const wc_model *model) {
  return has_entry(model, options->only) && has_entry(model, options->needed);
}

/* The pair's model, if it is one in C of which the job wants an entry. */
static const wc_c_model *wanted_model(const wc_session *session, const wc_pair *pair) {
  const wc_c_model *own = wc_c_model_of(pair);
  return own && wc_model_is_wanted(&session->load, &own->model) ? own : NULL;
}

/* A size's numbers also set the draw of that name, which a pair may have and `bench` sweeps. */
static bool is_only_directive(const wc_session *session, const char *word) {
  const char *value = strchr(word, '=');
  const bool plain = value && strlen(value) <= WC_NAME_SIZE && !strpbrk(value, "+-*/%( ") &&
                     !value[1 + strspn(value + 1, "0123456789.,:^")];
  bool taken = false, sets_size = false;
  for (const wc_pair *const *pair = session->load.pairs; *pair; pair++) {
    const wc_model *model = wc_model_of(*pair);
    for (char **took = model ? wc_pair_file_of(*pair)->settings.items : NULL; took && *took; took++)
      taken |= strcmp(*took, word) == 0;
    sets_size |= model && wc_model_sets_size(model, word);
  }
  return taken && !(sets_size && plain);
}

bool wc_session_finish_models(wc_session *session, wc_error *error) {
  const wc_config *config = session->config;
  wc_strings_free(&session->settings);
  for (char **word = config->settings.items; word && *word; word++)
    if (!is_only_directive(session, *word))
      wc_strings_add(&session->settings, *word);
  size_t count = 0;
  for (const wc_pair *const *pair = session->load.pairs; *pair; pair++)
    count += wanted_model(session, *pair) != NULL;
  const char *option = config->call ? "--call" : "--against";
  if (count == 1 || !(config->call || config->against))
    return true;
  return count ? wc_refuse(error, "%s is for one model, and there are %zu; choose one with --only",
                           option, count)
               : wc_refuse(error, "%s needs a model: name its .c file as well", option);
}

static bool any_has_callee(const wc_c_model *own, const wc_strings *subjects) {
  bool found = false;
  for (size_t i = 0; !found && i < subjects->count; i++) {
    wc_text text = {0};
    wc_read_subject_text(subjects->items[i], &text);
    found = wc_subject_has_callee(own, &text);
    wc_text_free(&text);
  }
  return found;
}

bool wc_session_prepare_calls(wc_session *session, const wc_strings *subjects, size_t index,
                              wc_error *error) {
  wc_text text = {0};
  bool ok = true;
  wc_text_free(&session->calls);
  const bool is_source = index < subjects->count && wc_ends_with(subjects->items[index], ".cu");
  if (is_source)
    wc_read_subject_text(subjects->items[index], &text);
  for (const wc_pair *const *pair = session->load.pairs; is_source && ok && *pair; pair++) {
    const wc_c_model *own = wanted_model(session, *pair);
    if (own && (wc_subject_has_callee(own, &text) || !any_has_callee(own, subjects)) &&
        (ok = wc_check_call(own, &text, error)))
      wc_write_calls(own, &session->calls);
  }
  session->load.build.epilogue = session->calls.data;
  wc_text_free(&text);
  return ok;
}

char *wc_advice_for_bare_kernels(const char *path) {
  wc_text text = {0}, advice = {0};
  wc_strings kernels = {0}, entry_points = {0};
  wc_read_subject_text(path, &text);
  wc_list_kernels(&text, &kernels);
  if (kernels.count)
    wc_guess_names(path, &entry_points);
  if (kernels.count && entry_points.count == 0) {
    wc_text_printf(&advice, "it exports no entry point, and has no model; it has the kernel%s",
                   kernels.count > 1 ? "s" : "");
    for (size_t i = 0; i < kernels.count && i < SHOWN_KERNELS; i++)
      wc_text_printf(&advice, "%s %s", i ? "," : "", kernels.items[i]);
    if (kernels.count > SHOWN_KERNELS)
      wc_text_printf(&advice, " and %zu more", kernels.count - SHOWN_KERNELS);
    wc_text_printf(&advice, "; next: ");
    wc_text_add_quoted(&advice, program_invocation_name);
    wc_text_printf(&advice, " new model %s", path[0] == '-' ? "./" : "");
    wc_text_add_quoted(&advice, path);
    wc_text_printf(&advice, " %s", kernels.items[0]);
    if (wc_has_main(&text))
      wc_text_printf(&advice, ", or `exec` to run its main");
  }
  wc_strings_free(&entry_points);
  wc_strings_free(&kernels);
  wc_text_free(&text);
  return advice.data;
}
