#include "ref/scan.h"
#include "pairs/pairs.h"
#include "ref/sum.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct scan scan;

/* What differs by element type. */
typedef struct {
  const char *name;
  wc_cuda_error (*launch)(const wc_launch *, const void *);
  wc_scalar (*model)(bool inclusive, const void *in, void *out, size_t n, wc_scalar init);
} scan_type;

struct scan {
  const scan_type *ops;
  wc_type type;
  bool inclusive;
  uint64_t n;
  wc_scalar identity, init;
  wc_array *in, *out;
  /* These cover all elements before the chunk whose turn it is. */
  wc_scalar carry;
  wck_ref_sum sum; /* signed and float types only */
};

#define DEFINE_TYPE(name, T, combine)                                                              \
  static wc_cuda_error launch_##name(const wc_launch *l, const void *args) {                       \
    typedef wc_cuda_error exclusive(void *, size_t *, const T in[], T out[], size_t, T,            \
                                    wc_stream);                                                    \
    typedef wc_cuda_error inclusive(void *, size_t *, const T in[], T out[], size_t, wc_stream);   \
    const scan *s = args;                                                                          \
    void *in = wc_device(l, s->in), *out = wc_device(l, s->out);                                   \
    T init;                                                                                        \
    memcpy(&init, &s->init, sizeof init);                                                          \
    return s->inclusive                                                                            \
               ? ((inclusive *)l->function)(l->tmp, l->tmp_bytes, in, out, s->n, l->stream)        \
               : ((exclusive *)l->function)(l->tmp, l->tmp_bytes, in, out, s->n, init, l->stream); \
  }                                                                                                \
  static wc_scalar model_##name(bool inclusive, const void *in, void *out, size_t n,               \
                                wc_scalar init) {                                                  \
    T sum;                                                                                         \
    memcpy(&sum, &init, sizeof sum);                                                               \
    sum = (inclusive ? wck_ref_scan_inclusive_##name : wck_ref_scan_exclusive_##name)(in, out, n,  \
                                                                                      sum);        \
    memcpy(&init, &sum, sizeof sum);                                                               \
    return init;                                                                                   \
  }
WCK_REF_SCAN_TYPES(DEFINE_TYPE)

#define TYPE_ROW(name, T, combine) {#name, launch_##name, model_##name},
static const scan_type scan_types[] = {WCK_REF_SCAN_TYPES(TYPE_ROW)};

static int32_t digits_of(wc_type type) { return type == WC_F32 ? FLT_MANT_DIG : DBL_MANT_DIG; }

static wc_scalar to_float(wc_type type, long double x) {
  wc_scalar value = {0};
  if (type == WC_F32)
    value.f32 = (float)x;
  else
    value.f64 = (double)x;
  return value;
}

static double real_at(wc_type type, const void *values, uint64_t i) {
  return type == WC_F32 ? ((const float *)values)[i] : ((const double *)values)[i];
}

/* For a signed type only the two totals matter, and a long double holds them exactly. */
static wck_ref_sum sum_of(wc_type type, const void *values, uint64_t count) {
  wck_ref_sum sum = {0};
  for (uint64_t i = 0; wc_type_is_float(type) && i < count; i++)
    wck_ref_sum_add(&sum, real_at(type, values, i));
  __int128_t all = 0, positive = 0;
  for (uint64_t i = 0; wc_type_is_signed(type) && i < count; i++) {
    const int64_t x = type == WC_I32 ? ((const int32_t *)values)[i] : ((const int64_t *)values)[i];
    all += x;
    positive += x > 0 ? x : 0;
  }
  sum.positive += (long double)positive;
  sum.negative += (long double)(positive - all);
  return sum;
}

static bool overflows(wc_type type, const wck_ref_sum *sum) {
  if (wc_type_is_float(type))
    return fmaxl(sum->positive, sum->negative) > (type == WC_F32 ? FLT_MAX : DBL_MAX);
  const long double most = type == WC_I32 ? INT32_MAX : INT64_MAX;
  return sum->positive > most || sum->negative > most + 1;
}

/* `sum` covers all elements before the chunk. Any order of addition is right, not only the model's.
 */
static void judge_floats(wc_test *t, const scan *s, uint64_t first, uint64_t count, const void *in,
                         const void *expected, wck_ref_sum sum) {
  const void *got = wc_after(t, s->out, first, count);
  const int32_t digits = digits_of(s->type);
  if (memcmp(got, expected, count * wc_type_size(s->type)) == 0)
    return;
  for (uint64_t i = 0; i < count; i++) {
    if (s->inclusive)
      wck_ref_sum_add(&sum, real_at(s->type, in, i));
    if (!wck_ref_sum_allows(&sum, digits, real_at(s->type, got, i)))
      wc_differs(t, s->out, first + i, to_float(s->type, wck_ref_sum_value(&sum)),
                 wc_element(s->type, got, i), (double)wck_ref_sum_tolerance(&sum, digits));
    if (!s->inclusive)
      wck_ref_sum_add(&sum, real_at(s->type, in, i));
  }
}

