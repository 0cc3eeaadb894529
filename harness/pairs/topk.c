#include "pairs/order.h"
#include "pairs/pairs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  wc_type type;
  uint64_t n, k;
  wc_array *in, *values, *indices;
  const void *got_values;
  const uint64_t *got_indices;
} topk;

static wc_cuda_error launch(const wc_launch *l, const void *args) {
  typedef wc_cuda_error entry(void *, size_t *, const void *, size_t, size_t, void *, uint64_t *,
                              wc_stream);
  const topk *p = args;
  return ((entry *)l->function)(l->tmp, l->tmp_bytes, wc_device(l, p->in), p->n, p->k,
                                wc_device(l, p->values), wc_device(l, p->indices), l->stream);
}

static void judge_by_sorting(wc_test *t, const topk *p) {
  const wck_ref_order *order = wc_order_of(p->type);
  const void *in = wc_before(t, p->in, 0, p->n), *got = p->got_values;
  void *expected = wc_alloc(t, p->k, order->size);
  uint64_t *indices = wc_alloc(t, p->k, sizeof *indices);
  wck_ref_item *work = wc_alloc(t, p->n, sizeof *work);
  wc_model_begin(t);
  wck_ref_topk(order, in, p->n, p->k, expected, indices, work);
  wc_model_end(t);
  if (wc_entry_traits(t)->unordered) {
    void *sorted = memcpy(wc_alloc(t, p->k, order->size), got, p->k * order->size);
    qsort(sorted, p->k, order->size, order->compare);
    wc_tell(t, "values are compared after sorting them");
    got = sorted;
  }
  wc_expect_ties(t, p->values, p->type, p->k, expected, got);
}

/* The results are k distinct elements. They are the top k if they include every element above the
 * least of them. */
static void judge_by_counting(wc_test *t, const topk *p) {
  const wck_ref_order *order = wc_order_of(p->type);
  const char *values = p->got_values, *least = values;
  for (uint64_t i = 1; i < p->k; i++) {
    const char *value = values + i * order->size;
    if (order->compare(least, value) <= 0)
      least = value;
    else if (!wc_entry_traits(t)->unordered)
      wc_fail(t, "values[%" PRIu64 "] is %s, which is above the %s before it", i,
              wc_list(t, p->type, 1, value), wc_list(t, p->type, 1, least));
  }
  const uint64_t level = order->level(least);
  uint64_t held[2] = {0};
  wck_ref_count_levels(order, values, p->k, &level, 1, held);
  const wc_census census = wc_take_census(t, p->in, p->n, least, 1);
  const uint64_t above = wc_standing_of(&census, least).above;
  if (above != held[0])
    wc_fail(t,
            "values holds %s, but only %" PRIu64 " of the %" PRIu64 " elements that are above that",
            wc_list(t, p->type, 1, least), held[0], above);
}

static void judge_indices(wc_test *t, const topk *p) {
  uint8_t *seen = wc_alloc(t, p->n / 8 + 1, 1);
  for (uint64_t i = 0; i < p->k; i++) {
    const uint64_t index = p->got_indices[i];
    if (index >= p->n)
      wc_fail(t, "indices[%" PRIu64 "] is %" PRIu64 ", past the end of the input", i, index);
    if (seen[index / 8] >> index % 8 & 1)
      wc_fail(t, "indices[%" PRIu64 "] is %" PRIu64 ", as an earlier one is", i, index);
    seen[index / 8] |= (uint8_t)(1U << index % 8);
  }
}

static void judge_sources(wc_test *t, uint64_t first, uint64_t count, void *state) {
  const topk *p = state;
  for (uint64_t i = first; i < first + count; i++) {
    const wc_scalar source = wc_element(p->type, wc_before(t, p->in, p->got_indices[i], 1), 0);
    const wc_scalar value = wc_element(p->type, p->got_values, i);
    if (source.bits != value.bits)
      wc_fail(t, "values[%" PRIu64 "] is %s, but its index is %" PRIu64 ", where the input has %s",
              i, wc_list(t, p->type, 1, &value), p->got_indices[i],
              wc_list(t, p->type, 1, &source));
  }
}

static int by_bits(const void *a, const void *b) {
  const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
  return (x > y) - (x < y);
}

typedef struct {
  const topk *p;
  const uint64_t *bits;    /* of the distinct results, ascending */
  _Atomic int64_t *excess; /* for each: its copies among the results, less those in the input */
  uint64_t count;
} membership;

