/* Judging a long array piece by piece. Threads take chunks in order, so the one whose turn it is
 * has always been taken, and waiting for a turn cannot deadlock. */
#include "base/mix.h"
#include "trial/draw/draw.h"
#include "trial/frame/frame.h"
#include "trial/judge/state.h"

#include <pthread.h>

enum { CHUNK = 1 << 18 };

typedef struct wc_chunks {
  wc_test *test;
  uint64_t n, count;
  void (*judge)(wc_test *, uint64_t, uint64_t, void *);
  void *state;
  _Atomic uint64_t next;
  pthread_mutex_t lock; /* for what follows, and the test's outcome */
  pthread_cond_t turn_passed;
  uint64_t turn;
} wc_chunks;

typedef struct {
  wc_chunks *chunks;
  wc_slot *slot;
  pthread_t thread;
} helper;

static void check_is_chunk(wc_test *chunk) {
  if (!chunk->in_chunk)
    wc_end(chunk, WC_PAIR_ERROR, "a turn is taken outside a chunk");
}

void wc_turn_begin(wc_test *chunk) {
  check_is_chunk(chunk);
  wc_chunks *all = chunk->judge->chunks;
  pthread_mutex_lock(&all->lock);
  while (all->turn < chunk->judge->chunk)
    pthread_cond_wait(&all->turn_passed, &all->lock);
  pthread_mutex_unlock(&all->lock);
}

void wc_turn_end(wc_test *chunk) {
  check_is_chunk(chunk);
  wc_chunks *all = chunk->judge->chunks;
  pthread_mutex_lock(&all->lock);
  if (all->turn == chunk->judge->chunk) {
    all->turn++;
    pthread_cond_broadcast(&all->turn_passed);
  }
  pthread_mutex_unlock(&all->lock);
}

static void judge_chunk(wc_test *chunk) {
  const wc_chunks *all = chunk->judge->chunks;
  const uint64_t first = chunk->judge->chunk * CHUNK;
  wc_draw_open_chunk(chunk, all->test);
  wc_frames_open_chunk(chunk, all->test);
  all->judge(chunk, first, wc_min(CHUNK, all->n - first), all->state);
}

static void judge_chunks(wc_chunks *all, wc_slot *slot) {
  const wc_test *t = all->test;
  for (uint64_t index; (index = all->next++) < all->count;) {
    wc_outcome outcome = {.verdict = WC_PASSED};
    wc_judge_state state = {.chunks = all, .chunk = index};
    wc_test chunk = {.setup = t->setup,
                     .code = t->code,
                     .slot = slot,
                     .outcome = &outcome,
                     .subject_ran = t->subject_ran,
                     .in_chunk = true,
                     .judge = &state};
    if (!wc_run_guarded(&chunk, judge_chunk))
      all->next = all->count; /* later chunks would miss what this one adds to the pair's state */
    wc_turn_begin(&chunk);    /* a chunk that took no turn must still pass it on */
    wc_turn_end(&chunk);
    pthread_mutex_lock(&all->lock);
    wc_outcome_merge(t->outcome, &outcome);
    pthread_mutex_unlock(&all->lock);
    if (slot != t->slot) {
      wc_arena_reset(&slot->memory);
      t->setup->shared_state->since = wc_now();
    }
  }
}

static void *help(void *argument) {
  const helper *self = argument;
  const wc_backend *backend = self->slot->backend;
  if (!backend->join || backend->join() == WC_CUDA_SUCCESS) /* else the others do its share */
    judge_chunks(self->chunks, self->slot);
  return NULL;
}

void wc_in_chunks(wc_test *t, uint64_t n, void (*judge)(wc_test *, uint64_t, uint64_t, void *),
                  void *state) {
  wc_chunks all = {.test = t,
                   .n = n,
                   .count = (n + CHUNK - 1) / CHUNK,
                   .judge = judge,
                   .state = state,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .turn_passed = PTHREAD_COND_INITIALIZER};
  if (all.count <= 1)
    judge_chunks(&all, t->slot);
  else {
    helper helpers[WC_MAX_HELPERS];
    const size_t wanted = wc_min(wc_min(all.count / 24 + 1, t->setup->threads), WC_MAX_HELPERS);
    size_t opened = 0, started = 1;
    do {
      helpers[opened].chunks = &all;
      wc_device_check(t, wc_slot_helper(t->slot, opened, &helpers[opened].slot), "making a stream");
    } while (++opened < wanted);
    while (started < opened &&
           pthread_create(&helpers[started].thread, NULL, help, &helpers[started]) == 0)
      started++;
    judge_chunks(&all, helpers[0].slot);
    while (--started)
      pthread_join(helpers[started].thread, NULL);
  }
  if (!wc_verdicts[t->outcome->verdict].is_judgement || t->outcome->fatal)
    wc_end_now(t);
}
