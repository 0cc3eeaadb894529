/* A sorted array that is built once and then searched: the baseline for the set in `bench`. */
#include "pairs/pairs.h"
#include "pairs/set.h"

enum { CREATE, BUILD, CONTAINS, DESTROY, RANGE };

typedef struct {
  uint64_t n;
  wc_array *keys, *found;
} call_args;

static wc_cuda_error launch_create(const wc_launch *l, const void *args) {
  typedef wc_cuda_error create(void **, size_t, wc_stream);
  return ((create *)l->function)(l->object, ((const call_args *)args)->n, l->stream);
}

static wc_cuda_error launch_build(const wc_launch *l, const void *args) {
  typedef wc_cuda_error build(void *, const uint64_t *, size_t, wc_stream);
  const call_args *a = args;
  return ((build *)l->function)(*l->object, wc_device(l, a->keys), a->n, l->stream);
}

static wc_cuda_error launch_contains(const wc_launch *l, const void *args) {
  typedef wc_cuda_error contains(void *, const uint64_t *, size_t, uint8_t *, wc_stream);
  const call_args *a = args;
  return ((contains *)l->function)(*l->object, wc_device(l, a->keys), a->n, wc_device(l, a->found),
                                   l->stream);
}

static wc_set_workload draw_random(wc_test *t) {
  wc_set_workload w = {.n = wc_size(t, "n", 0, 1U << 22)};
  const uint64_t *keys = wc_before(t, wc_values(t, "keys", WC_U64, w.n, NULL), 0, w.n);
  w.keys = wc_alloc(t, w.n, sizeof *w.keys);
  w.shuffled = wc_alloc(t, w.n, sizeof *w.shuffled);
  for (uint64_t i = 0; i < w.n; i++) {
    w.keys[i] = keys[i];
    w.shuffled[i] = keys[wc_scramble(i) % w.n] + i % 3 - 1;
  }
  w.batch = w.n;
  w.first = w.n ? w.shuffled[0] : 0;
  w.last = w.n ? w.shuffled[w.n - 1] : 0;
  w.room = w.n / 2;
  return w;
}

static void test(wc_test *t) {
  const bool bench = wc_choice(t, "history", "random bench:0");
  const wc_set_workload w = bench ? wc_set_draw_workload(t) : draw_random(t);
  while (wc_next_repetition(t)) {
    call_args args = {.n = w.n};
    wc_create(t, &(wc_call_spec){.launch = launch_create, .args = &args}, DESTROY);
    wc_call_spec spec = {launch_build, &args, BUILD, .timing = "insert", .operations = w.n};
    args.keys = wc_input_from(t, "keys", WC_U64, w.n, w.keys);
    wc_use(t, &spec);
    args.n = w.batch;
    spec = (wc_call_spec){launch_contains, &args, CONTAINS, .timing = "find", .operations = args.n};
    args.keys = wc_input_from(t, "keys", WC_U64, args.n, w.shuffled);
    args.found = wc_output(t, "found", WC_U8, args.n);
    wc_use(t, &spec);
    wc_set set = {.t = t, .capacity = w.n};
    if (!wc_is_timed(t)) {
      const wc_set_batch inserts = wc_set_batch_of(t, WCK_SET_INSERT, w.keys, w.n);
      const wc_set_batch finds = wc_set_batch_of(t, WCK_SET_CONTAINS, w.shuffled, args.n);
      set.model = wc_set_model_of(t, &inserts, WCK_SET_INSERT);
      wc_set_judge(&set, &finds, wc_after(t, args.found, 0, args.n));
    }
    if (wc_entry_function(t, RANGE))
      wc_set_call_range(t, RANGE, &set.model, w.first, w.last, w.room, "range");
    wc_destroy(t);
  }
}

const wc_pair wc_sorted_array_pair = {
    .name = "sorted_array",
    .functions = (const char *const[]){"create", "build", "contains", "destroy", "?range", NULL},
    .test = test,
    .bench = WC_SET_BENCH};
