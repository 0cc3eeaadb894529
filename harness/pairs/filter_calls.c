/* Calling a filter's entry points. */
#include "pairs/filter.h"

#include <inttypes.h>
#include <string.h>

typedef wc_cuda_error create_function(void **, size_t, unsigned, unsigned, wc_stream);
typedef wc_cuda_error batch_function(void *, const uint64_t *, size_t, uint8_t *, wc_stream);
typedef wc_cuda_error inspect_function(void *, uint64_t *, uint32_t *, size_t, wc_stream);

static const char *const result_names[] = {
    [WC_FILTER_INSERT] = "stored", [WC_FILTER_CONTAINS] = "found", [WC_FILTER_ERASE] = "erased"};

typedef struct {
  const wc_array *first, *second;
  uint64_t n;
} two_arrays;

static wc_cuda_error launch_create(const wc_launch *launch, const void *args) {
  const wc_filter *f = args;
  return ((create_function *)launch->function)(launch->object, f->buckets, f->slots, f->bits,
                                               launch->stream);
}

static wc_cuda_error launch_batch(const wc_launch *launch, const void *args) {
  const two_arrays *a = args;
  return ((batch_function *)launch->function)(*launch->object, wc_device(launch, a->first), a->n,
                                              wc_device(launch, a->second), launch->stream);
}

static wc_cuda_error launch_inspect(const wc_launch *launch, const void *args) {
  const two_arrays *a = args;
  return ((inspect_function *)launch->function)(*launch->object, wc_device(launch, a->first),
                                                wc_device(launch, a->second), a->n, launch->stream);
}

/* Calls `inspect`. The first array is the filter's shape, and the second its table. */
static two_arrays inspect(wc_test *t, uint64_t room) {
  two_arrays a = {.n = room};
  const wc_call_spec spec = {.launch = launch_inspect, .args = &a, .function = WC_FILTER_INSPECT};
  do {
    a.first = wc_output(t, "shape", WC_U64, 2);
    a.second = wc_output(t, "table", WC_U32, room);
  } while (!wc_use(t, &spec));
  return a;
}

void wc_filter_create(wc_filter *f) {
  wc_test *t = f->t;
  wc_tell(t, "create buckets=%" PRIu64 " slots=%u bits=%u", f->buckets, f->slots, f->bits);
  wc_create(t, &(wc_call_spec){.launch = launch_create, .args = f, .function = WC_FILTER_CREATE},
            WC_FILTER_DESTROY);
  f->uncertain = f->excused = false;
  f->exact = wc_entry_function(t, WC_FILTER_INSPECT) && !wc_is_timed(t);
  if (!f->exact)
    return;
  const void *shape = wc_after(t, inspect(t, 0).first, 0, 2);
  const uint64_t segments = wc_element(WC_U64, shape, 0).u64;
  const uint64_t buckets = wc_element(WC_U64, shape, 1).u64, most = 2 * f->buckets + 65536;
  if (segments > UINT32_MAX || buckets > UINT32_MAX || segments * buckets < f->buckets ||
      segments * buckets > most)
    wc_fail(t,
            "inspect reports %" PRIu64 " segments of %" PRIu64 " buckets; there must be %" PRIu64
            " to %" PRIu64 " buckets in all",
            segments, buckets, f->buckets, most);
  f->layout = (wck_ref_filter){.segments = (uint32_t)segments,
                               .buckets = (uint32_t)buckets,
                               .slots = f->slots,
                               .bits = f->bits};
}

typedef struct {
  const wc_array *from;
  uint8_t *to;
  _Atomic uint64_t ones;
  _Atomic uint8_t bits; /* the OR of all results */
} download;

static void download_table(wc_test *chunk, uint64_t first, uint64_t count, void *state) {
  const download *d = state;
  memcpy(d->to + first * sizeof(uint32_t), wc_after(chunk, d->from, first, count),
         count * sizeof(uint32_t));
}

static void download_results(wc_test *chunk, uint64_t first, uint64_t count, void *state) {
  download *d = state;
  const uint8_t *results = memcpy(d->to + first, wc_after(chunk, d->from, first, count), count);
  uint64_t ones = 0;
  uint8_t bits = 0;
  for (uint64_t i = 0; i < count; i++) {
    ones += results[i] == 1;
    bits |= results[i];
  }
  d->ones += ones;
  d->bits |= bits;
}

