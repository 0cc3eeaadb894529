#include "trial/draw/sizes.h"

#include "base/mix.h"
#include "trial/draw/state.h"

/* Each size but 0 comes twice: once with every count at its least, once at its most. */
static const uint64_t edge_sizes[] = {0, 1, 1, 2, 2, 33, 33, 1000, 1000, 5000, 5000, 0};
static const uint64_t huge_sizes[] = {0, 1, (UINT64_C(1) << 32) + 1000003,
                                      (UINT64_C(1) << 31) + 1025};

/* Some random cases come before the large sizes, so that a fault in the values shows soon. */
enum { FIRST_COSTLY_POWER = 13, EARLY_RANDOM_CASES = 64 };

static uint32_t top_power(wc_backend_kind backend, wc_tier tier) {
  if (backend == WC_BACKEND_GPU)
    return tier == WC_TIER_QUICK ? 22 : 26;
  return tier == WC_TIER_QUICK ? 17 : 20;
}

bool wc_fixed_size(wc_backend_kind backend, wc_tier tier, uint64_t index, uint64_t *size) {
#define NEXT(value)                                                                                \
  if (index-- == 0)                                                                                \
  return *size = (value), true
  const bool gpu = backend == WC_BACKEND_GPU;
  if (index > 512)
    return false;
  for (size_t i = 0; tier == WC_TIER_HUGE && i < WC_COUNT(huge_sizes); i++)
    NEXT(huge_sizes[i]);
  for (size_t i = 0; i < WC_COUNT(edge_sizes); i++)
    NEXT(edge_sizes[i]);
  /* Each power of two comes with both neighbours. The largest three cost the most, so they go
   * without the size below, which finds the fewest faults. */
  const uint32_t top = top_power(backend, tier);
  for (uint32_t power = 2; power <= top; power++) {
    if (power == FIRST_COSTLY_POWER && index < EARLY_RANDOM_CASES)
      return false;
    index -= power == FIRST_COSTLY_POWER ? EARLY_RANDOM_CASES : 0;
    for (uint64_t step = power + 3 > top ? 1 : 0; step < 3; step++)
      NEXT((UINT64_C(1) << power) - 1 + step);
  }
  /* A kernel's tile is its items per thread times a power of two, so one of these is a multiple
   * of it. */
  for (uint64_t items = 3; items <= (gpu ? 31 : 15); items += 2)
    for (uint64_t step = 0; step < 3; step++)
      NEXT((items << (gpu ? 13 : 10)) - 1 + step);
  return false;
}

/* A size up to `limit`: a small multiple of a power of two or its neighbour, or else one of a
 * random bit width. */
static uint64_t random_size(wc_test *t, uint64_t limit) {
  const uint32_t width = wc_bit_width(limit);
  if (width > 4 && wc_one_in(t, 3)) {
    const uint64_t power = wc_random_between(t, 3, width - 1);
    const uint64_t multiple = wc_random_between(t, 1, wc_min(16, limit >> power));
    return wc_min(limit, (multiple << power) - 1 + wc_random_between(t, 0, 2));
  }
  /* Taking the larger of two widths keeps the few tiny sizes from coming again and again. */
  const uint64_t first = wc_random_between(t, 0, width), second = wc_random_between(t, 0, width);
  const uint64_t most = wc_low_bits((uint32_t)wc_max(first, second));
  return wc_random_between(t, wc_min((most + 1) / 2, limit / 2), wc_min(most, limit));
}

static uint64_t random_limit(wc_test *t) {
  const wc_plan *plan = t->setup->plan;
  if (plan->tier == WC_TIER_HUGE && wc_one_in(t, 512))
    return UINT64_C(5) << 30;
  if (wc_one_in(t, 256))
    return UINT64_C(1) << top_power(plan->backend, plan->tier);
  if (wc_one_in(t, 16))
    return wc_on_gpu(t) ? 1U << 20 : 1U << 14;
  return wc_on_gpu(t) ? 1U << 15 : 1U << 11;
}

const wc_reach *wc_case_reach(const wc_test *t) {
  return t->draw->calls == 0 ? t->draw->reach : NULL;
}

void wc_note_size(wc_test *t, const char *name, uint64_t size, uint64_t most) {
  wc_shared_state *shared_state = t->setup->shared_state;
  wc_record *record = &shared_state->record;
  record->size = size;
  record->most_size =
      wc_max(record->most_size, wc_case_setting(t->setup->overrides, name) ? size : most);
  t->draw->sized = true;
  const wc_pace *pace = wc_pace_of(t->setup);
  if (pace && pace->too_slow_from && size + 1 >= pace->too_slow_from)
    wc_skip_as_slow(t);
}

/* The size of a case that reaches. If the range falls short, the extents make up the rest. */
static uint64_t reaching_size(wc_test *t, uint64_t least, uint64_t most) {
  const wc_reach *reach = t->draw->reach;
  return wc_max(least, wc_min(reach->extent ? wc_random_between(t, 1, 3) : reach->size, most));
}

uint64_t wc_propose_size(wc_test *t, uint64_t least, uint64_t most) {
  const wc_plan *plan = t->setup->plan;
  uint64_t size = 0;
  const bool fixed = t->draw->first_attempt && t->draw->calls == 0 &&
                     wc_fixed_size(plan->backend, plan->tier, t->index, &size) &&
                     size / 2 <= wc_max(most, 1);
  if (!fixed)
    size = random_size(t, wc_min(random_limit(t), most));
  if (size < least)
    size = least + size - (fixed && size > 0);
  t->draw->fixed_size_case |= fixed || wc_case_reach(t);
  return wc_case_reach(t) ? reaching_size(t, least, most) : size;
}

