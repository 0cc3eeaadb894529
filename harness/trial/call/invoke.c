#include "trial/call/invoke.h"

#include "trial/call/state.h"

#include <pthread.h>
#include <sched.h>

/* A device-wide wait on any thread breaks a capture, and a correct subject may make one. So a
 * capture keeps every other call out. */
static pthread_rwlock_t calls_lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

/* A subject may handle these and go on. Any other error that it leaves unread, such as that of a
 * launch, would be blamed on its caller's next kernel. */
static bool may_stay_pending(wc_cuda_error error) {
  enum { NOT_READY = 600, PEER_ACCESS_ALREADY_ENABLED = 704, HOST_MEMORY_ALREADY_REGISTERED = 712 };
  return !error || error == WC_CUDA_OUT_OF_MEMORY || error == NOT_READY ||
         error == PEER_ACCESS_ALREADY_ENABLED || error == HOST_MEMORY_ALREADY_REGISTERED;
}

void wc_subject_check(wc_test *t, wc_cuda_error error, const char *what) {
  if (!error && may_stay_pending(t->call->left_error))
    return;
  /* A sticky error, perhaps caused by another slot, is returned by every call. Waiting finds it. */
  wc_device_check(t, t->slot->backend->wait(wc_latest_frame(t)->stream), "waiting for the call");
  if (!error && wc_is_suppressed(t->setup->plan, t->setup->entry, WC_FAULT_CUDA_ERROR))
    return;
  if (!error)
    wc_fault(t, WC_FAULT_CUDA_ERROR, "%s returned success, but left %s unread", what,
             t->slot->backend->error_name(t->call->left_error));
  wc_end_for_error(t, error, what);
}

static wc_cuda_error enter(const wc_frame *frame, const wc_call_spec *spec, void *tmp,
                           size_t *bytes) {
  const wc_loaded_entry *code = frame->test->code;
  wc_launch launch = {.function = code->functions[spec->function],
                      .tmp = tmp,
                      .stream = frame->stream,
                      .object = &frame->test->call->object,
                      .frame = frame};
  launch.tmp_bytes = bytes;
  const wc_cuda_error error = spec->launch(&launch, spec->args);
  const wc_cuda_error left = frame->slot->backend->last_error(code->module);
  if (frame == wc_latest_frame(frame->test))
    frame->test->call->left_error = left;
  return error;
}

static wc_cuda_error enter_shared(const wc_frame *frame, const wc_call_spec *spec, void *tmp,
                                  size_t *bytes) {
  pthread_rwlock_rdlock(&calls_lock);
  const wc_cuda_error error = enter(frame, spec, tmp, bytes);
  pthread_rwlock_unlock(&calls_lock);
  return error;
}

static void *scratch_of(const wc_frame *frame, const wc_call_spec *spec) {
  return spec->scratch ? frame->buffers[frame->scratch.buffer].buffer.pointer : NULL;
}

/* A query that stores nothing leaves this behind. */
#define UNSET_SIZE ((size_t)0xA5A5A5A5A5A5A5A5U)

wc_cuda_error wc_invoke_query(const wc_frame *frame, const wc_call_spec *spec, size_t *bytes) {
  *bytes = UNSET_SIZE;
  return enter_shared(frame, spec, NULL, bytes);
}

wc_cuda_error wc_invoke(const wc_frame *frame, const wc_call_spec *spec, size_t scratch_bytes) {
  return enter_shared(frame, spec, scratch_of(frame, spec), &scratch_bytes);
}

wc_cuda_error wc_give_scratch(wc_frame *frame, const wc_call_spec *spec,
                              const wc_context *context) {
  size_t bytes = 0;
  const wc_cuda_error error = spec->scratch ? wc_invoke_query(frame, spec, &bytes) : 0;
  if (error || !spec->scratch)
    return error;
  if (bytes == UNSET_SIZE)
    wc_fault(frame->test, WC_FAULT_WRONG_RESULT, "the scratch query did not store *tmp_bytes");
  if (bytes >> 48)
    wc_fault(frame->test, WC_FAULT_SIZE_OVERFLOW, "the scratch query asks for %zu bytes", bytes);
  wc_frame_add_scratch(frame, bytes, context->scratch_placement, context->scratch_poison);
  return WC_CUDA_SUCCESS;
}