void wc_filter_read_table(wc_filter *f, uint32_t *table) {
  const two_arrays a = inspect(f->t, wck_ref_filter_slots(&f->layout));
  wc_expect(f->t, a.first, 0, 2, (const uint64_t[]){f->layout.segments, f->layout.buckets});
  download d = {.from = a.second};
  d.to = (uint8_t *)table;
  wc_in_chunks(f->t, a.n, download_table, &d);
}

const uint64_t *wc_filter_read_keys(wc_test *t, wc_filter_keys keys, uint64_t first, uint64_t n) {
  return keys.host ? keys.host + keys.first + first
                   : wc_before(t, keys.values, keys.first + first, n);
}

/* Declares an input of `passed` keys. Those after the first `n` repeat earlier ones. */
static wc_array *pass_keys(wc_test *t, wc_filter_keys keys, uint64_t first, uint64_t n,
                           uint64_t passed) {
  if (!keys.host && keys.whole && n == keys.n && n == passed)
    return wc_input_of(t, "keys", keys.values);
  const uint64_t *some = wc_filter_read_keys(t, keys, first, n);
  if (n == passed)
    return wc_input_from(t, "keys", WC_U64, n, some);
  uint64_t *padded = wc_alloc(t, passed, sizeof *padded);
  for (uint64_t i = 0; i < passed; i++)
    padded[i] = some[i % n];
  return wc_input_from(t, "keys", WC_U64, passed, padded);
}

static uint64_t read_results(wc_filter *f, wc_filter_function function, const wc_array *from,
                             uint64_t n, uint8_t *results) {
  download d = {.from = from, .to = results};
  wc_in_chunks(f->t, n, download_results, &d);
  for (uint64_t i = 0; d.bits > 1 && i < n; i++) {
    if (results[i] > 1 && !f->excused)
      wc_fail(f->t, "%s[%" PRIu64 "] is %u, which is neither 0 nor 1", result_names[function], i,
              results[i]);
    results[i] = results[i] == 1;
  }
  if (function == WC_FILTER_INSERT && d.ones < n)
    f->excused |= wc_entry_traits(f->t)->lossy_overflow;
  return d.ones;
}

wc_filter_answer wc_filter_call(wc_filter *f, wc_filter_function function, wc_filter_keys keys,
                                uint8_t *results, const char *timing) {
  wc_test *t = f->t;
  const wc_traits *traits = wc_entry_traits(t);
  const bool reads = function == WC_FILTER_CONTAINS;
  wc_filter_answer answer = {0};
  for (;;) {
    const uint64_t n = lesser(keys.n - answer.done, traits->max_n);
    if ((n < traits->min_n && (n == 0 || !reads)) || (n == 0 && keys.n > 0))
      return answer;
    two_arrays a = {.n = greater(n, traits->min_n)};
    a.first = pass_keys(t, keys, answer.done, n, a.n);
    a.second = wc_output(t, result_names[function], WC_U8, a.n);
    if (!wc_use(t, &(wc_call_spec){.launch = launch_batch,
                                   .args = &a,
                                   .function = function,
                                   .timing = timing,
                                   .operations = a.n})) {
      if (reads)
        continue;
      f->uncertain = true;
      return (wc_filter_answer){.denied = true};
    }
    if (results)
      answer.ones += read_results(f, function, a.second, n, results + answer.done);
    if ((answer.done += n) == keys.n)
      return answer;
  }
}

wc_filter_answer wc_filter_demand(wc_filter *f, wc_filter_function function, wc_filter_keys keys,
                                  uint8_t *results, bool expected, const char *why) {
  const wc_filter_answer answer = wc_filter_call(f, function, keys, results, NULL);
  const uint64_t wrong = expected ? answer.done - answer.ones : answer.ones;
  if (wrong == 0 || f->excused)
    return answer;
  const uint8_t *first = memchr(results, !expected, answer.done);
  wc_fail(f->t, "key %" PRIu64 " is %s%s, %s (%" PRIu64 " of %" PRIu64 " keys)",
          *wc_filter_read_keys(f->t, keys, (uint64_t)(first - results), 1), expected ? "not " : "",
          result_names[function], why, wrong, answer.done);
}

void wc_filter_fail_answer(wc_test *t, uint64_t key, bool found) {
  wc_fail(t, "key %" PRIu64 " is %s, though %s stored key has its fingerprint and buckets", key,
          found ? "found" : "not found", found ? "no" : "a");
}
