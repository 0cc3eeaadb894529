#include "trial/call/dry_launch.h"

#include "trial/call/state.h"
#include "trial/draw/declare.h"
#include "trial/frame/frame.h"

typedef struct {
  wc_test *test;
  size_t tmp_bytes;
  bool called, takes_scratch;
  bool passed[WC_MAX_BUFFERS];
} dry_run;

/* NULL outside a dry launch. */
static _Thread_local dry_run *current;

/* It is called through the entry point's type, whatever that is. The platform's calling convention
 * allows that: the caller removes the arguments, and the first two pointers are in registers. */
static wc_cuda_error stand_in(const void *first, const void *second) {
  current->called = true;
  current->takes_scratch |= !first && second == &current->tmp_bytes;
  return WC_CUDA_SUCCESS;
}

static void note_passed(const wc_array *array) {
  dry_run *r = current;
  if (!r)
    return;
  if (array && array->call == wc_call_count(r->test)) {
    r->passed[array->buffer] = true;
    return;
  }
  current = NULL;
  wc_end(r->test, WC_PAIR_ERROR, "the launch function gives wc_device %s, which is no array of %s",
         array ? array->name : "NULL", "this call; declare each with wc_input or wc_output first");
}

void *wc_device(const wc_launch *launch, const wc_array *array) {
  note_passed(array);
  return launch->frame->buffers[array->buffer].buffer.pointer;
}

void wc_dry_launch(wc_test *t, const wc_call_spec *spec) {
  const wc_frame *frame = wc_latest_frame(t);
  dry_run r = {.test = t};
  void *object = t->call->object;
  const wc_launch launch = {.function = (wc_function)stand_in,
                            .tmp = spec->scratch ? &r : NULL,
                            .tmp_bytes = &r.tmp_bytes,
                            .stream = frame->stream,
                            .object = &object,
                            .frame = frame};
  current = &r;
  const wc_cuda_error result = spec->launch(&launch, spec->args);
  current = NULL;
  if (!r.called || result != WC_CUDA_SUCCESS)
    wc_end(t, WC_PAIR_ERROR, "the launch function must call l->function, and return its result");
  if (r.takes_scratch)
    wc_end(t, WC_PAIR_ERROR, "the launch function passes tmp, but the call lacks .scratch = true");
  for (size_t i = 0; i < frame->count; i++) {
    const wc_array *array = frame->arrays[i];
    if (array->n && !r.passed[i])
      wc_end(t, WC_PAIR_ERROR, "the launch function does not pass %s; use wc_device(l, ...)",
             array->name);
  }
}
