#include "trial/judge/misuse.h"

#include "base/mix.h"
#include "subject/user_pairs.h"

typedef struct {
  wc_test *test;
  size_t tmp_bytes;
  bool called, takes_scratch;
  bool passed[WC_MAX_BUFFERS];
} rehearsal;

static _Thread_local rehearsal *current;

/* It is called through the entry point's type, whatever that is. The platform's calling convention
 * allows that: the caller removes the arguments, and the first two pointers are in registers. */
static wc_cuda_error stand_in(const void *first, const void *second) {
  current->called = true;
  current->takes_scratch |= !first && second == &current->tmp_bytes;
  return WC_CUDA_SUCCESS;
}

void wc_note_passed(const wc_array *array) {
  rehearsal *r = current;
  if (!r)
    return;
  if (array && array->call == r->test->calls) {
    r->passed[array->buffer] = true;
    return;
  }
  current = NULL;
  wc_end(r->test, WC_PAIR_ERROR, "the launch function gives wc_device %s, which is no array of %s",
         array ? array->name : "NULL", "this call; declare each with wc_input or wc_output first");
}

/* A test that draws no size, as for a fixed shape, is as large as its longest array. */
static void measure(wc_test *t) {
  wc_shared_state *shared_state = t->setup->shared_state;
  for (size_t i = 0; i < t->frame->count; i++) {
    const wc_array *array = t->frame->arrays[i];
    shared_state->record.elements += array->n;
    if (!t->sized)
      shared_state->record.size = wc_max(shared_state->record.size, array->n);
    t->has_results |= array->n && (!array->input || array->sharing);
  }
}

void wc_dry_launch(wc_test *t, const wc_call_spec *spec) {
  t->setup->shared_state->record.elements = 0;
  if (!wc_pair_file_of(t->setup->entry->pair))
    return;
  measure(t);
  rehearsal r = {.test = t};
  void *object = t->history.object;
  const wc_launch launch = {.function = (wc_function)stand_in,
                            .tmp = spec->scratch ? &r : NULL,
                            .tmp_bytes = &r.tmp_bytes,
                            .stream = t->frame->stream,
                            .object = &object,
                            .frame = t->frame};
  current = &r;
  const wc_cuda_error result = spec->launch(&launch, spec->args);
  current = NULL;
  if (!r.called || result != WC_CUDA_SUCCESS)
    wc_end(t, WC_PAIR_ERROR, "the launch function must call l->function, and return its result");
  if (r.takes_scratch)
    wc_end(t, WC_PAIR_ERROR, "the launch function passes tmp, but the call lacks .scratch = true");
  for (size_t i = 0; i < t->frame->count; i++) {
    const wc_array *array = t->frame->arrays[i];
    if (array->n && !r.passed[i])
      wc_end(t, WC_PAIR_ERROR, "the launch function does not pass %s; use wc_device(l, ...)",
             array->name);
  }
}

void wc_check_judged(wc_test *t) {
  t->setup->shared_state->record.vacuous = t->has_results && !t->read_elements;
  if (t->has_results && !t->read_results && !wc_failed(t) &&
      t->setup->mode.purpose != WC_PURPOSE_TIME_CALL)
    wc_end(t, WC_PAIR_ERROR,
           "the test looks at no output, so it would pass any subject; compare "
           "one, or call wc_skip for a case that it cannot judge");
}
