#include "ref/select.h"
#include "pairs/pairs.h"

#include <math.h>
#include <stdatomic.h>

typedef struct selection selection;

/* What differs by element type. */
typedef struct {
  wc_cuda_error (*launch)(const wc_launch *, const void *);
  size_t (*model)(const selection *, const void *keys, const void *values, void *out, size_t n);
} select_type;

struct selection {
  const select_type *ops;
  wc_type type;
  bool flagged; /* then the keys are the flags */
  uint64_t n;
  wc_scalar cut;
  wc_array *keys, *values, *out, *count;
  uint64_t selected;        /* before the chunk whose turn it is */
  _Atomic uint64_t balance; /* if unordered: the sum of hashes of expected less actual values */
};

#define DEFINE_TYPE(name, T)                                                                       \
  static wc_cuda_error launch_##name(const wc_launch *l, const void *args) {                       \
    typedef wc_cuda_error less(void *, size_t *, const T keys[], const T in[], T out[],            \
                               uint64_t *, size_t, T, wc_stream);                                  \
    typedef wc_cuda_error flagged(void *, size_t *, const int32_t *, const T in[], T out[],        \
                                  uint64_t *, size_t, wc_stream);                                  \
    const selection *s = args;                                                                     \
    void *keys = wc_device(l, s->keys), *values = wc_device(l, s->values);                         \
    void *out = wc_device(l, s->out), *count = wc_device(l, s->count);                             \
    return s->flagged ? ((flagged *)l->function)(l->tmp, l->tmp_bytes, keys, values, out, count,   \
                                                 s->n, l->stream)                                  \
                      : ((less *)l->function)(l->tmp, l->tmp_bytes, keys, values, out, count,      \
                                              s->n, s->cut.name, l->stream);                       \
  }                                                                                                \
  static size_t model_##name(const selection *s, const void *keys, const void *values, void *out,  \
                             size_t n) {                                                           \
    return s->flagged ? wck_ref_select_flagged_##name(keys, values, out, n)                        \
                      : wck_ref_select_less_##name(keys, values, out, n, s->cut.name);             \
  }
WCK_REF_SELECT_TYPES(DEFINE_TYPE)

#define OPS(name)                                                                                  \
  { launch_##name, model_##name }
static const select_type select_types[WC_TYPE_COUNT] = {
    [WC_I32] = OPS(i32), [WC_U32] = OPS(u32), [WC_I64] = OPS(i64),
    [WC_U64] = OPS(u64), [WC_F32] = OPS(f32), [WC_F64] = OPS(f64)};

static uint64_t hash_all(wc_type type, const void *values, uint64_t count) {
  uint64_t sum = 0;
  for (uint64_t i = 0; i < count; i++) {
    uint64_t x = wc_element(type, values, i).bits + 1;
    for (int round = 0; round < 3; round++)
      x = (x ^ x >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    sum += x ^ x >> 32;
  }
  return sum;
}

static void judge(wc_test *t, uint64_t first, uint64_t count, void *state) {
  selection *s = state;
  const void *keys = wc_before(t, s->keys, first, count);
  const void *values = s->values == s->keys ? keys : wc_before(t, s->values, first, count);
  void *expected = wc_alloc(t, count, wc_type_size(s->type));
  wc_model_begin(t);
  const uint64_t chosen = s->ops->model(s, keys, values, expected, count);
  wc_model_end(t);

  wc_turn_begin(t);
  const uint64_t at = s->selected;
  s->selected += chosen;
  wc_turn_end(t);

  if (!wc_entry_traits(t)->unordered)
    wc_expect(t, s->out, at, chosen, expected);
  else if (count == s->n)
    wc_expect_any_order(t, s->out, chosen, expected);
  else /* too long to sort */
    s->balance += hash_all(s->type, expected, chosen) -
                  hash_all(s->type, wc_after(t, s->out, at, chosen), chosen);
}

static void judge_tail(wc_test *t, uint64_t first, uint64_t count, void *state) {
  const selection *s = state;
  wc_expect_unchanged(t, s->out, s->selected + first, count);
}

/* Most cases draw how many elements are selected, so that this count also meets tile edges. */
static wc_domain draw_keys(wc_test *t, const selection *s) {
  wc_domain domain = {.mark = s->flagged ? WC_MARK_NONZERO : WC_MARK_BELOW, .pivot = s->cut};
  double share = 0;
  if (wc_setting_real(t, "selectivity", 0, 1, &share))
    domain.marked = (uint64_t)round(share * (double)s->n);
  else if (s->n > 2 && !wc_is_landmark(t) && wc_chance(t, "as-they-fall", 4))
    domain.mark = WC_MARK_NONE;
  else
    domain.marked = wc_count(t, "selected", 0, s->n);
  return domain;
}

static void test(wc_test *t, bool flagged) {
  const wc_type type = wc_entry_type(t);
  selection s = {.ops = &select_types[type], .type = type, .flagged = flagged};
  s.n = wc_size(t, "n", 0, WC_ANY);
  if (!flagged)
    s.cut = wc_value(t, "cut", type, NULL);
  const wc_domain domain = draw_keys(t, &s);
  s.keys = wc_input(t, flagged ? "flags" : "keys", flagged ? WC_I32 : type, s.n, &domain);
  const bool apart = flagged || wc_choice(t, "values", "keys apart");
  s.values = apart ? wc_input(t, "values", type, s.n, NULL) : s.keys;
  s.out = wc_output_like(t, "out", s.values);
  s.count = wc_output(t, "count", WC_U64, 1);
  wc_call(t, &(wc_call_spec){.launch = s.ops->launch, .args = &s, .scratch = true, .size = &s.n});

  wc_in_chunks(t, s.n, judge, &s);
  wc_expect(t, s.count, 0, 1, &s.selected);
  if (s.balance)
    wc_fail(t, "out does not hold the selected values, in any order");
  if (wc_in_place(s.out))
    wc_unspecified(t, s.out, s.selected, s.n - s.selected);
  else if (!wc_failed(t))
    wc_in_chunks(t, s.n - s.selected, judge_tail, &s);
  const uint64_t size = wc_type_size(type);
  wc_traffic(t, s.n * ((flagged ? 4 : size) + (apart ? size : 0)) + s.selected * size);
  wc_show(t, s.selected, s.out, NULL);
}

static void test_less(wc_test *t) { test(t, false); }
static void test_flagged(wc_test *t) { test(t, true); }

#define BENCH "n=2^28 pattern=uniform selectivity=0,0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9,1"

const wc_pair wc_select_less_pair = {
    .name = "select_less",
    .types = wc_number_types,
    .test = test_less,
    .eval = (const wc_eval_input[]){{"keys", WC_FROM_FILE, "n", NULL},
                                    {"cut", WC_FROM_SETTING, NULL, NULL},
                                    {0}},
    .bench = BENCH " cut=1000"};
const wc_pair wc_select_flagged_pair = {
    .name = "select_flagged",
    .types = wc_number_types,
    .test = test_flagged,
    .eval = (const wc_eval_input[]){{"values", WC_FROM_FILE, "n", NULL},
                                    {"flags", WC_FROM_COLUMN, "n", "i32"},
                                    {0}},
    .bench = BENCH};
