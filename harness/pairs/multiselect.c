#include "pairs/bounds.h"
#include "pairs/decoys.h"
#include "pairs/order.h"
#include "pairs/pairs.h"
#include "pairs/ranks.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>

typedef struct {
  wc_type type;
  uint64_t n, k;
  const uint64_t *ranks;
  wc_array *in, *out;
  /* Zeros and NaNs tie with values of other bits. These list such answers, and whether the input
   * has exactly their bits. */
  size_t ambiguous_count;
  uint64_t *ambiguous;
  _Atomic bool *present;
} multiselect;

static wc_cuda_error launch(const wc_launch *l, const void *args) {
  typedef wc_cuda_error entry(void *, size_t *, const void *, size_t, const uint64_t *, size_t,
                              void *, wc_stream);
  const multiselect *m = args;
  return ((entry *)l->function)(l->tmp, l->tmp_bytes, wc_device(l, m->in), m->n, m->ranks, m->k,
                                wc_device(l, m->out), l->stream);
}

static void judge_by_sorting(wc_test *t, const multiselect *m, const void *got) {
  const void *in = wc_before(t, m->in, 0, m->n);
  void *expected = wc_alloc(t, m->k, wc_type_size(m->type));
  wck_ref_item *work = wc_alloc(t, m->n, sizeof *work);
  wc_model_begin(t);
  wck_ref_multiselect(wc_order_of(m->type), in, m->n, m->ranks, m->k, expected, work);
  wc_model_end(t);
  wc_expect_ties(t, m->out, m->type, 0, m->k, expected, got);
}

static void judge_by_counting(wc_test *t, const multiselect *m, const void *got) {
  const wc_census census = wc_take_census(t, m->in, m->n, got, m->k);
  for (uint64_t i = 0; i < m->k; i++) {
    const wc_scalar answer = wc_element(m->type, got, i);
    const wc_standing is = wc_standing_of(&census, &answer);
    if (m->ranks[i] <= is.above || m->ranks[i] > is.above + is.at)
      wc_fail(t,
              "out[%" PRIu64 "] is %s for rank %" PRIu64 ", but %" PRIu64
              " elements are above that and %" PRIu64 " tie with it",
              i, wc_list(t, m->type, 1, &answer), m->ranks[i], is.above, is.at);
  }
}

static bool ties_with_other_bits(wc_type type, wc_scalar value) {
  const double real = type == WC_F32 ? value.f32 : value.f64;
  return real == 0 || isnan(real);
}

static void find_ambiguous(wc_test *t, uint64_t first, uint64_t count, void *state) {
  const multiselect *m = state;
  size_t found = 0;
  while (found < m->ambiguous_count && m->present[found])
    found++;
  if (found == m->ambiguous_count)
    return;
  const void *in = wc_before(t, m->in, first, count);
  for (uint64_t i = 0; i < count; i++) {
    const wc_scalar value = wc_element(m->type, in, i);
    if (!ties_with_other_bits(m->type, value))
      continue;
    const size_t j = wck_ref_find_level(m->ambiguous, m->ambiguous_count, value.bits);
    if (m->ambiguous[j] == value.bits && !m->present[j])
      m->present[j] = true;
  }
}

/* A zero or a NaN of the right rank must also be one that the input has. */
static void judge_bits(wc_test *t, multiselect *m, const void *got) {
  m->ambiguous = wc_alloc(t, m->k, sizeof *m->ambiguous);
  for (uint64_t i = 0; i < m->k; i++)
    if (ties_with_other_bits(m->type, wc_element(m->type, got, i)))
      m->ambiguous[m->ambiguous_count++] = wc_element(m->type, got, i).bits;
  m->ambiguous_count = wc_sort_distinct(m->ambiguous, m->ambiguous_count);
  if (m->ambiguous_count == 0)
    return;
  m->present = wc_alloc(t, m->ambiguous_count, sizeof *m->present);
  wc_in_chunks(t, m->n, find_ambiguous, m);
  for (size_t j = 0; j < m->ambiguous_count; j++)
    if (!m->present[j])
      wc_fail(t, "out holds %s, but no input element has those bits",
              wc_list(t, m->type, 1, &(wc_scalar){.bits = m->ambiguous[j]}));
}