void wc_capture(wc_test *t, const wc_call_spec *spec) {
  const wc_backend *backend = t->slot->backend;
  const wc_frame *frame = wc_latest_frame(t);
  size_t bytes = frame->scratch.n;
  wc_cuda_error called = WC_CUDA_SUCCESS, ended = WC_CUDA_SUCCESS;
  pthread_rwlock_wrlock(&calls_lock);
  const wc_cuda_error begun = backend->capture_begin(frame->stream);
  if (!begun) {
    called = enter(frame, spec, scratch_of(frame, spec), &bytes);
    ended = backend->capture_end(frame->stream, &t->call->graph);
  }
  pthread_rwlock_unlock(&calls_lock);
  wc_device_check(t, begun, "starting a capture");
  wc_subject_check(t, called, "the call, while it was captured,");
  wc_subject_check(t, ended, "the capture of the call");
}

void wc_release_graph(wc_test *t) {
  wc_graph *graph = t->call->graph;
  t->call->graph = NULL;
  if (graph)
    wc_device_check(t, t->slot->backend->graph_destroy(graph), "destroying a graph");
}

wc_cuda_error wc_issue(wc_test *t, const wc_call_spec *spec) {
  const wc_frame *frame = wc_latest_frame(t);
  return t->call->graph ? t->slot->backend->graph_launch(t->call->graph, frame->stream)
                        : wc_invoke(frame, spec, frame->scratch.n);
}

typedef struct {
  wc_test *t;
  const wc_call_spec *spec;
} timed_call;

static wc_cuda_error call_once(void *argument) {
  const timed_call *call = argument;
  return wc_issue(call->t, call->spec);
}

wc_cuda_error wc_time_issue(wc_test *t, const wc_call_spec *spec, double *seconds) {
  return t->slot->backend->time(wc_latest_frame(t)->stream, call_once, &(timed_call){t, spec},
                                seconds);
}

typedef struct {
  const wc_frame *frame;
  const wc_call_spec *spec;
  _Atomic uint32_t *absent;
  wc_cuda_error result;
  pthread_t thread;
  bool threaded;
} companion;

/* Spins, since waking a sleeping thread takes longer than a small call does. */
static void meet(_Atomic uint32_t *absent) {
  for ((*absent)--; *absent;)
    sched_yield();
}

static void *accompany(void *argument) {
  companion *self = argument;
  const wc_backend *backend = self->frame->slot->backend;
  self->result = backend->join();
  backend->last_error(self->frame->test->code->module); /* a thread's first call is slow */
  meet(self->absent);
  if (!self->result)
    self->result = wc_invoke(self->frame, self->spec, self->frame->scratch.n);
  return NULL;
}

wc_cuda_error wc_issue_beside(wc_test *t, const wc_call_spec *spec, wc_frame *const *others,
                              uint32_t count) {
  const wc_frame *frame = wc_latest_frame(t);
  companion companions[WC_MAX_CONCURRENT];
  _Atomic uint32_t absent = count + 1;
  for (uint32_t i = 0; i < count; i++) {
    companion *one = &companions[i];
    *one = (companion){.frame = others[i], .spec = spec, .absent = &absent};
    one->threaded = wc_on_gpu(t) && pthread_create(&one->thread, NULL, accompany, one) == 0;
    if (!one->threaded) { /* the emulator has one thread, and interleaves the queued work */
      one->result = wc_invoke(one->frame, spec, one->frame->scratch.n);
      absent--;
    }
  }
  /* A small call would be over before the next is queued. So each stream is stalled first, and the
   * stalls end in quick succession. The judged call starts first, and the others overlap it. */
  wc_cuda_error stalled = WC_CUDA_SUCCESS;
  while (absent > 1)
    sched_yield();
  if (count && wc_on_gpu(t)) {
    stalled = t->slot->backend->wait(frame->stream);
    for (uint32_t i = 0; !stalled && i <= count; i++)
      stalled = t->slot->backend->stall(i ? others[i - 1]->stream : frame->stream);
  }
  meet(&absent);
  const wc_cuda_error result = wc_issue(t, spec);
  for (uint32_t i = 0; i < count; i++)
    if (companions[i].threaded)
      pthread_join(companions[i].thread, NULL);
  wc_device_check(t, stalled, "stalling a stream");
  for (uint32_t i = 0; i < count; i++)
    wc_subject_check(t, companions[i].result, "a concurrent call");
  return result;
}
