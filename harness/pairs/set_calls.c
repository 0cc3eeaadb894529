#include "pairs/set.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
  uint64_t capacity, n;
  wc_array *sample;
} create_args;

static wc_cuda_error launch_create(const wc_launch *l, const void *args) {
  typedef wc_cuda_error create(void **, size_t, const uint64_t *, size_t, wc_stream);
  const create_args *a = args;
  return ((create *)l->function)(l->object, a->capacity, wc_device(l, a->sample), a->n, l->stream);
}

wc_set wc_set_create(wc_test *t, uint64_t capacity, const uint64_t *sample, uint64_t sample_n) {
  wc_tell(t, "create with capacity %" PRIu64 " and a sample of %s", capacity,
          wc_list(t, WC_U64, sample_n, sample));
  const create_args args = {capacity, sample_n,
                            wc_input_from(t, "sample", WC_U64, sample_n, sample)};
  wc_create(t, &(wc_call_spec){.launch = launch_create, .args = &args, .function = WC_SET_CREATE},
            WC_SET_DESTROY);
  return (wc_set){.t = t, .capacity = capacity, .model.keys = wc_alloc(t, 1, sizeof(uint64_t))};
}

typedef struct {
  uint64_t first, last, room;
  wc_array *out, *count;
} range_args;

static wc_cuda_error launch_range(const wc_launch *l, const void *args) {
  typedef wc_cuda_error range(void *, uint64_t, uint64_t, uint64_t *, size_t, uint64_t *,
                              wc_stream);
  const range_args *a = args;
  return ((range *)l->function)(*l->object, a->first, a->last, wc_device(l, a->out), a->room,
                                wc_device(l, a->count), l->stream);
}

static bool call_range(wc_test *t, size_t function, range_args *args, const char *timing) {
  args->out = wc_output(t, "out", WC_U64, args->room);
  args->count = wc_output(t, "count", WC_U64, 1);
  return wc_use(t, &(wc_call_spec){.launch = launch_range,
                                   .args = args,
                                   .function = function,
                                   .timing = timing,
                                   .operations = args->room});
}

void wc_set_call_range(wc_test *t, size_t function, const wck_ref_set *model, uint64_t first,
                       uint64_t last, uint64_t room, const char *timing) {
  range_args args = {.first = first, .last = last, .room = room};
  if (!call_range(t, function, &args, timing) || wc_is_timed(t))
    return;
  size_t start = 0;
  const uint64_t count = wck_ref_set_range(model, first, last, &start);
  const uint64_t written = count < room ? count : room;
  wc_expect(t, args.count, 0, 1, &count);
  wc_expect(t, args.out, 0, written, model->keys + start);
  wc_expect_unchanged(t, args.out, written, room - written);
}

void wc_set_range(wc_set *set, uint64_t first, uint64_t last, uint64_t room, const char *timing) {
  wc_set_call_range(set->t, WC_SET_RANGE, &set->model, first, last, room, timing);
}

uint64_t wc_set_last_key(const wc_test *t) {
  uint64_t key = UINT64_MAX;
  while (wc_usable_key(t, key) != key)
    key--;
  return key;
}

static void check_contents(wc_set *set) {
  wc_test *t = set->t;
  wc_set_range(set, wc_usable_key(t, 0), wc_set_last_key(t), set->model.count, NULL);
  if (wc_failed(t))
    wc_tell(t, "range over all keys, which should be %s",
            wc_list(t, WC_U64, set->model.count, set->model.keys));
  else if (wc_entry_function(t, WC_SET_LEVEL))
    wc_set_check_levels(set);
}

/* Any part of a batch that returned an error may have been done. */
static void recover(wc_set *set, const wc_set_batch *batch) {
  wc_test *t = set->t;
  range_args args = {wc_usable_key(t, 0), wc_set_last_key(t), set->model.count + batch->n, 0, 0};
  call_range(t, WC_SET_RANGE, &args, NULL);
  const uint64_t count = *(const uint64_t *)wc_after(t, args.count, 0, 1);
  if (count > args.room)
    wc_fail(t, "after the error the set holds %" PRIu64 " keys, more than it was given", count);
  wck_ref_set listed = {wc_alloc(t, count, sizeof(uint64_t)), count, count};
  const uint64_t *out = wc_after(t, args.out, 0, count);
  for (uint64_t i = 0; i < count; i++)
    listed.keys[i] = out[i];
  wc_set_judge_failed(set, batch, &listed);
  wc_expect_unchanged(t, args.out, count, args.room - count);
}

typedef struct {
  uint64_t n;
  wc_array *ops, *keys, *results;
} apply_args;

static wc_cuda_error launch_apply(const wc_launch *l, const void *args) {
  typedef wc_cuda_error apply(void *, const uint8_t *, const uint64_t *, size_t, uint8_t *,
                              wc_stream);
  const apply_args *a = args;
  return ((apply *)l->function)(*l->object, wc_device(l, a->ops), wc_device(l, a->keys), a->n,
                                wc_device(l, a->results), l->stream);
}

static void log_batch(wc_test *t, const wc_set_batch *batch) {
  static const char *const names[] = {"contains", "insert", "erase"};
  enum { LISTED = 8, LONGEST = 32 };
  char text[(LISTED + 1) * LONGEST] = " nothing", *end = text;
  const uint64_t listed = batch->n <= LISTED ? batch->n : LISTED / 2;
  for (uint64_t i = 0; i < listed; i++)
    end += sprintf(end, "%s %s %" PRIu64, i ? "," : "", names[batch->ops[i]], batch->keys[i]);
  if (listed < batch->n)
    sprintf(end, ", ... (%" PRIu64 " in all)", batch->n);
  wc_tell(t, "apply%s", text);
}

uint64_t wc_set_apply(wc_set *set, const wc_set_batch *batch, const char *timing) {
  wc_test *t = set->t;
  log_batch(t, batch);
  apply_args args = {.n = batch->n};
  args.ops = wc_input_from(t, "ops", WC_U8, batch->n, batch->ops);
  args.keys = wc_input_from(t, "keys", WC_U64, batch->n, batch->keys);
  args.results = wc_output(t, "results", WC_U8, batch->n);
  const bool made = wc_use(t, &(wc_call_spec){.launch = launch_apply,
                                              .args = &args,
                                              .function = WC_SET_APPLY,
                                              .timing = timing,
                                              .operations = batch->n});
  if (wc_is_timed(t))
    return 0;
  uint64_t full = 0;
  if (made) {
    const uint8_t *results = wc_after(t, args.results, 0, batch->n);
    if (batch->n)
      wc_tell(t, "  gives %s", wc_list(t, WC_U8, batch->n, results));
    full = wc_set_judge(set, batch, results);
  } else
    recover(set, batch);
  check_contents(set);
  return full;
}