bool wc_propose_balanced(wc_test *t, size_t count, uint64_t *sizes) {
  const wc_plan *plan = t->setup->plan;
  uint64_t fixed = 0;
  if (count < 2 || wc_case_reach(t) || wc_one_in(t, 2) ||
      (t->draw->first_attempt && wc_fixed_size(plan->backend, plan->tier, t->index, &fixed)))
    return false;
  uint64_t room = random_limit(t) * (count == 2 ? 4 : 16);
  const uint64_t longest = UINT64_C(4) << wc_bit_width(room / 2) / count;
  const size_t first = wc_random(t) % count;
  for (size_t i = 0; i < count; i++)
    room /= sizes[(first + i) % count] = wc_max(1, random_size(t, wc_min(room, longest)));
  return true;
}

uint64_t wc_size(wc_test *t, const char *name, uint64_t least, uint64_t most) {
  const wc_traits *traits = &t->setup->entry->traits;
  least = wc_max(least, traits->min_n);
  most = wc_min(most, traits->max_n);
  if (least > most)
    wc_end(t, WC_SKIPPED, "the traits leave no size for %s", name);
  uint64_t size = wc_propose_size(t, least, most);
  size = wc_resolve_number(t, name, WC_DRAW_SIZE, WC_ROLE_OWN, least, most, size);
  wc_note_size(t, name, wc_max(t->setup->shared_state->record.size, size), most);
  return size;
}

/* A short row still costs a warp or a block, so it counts as this many elements. */
enum { LEAST_GPU_ROW = 32, LEAST_EMU_ROW = 128, MANY_ROWS_CASE = 3 };

/* An extent of a case that reaches, for rows of `each` elements. */
static uint64_t reaching_extent(wc_test *t, uint64_t each) {
  const wc_reach *reach = t->draw->reach;
  const uint64_t most_elements = UINT64_C(1) << (wc_on_gpu(t) ? 27 : 22);
  each = wc_max(each, 1);
  if (!reach->extent)
    return wc_max(1, (reach->size + each - 1) / each);
  return ++t->draw->extents == reach->extent && each <= most_elements / reach->size ? reach->size
                                                                                    : 1;
}

/* The number of rows for rows of `each` elements. A case with a fixed size gets one to three. One
 * early case has short rows and very many, which on a GPU exceeds the 65,535 blocks of a grid's y
 * and z. If this case's fixed size was too large for a row, the rows together reach it. */
uint64_t wc_propose_extent(wc_test *t, uint64_t each, uint64_t most) {
  const wc_plan *plan = t->setup->plan;
  const uint64_t cost = wc_max(each, wc_on_gpu(t) ? LEAST_GPU_ROW : LEAST_EMU_ROW);
  const uint64_t top = UINT64_C(1) << top_power(plan->backend, WC_TIER_QUICK);
  if (wc_case_reach(t))
    return reaching_extent(t, each);
  if (t->draw->first_attempt && t->index == MANY_ROWS_CASE)
    return top / cost + 1;
  if (t->draw->fixed_size_case)
    return each < top / 4 ? wc_random_between(t, 1, 3) : 1;
  uint64_t size = 0;
  if (t->draw->first_attempt && wc_fixed_size(plan->backend, plan->tier, t->index, &size))
    return size / cost + 1;
  const uint64_t limit = wc_min(most, wc_max(random_limit(t) / cost, each < top / 4 ? 3 : 1));
  return wc_one_in(t, 32) ? 0 : wc_max(1, random_size(t, limit));
}

uint64_t wc_extent(wc_test *t, const char *name, uint64_t least, uint64_t most, uint64_t each) {
  const uint64_t allowed = t->setup->entry->traits.max_n / wc_max(each, 1);
  if (least <= most && least > allowed)
    wc_end(t, WC_SKIPPED, "the traits leave no size for %s", name);
  most = wc_min(most, allowed);
  if (t->setup->choices) { /* a fuzzer picks each size alone, so limit their product */
    const uint64_t rows = wc_choices_budget(t->setup->choices) / wc_max(each, LEAST_EMU_ROW);
    most = wc_min(most, wc_max(least, wc_max(rows, 3)));
  }
  const uint64_t extent = wc_resolve_number(t, name, WC_DRAW_SIZE, WC_ROLE_OWN, least, most,
                                            wc_propose_extent(t, each, most));
  const uint64_t earlier = t->draw->calls ? t->setup->shared_state->record.size : 0;
  wc_note_size(t, name, wc_max(earlier, extent * each), most * each);
  return extent;
}

bool wc_is_landmark(const wc_test *t) { return t->draw->fixed_size_case; }

uint64_t wc_count(wc_test *t, const char *name, uint64_t least, uint64_t most) {
  const uint64_t span = most - least;
  const bool huge = t->setup->plan->tier == WC_TIER_HUGE;
  const uint64_t edge_index = t->index - (huge ? WC_COUNT(huge_sizes) : 0);
  uint64_t count = wc_random_between(t, least, most);
  if (t->draw->first_attempt && edge_index < WC_COUNT(edge_sizes))
    count = edge_index % 2 ? least : most;
  else if (t->draw->fixed_size_case) /* a high count, so that output positions get nearly as large
                                        as the size */
    count = most - wc_random_between(t, 0, span >> (span >> 31 ? 16 : 1));
  else if (wc_one_in(t, 5))
    count = wc_one_in(t, 2) ? least : most;
  else if (wc_one_in(t, 2))
    count = wc_one_in(t, 4) ? most - random_size(t, span) : wc_max(least, random_size(t, most));
  return wc_resolve_number(t, name, WC_DRAW_SIZE, WC_ROLE_OWN, least, most, count);
}