static void subtract_input(wc_test *t, uint64_t first, uint64_t count, void *state) {
  const membership *m = state;
  const void *in = wc_before(t, m->p->in, first, count);
  for (uint64_t i = 0; i < count; i++) {
    const uint64_t bits = wc_element(m->p->type, in, i).bits;
    const uint64_t *found = bsearch(&bits, m->bits, m->count, sizeof bits, by_bits);
    if (found && m->excess[found - m->bits] > 0)
      m->excess[found - m->bits]--;
  }
}

/* With no indices to show where the results came from, this checks that the input has each one at
 * least as often as the results do. */
static void judge_membership(wc_test *t, const topk *p) {
  uint64_t *bits = wc_alloc(t, p->k, sizeof *bits);
  membership m = {p, bits, wc_alloc(t, p->k, sizeof *m.excess), 0};
  for (uint64_t i = 0; i < p->k; i++)
    bits[i] = wc_element(p->type, p->got_values, i).bits;
  qsort(bits, p->k, sizeof *bits, by_bits);
  for (uint64_t i = 0; i < p->k; i++) {
    if (m.count == 0 || bits[m.count - 1] != bits[i])
      bits[m.count++] = bits[i];
    m.excess[m.count - 1]++;
  }
  wc_in_chunks(t, p->n, subtract_input, &m);
  for (uint64_t i = 0; i < m.count; i++)
    if (m.excess[i] > 0)
      wc_fail(t, "values holds %s more often than the input does",
              wc_list(t, p->type, 1, &bits[i]));
}

/* A large k is slow to sort and to judge, so a long input seldom gets one. */
static uint64_t draw_count(wc_test *t, uint64_t n) {
  enum { ANY, FEW, SOME, MANY, ALL_BUT_ONE };
  const uint64_t limits[] = {[ANY] = WC_ANY,
                             [FEW] = 20,
                             [SOME] = n < 8400 ? n / 4 : 2100,
                             [MANY] = 1 << 24,
                             [ALL_BUT_ONE] = WC_ANY};
  const uint32_t range = wc_choice(t, "k-range",
                                   n <= 2048 ? "any:4 few:3 some:3 many:0 all-but-one:1"
                                             : "any:0 few:6 some:6 many:1 all-but-one:0");
  uint64_t most = range == ALL_BUT_ONE && n > 0 ? n - 1 : n;
  if (most > limits[range])
    most = limits[range];
  if (most > wc_entry_traits(t)->max_k)
    most = wc_entry_traits(t)->max_k;
  return wc_count(t, "k", range == ALL_BUT_ONE ? most : 0, most);
}

static bool draw_too_many(wc_test *t, uint64_t n) {
  const wc_traits *traits = wc_entry_traits(t);
  return traits->validates && n < traits->max_k && n <= WC_SORTED_UP_TO &&
         wc_choice(t, "k-above-n", wc_is_landmark(t) ? "no yes:0" : "no:15 yes");
}

static void test(wc_test *t) {
  topk p = {.type = wc_entry_type(t), .n = wc_size(t, "n", 0, WC_ANY)};
  const bool invalid = draw_too_many(t, p.n);
  p.k = invalid ? p.n + 1 : draw_count(t, p.n);
  p.in = wc_input(t, "in", p.type, p.n, &(wc_domain){.ranked = true});
  p.values = wc_output(t, "values", p.type, p.k);
  p.indices = wc_output(t, "indices", WC_U64, p.k);
  wc_call(t, &(wc_call_spec){
                 .launch = launch, .args = &p, .scratch = true, .size = &p.n, .invalid = invalid});

  p.got_values = wc_after(t, p.values, 0, p.k);
  if (p.n <= WC_SORTED_UP_TO)
    judge_by_sorting(t, &p);
  if (wc_failed(t))
    return;
  const bool has_indices = !wc_entry_traits(t)->values_only;
  if (has_indices) {
    p.got_indices = wc_after(t, p.indices, 0, p.k);
    judge_indices(t, &p);
    wc_in_chunks(t, p.k, judge_sources, &p);
  } else {
    wc_expect_unchanged(t, p.indices, 0, p.k);
    judge_membership(t, &p);
  }
  if (p.n > WC_SORTED_UP_TO && p.k > 0)
    judge_by_counting(t, &p);
  wc_traffic(t, (p.n + p.k) * wc_type_size(p.type) + (has_indices ? p.k * sizeof(uint64_t) : 0));
  wc_show(t, p.k, p.values, has_indices ? p.indices : NULL);
}

const wc_pair wc_topk_pair = {.name = "topk",
                              .types = wc_number_types,
                              .test = test,
                              .eval = (const wc_eval_input[]){{"in", WC_FROM_FILE, "n", NULL},
                                                              {"k", WC_FROM_SETTING, NULL, NULL},
                                                              {0}},
                              .bench = "n=2^28 k=1024,2^20 pattern=uniform,normal"};