static void judge(wc_test *t, uint64_t first, uint64_t count, void *state) {
  scan *s = state;
  const bool real = wc_type_is_float(s->type);
  const void *in = wc_before(t, s->in, first, count);
  void *expected = wc_alloc(t, count, wc_type_size(s->type));
  const wck_ref_sum own = sum_of(s->type, in, count);
  wc_scalar total = s->identity, unused;
  if (first + count < s->n && !real && !overflows(s->type, &own))
    total = s->ops->model(true, in, expected, count, s->identity);

  wc_turn_begin(t);
  const wck_ref_sum before = s->sum;
  const wc_scalar carry = real && first ? to_float(s->type, wck_ref_sum_value(&before)) : s->carry;
  wck_ref_sum_merge(&s->sum, &own);
  if (overflows(s->type, &s->sum))
    wc_reject(t,
              "the positive or the negative numbers add up to more than %s holds; use a wider type",
              s->ops->name);
  s->carry = s->ops->model(true, &total, &unused, 1, carry);
  wc_turn_end(t);

  wc_model_begin(t);
  s->ops->model(s->inclusive, in, expected, count, carry);
  wc_model_end(t);
  if (real)
    judge_floats(t, s, first, count, in, expected, before);
  else
    wc_expect(t, s->out, first, count, expected);
}

/* The domain of `in` and of `init`. Each may add up to half of what the type holds. */
static wc_domain draw_domain(wc_test *t, const scan *s) {
  if (wc_type_is_signed(s->type))
    return (wc_domain){.total = (s->type == WC_I32 ? INT32_MAX : INT64_MAX) / 2};
  if (!wc_type_is_float(s->type)) /* odd values only: a product of even ones soon wraps to zero */
    return (wc_domain){.set_bits = s->identity.bits};
  const bool single = s->type == WC_F32, normal = wc_entry_traits(t)->no_subnormal;
  const int32_t digits = digits_of(s->type);
  const int32_t lowest = (single ? FLT_MIN_EXP : DBL_MIN_EXP) - 1;
  const int32_t scales[] = {0, -10, normal ? lowest : lowest - digits + 1,
                            (single ? FLT_MAX_EXP : DBL_MAX_EXP) - digits - 1};
  const uint32_t sums = wc_choice(t, "sums", "whole:4 fractions:1 tiny:1 vast:1 rounded:4");
  const bool bound_is_tight = ldexp((double)s->n + 1, -digits) < 0.0099; /* the bound is under 1% */
  if (sums < 4 || !bound_is_tight)
    return (wc_domain){.total = UINT64_C(1) << (digits - 1), .scale = scales[sums % 4]};
  return (wc_domain){.largest = (single ? FLT_MAX : DBL_MAX) / 4 / ((double)s->n + 1),
                     .smallest = normal ? ldexp(1, lowest + digits) : 0};
}

static void test(wc_test *t, bool inclusive) {
  scan s = {.ops = scan_types, .type = wc_entry_type(t), .inclusive = inclusive};
  while (strcmp(s.ops->name, wc_entry_suffix(t)) != 0)
    s.ops++;
  s.identity.bits = strcmp(s.ops->name, "affine") == 0 ? WCK_REF_AFFINE_IDENTITY : 0;
  s.n = wc_size(t, "n", 0, WC_ANY);
  wc_domain domain = draw_domain(t, &s);
  s.init = s.carry = inclusive ? s.identity : wc_value(t, "init", s.type, &domain);
  if (wc_type_is_signed(s.type) && s.init.bits == 0 && !wc_is_landmark(t) &&
      wc_chance(t, "full-range", 8))
    domain.total = 2 * domain.total + 1; /* `in` has the half of `init` too */
  s.sum = sum_of(s.type, &s.init, 1);
  s.in = wc_input(t, "in", s.type, s.n, &domain);
  s.out = wc_output_like(t, "out", s.in);
  wc_call(t, &(wc_call_spec){.launch = s.ops->launch, .args = &s, .scratch = true, .size = &s.n});
  wc_in_chunks(t, s.n, judge, &s);
  wc_traffic(t, 2 * s.n * wc_type_size(s.type));
  wc_show(t, s.n, s.out, NULL);
}

static void test_exclusive(wc_test *t) { test(t, false); }
static void test_inclusive(wc_test *t) { test(t, true); }

static const wc_suffix types[] = {{"i32", WC_I32},    {"u32", WC_U32}, {"i64", WC_I64},
                                  {"u64", WC_U64},    {"f32", WC_F32}, {"f64", WC_F64},
                                  {"affine", WC_U64}, {NULL, WC_U8}};
static const wc_eval_input inputs[] = {{"in", WC_FROM_FILE, "n", NULL}, {0}};
static const char bench[] = "n=2^28 pattern=uniform";

const wc_pair wc_scan_exclusive_pair = {.name = "scan_exclusive",
                                        .types = types,
                                        .test = test_exclusive,
                                        .eval = inputs,
                                        .bench = bench};
const wc_pair wc_scan_inclusive_pair = {.name = "scan_inclusive",
                                        .types = types,
                                        .test = test_inclusive,
                                        .eval = inputs,
                                        .bench = bench};
