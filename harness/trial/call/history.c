#include "trial/call/history.h"

#include "base/scalar.h"
#include "trial/call/call.h"
#include "trial/call/invoke.h"
#include "trial/call/state.h"
#include "trial/draw/declare.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_LINE = 400, LISTED_VALUES = 8 };

bool wc_has_object(const wc_test *t) { return !t->in_chunk && t->call->alive; }

/* A pair does not tell of every call: not of the lookups that check an insert, say. The latest call
 * is described here in that case, before it is made, since it may be the one that fails. */
static void note_call(wc_test *t, size_t function) {
  const char *const *names = t->setup->entry->pair->functions;
  char *line = t->setup->shared_state->record.untold_call;
  const bool told = t->call->told;
  t->call->told = false;
  if (wc_failed(t))
    return;
  *line = '\0';
  if (told || !names || !wc_entry_function(t, function) || wc_is_timed(t))
    return;
  snprintf(line, WC_UNTOLD_CALL_BYTES, "%s", names[function] + (names[function][0] == '?'));
  const char *separator = " with";
  const wc_array *array = NULL;
  for (size_t i = 0; (array = wc_pending_array(t, i)); i++) {
    const size_t used = strlen(line);
    if (!array->input || !array->data)
      continue;
    snprintf(line + used, WC_UNTOLD_CALL_BYTES - used, "%s %s = %s", separator, array->name,
             wc_list(t, array->type, array->n, array->data));
    separator = ";";
  }
}

void wc_create(wc_test *t, const wc_call_spec *spec, size_t destroy) {
  if (wc_has_object(t) || !wc_entry_function(t, destroy))
    wc_end(t, WC_PAIR_ERROR, "a second object is created, or the entry has no such destroy");
  wc_refuse_call_in_chunk(t);
  t->call->destroy = destroy;
  t->call->object = NULL;
  note_call(t, spec->function);
  wc_call_once(t, spec, WC_CALL_CREATES);
}

bool wc_use(wc_test *t, const wc_call_spec *spec) {
  if (!wc_has_object(t))
    wc_end(t, WC_PAIR_ERROR, "an object is used, but there is none");
  wc_size_by_inputs(t);
  note_call(t, spec->function);
  const bool made = wc_call_once(t, spec, WC_CALL_USES);
  if (!made)
    wc_tell(t, "  (an allocation failed, and the call returned an error)");
  return made;
}

static wc_cuda_error launch_destroy(const wc_launch *launch, const void *args) {
  (void)args;
  return ((wc_cuda_error(*)(void *))launch->function)(*launch->object);
}

void wc_destroy(wc_test *t) {
  const wc_frame *frame = wc_latest_frame(t);
  if (!wc_has_object(t))
    wc_end(t, WC_PAIR_ERROR, "an object is destroyed, but there is none");
  t->call->alive = t->call->told = false;
  note_call(t, t->call->destroy);
  wc_shared_state_enter(t->setup->shared_state, WC_PHASE_SUBJECT);
  wc_device_check(t, t->slot->backend->wait(frame->stream), "waiting for the call");
  wc_release_graph(t);
  const wc_call_spec spec = {.launch = launch_destroy, .function = t->call->destroy};
  const wc_cuda_error left = t->call->left_error, error = wc_invoke(frame, &spec, 0);
  t->call->left_error = left;
  if (!wc_failed(t))
    wc_subject_check(t, error, "destroy");
  wc_shared_state_enter(t->setup->shared_state, WC_PHASE_PAIR);
}

void wc_tell(wc_test *t, const char *format, ...) {
  static const char cut[] = "...\n";
  if (t->in_chunk)
    wc_end(t, WC_PAIR_ERROR, "a history is told inside a chunk");
  char line[LONGEST_LINE], *call_log = t->setup->shared_state->record.call_log;
  va_list args;
  va_start(args, format);
  vsnprintf(line, sizeof line, format, args);
  va_end(args);
  if (line[0] != ' ') { /* an indented line is a remark on the call before it */
    t->call->told = true;
    t->setup->shared_state->record.untold_call[0] = '\0';
  }
  /* A full log keeps its first line and its later half. */
  if (strlen(call_log) + sizeof line + 1 > WC_CALL_LOG_BYTES) {
    char *second = strchr(call_log, '\n') + 1;
    const char *kept = strchr(call_log + WC_CALL_LOG_BYTES / 2, '\n') + 1;
    memmove(stpcpy(second, cut), kept, strlen(kept) + 1);
  }
  stpcpy(stpcpy(call_log + strlen(call_log), line), "\n");
}

const char *wc_list(wc_test *t, wc_type type, uint64_t n, const void *values) {
  char *list = wc_alloc(t, LISTED_VALUES + 2, sizeof(wc_number_text) + 2), *end = list;
  const uint64_t listed = n <= LISTED_VALUES ? n : LISTED_VALUES / 2;
  for (uint64_t i = 0; i < listed; i++) {
    const wc_number_text number = wc_scalar_format(type, wc_element(type, values, i));
    end = stpcpy(stpcpy(end, i ? ", " : ""), number.text);
  }
  if (listed < n)
    sprintf(end, ", ... (%" PRIu64 " in all)", n);
  return n ? list : "nothing";
}