static uint64_t draw_count(wc_test *t, uint64_t n) {
  const uint64_t limits[] = {UINT32_MAX, 12, lesser(2 * n, 300), lesser(2 * n, 1 << 14)};
  const uint64_t limit = limits[wc_choice(t, "k-range", "any:0 few:12 some:6 many:1")];
  return wc_count(t, "k", 0, lesser(limit, wc_entry_traits(t)->max_k));
}

/* Draws a spacing and makes the ranks. Only `eval` gives them as a list. */
static const uint64_t *draw_ranks(wc_test *t, multiselect *m) {
  const uint32_t spacing = wc_choice(t, "spacing", WC_SPACING_LABELS " listed:0");
  if (spacing < WC_SPACING_COUNT) {
    m->k = m->n == 0 ? 0 : draw_count(t, m->n);
    uint64_t *ranks = wc_alloc(t, m->k, sizeof *ranks);
    wc_make_ranks((wc_spacing)spacing, wc_integer(t, "rank-seed", 0, UINT32_MAX), m->n, m->k,
                  ranks);
    return ranks;
  }
  m->k = draw_count(t, m->n);
  const uint64_t *ranks = wc_before(t, wc_values(t, "ranks", WC_U64, m->k, NULL), 0, m->k);
  for (uint64_t i = 0; i < m->k; i++)
    if (ranks[i] == 0 || ranks[i] > m->n)
      wc_reject(t, "there is no rank %" PRIu64 ": the largest is 1, and the smallest %" PRIu64,
                ranks[i], m->n);
  return ranks;
}

/* In some cases adds an invalid rank among the others, and then returns true. */
static bool spoil_ranks(wc_test *t, multiselect *m) {
  if (!wc_entry_traits(t)->validates || m->n > WC_SORTED_UP_TO || m->k >= wc_entry_traits(t)->max_k)
    return false;
  const uint32_t kind = wc_choice(t, "bad-rank",
                                  wc_is_landmark(t) ? "none zero:0 n+1:0 2^32+n:0 2^64-1:0"
                                                    : "none:60 zero n+1 2^32+n 2^64-1");
  if (kind == 0)
    return false;
  const uint64_t bad[] = {0, m->n + 1, (UINT64_C(1) << 32) + m->n, UINT64_MAX};
  const uint64_t place = wc_integer(t, "bad-rank-at", 0, m->k);
  uint64_t *ranks = wc_alloc(t, ++m->k, sizeof *ranks);
  for (uint64_t i = 0; i < m->k; i++)
    ranks[i] = i == place ? bad[kind - 1] : m->ranks[i - (i > place)];
  m->ranks = ranks;
  return true;
}

static void test(wc_test *t) {
  multiselect m = {.type = wc_entry_type(t), .n = wc_size(t, "n", 0, WC_ANY)};
  m.ranks = draw_ranks(t, &m);
  const bool invalid = spoil_ranks(t, &m);
  m.in = wc_input_with_decoys(t, m.n, &wc_multiselect_sampling);
  m.out = wc_output(t, "out", m.type, m.k);
  if (m.k > 0)
    wc_tell(t, "ranks = %s", wc_list(t, WC_U64, m.k, m.ranks));
  wc_call(t, &(wc_call_spec){
                 .launch = launch, .args = &m, .scratch = true, .size = &m.n, .invalid = invalid});

  const void *got = wc_after(t, m.out, 0, m.k);
  if (m.n <= WC_SORTED_UP_TO)
    judge_by_sorting(t, &m, got);
  else if (m.k > 0)
    judge_by_counting(t, &m, got);
  if (wc_type_is_float(m.type) && !wc_failed(t))
    judge_bits(t, &m, got);
  wc_traffic(t, (m.n + m.k) * wc_type_size(m.type));
  wc_show(t, m.k, m.out, NULL);
}

const wc_pair wc_multiselect_pair = {
    .name = "multiselect",
    .types = wc_number_types,
    .test = test,
    .eval = (const wc_eval_input[]){{"in", WC_FROM_FILE, "n", NULL},
                                    {"ranks", WC_FROM_LIST, "k", "u64"},
                                    {0}},
    .eval_settings = "spacing=listed",
    .bench = "n=2^28 k=101 spacing=even pattern=uniform,normal"};
