/* A row's values are its top k if they are k different elements of it, and hold all the elements
 * that are above the least of them. Short rows are also compared with the model's sort, so that a
 * failure shows the right answer. Every pass works in chunks, and so suits any size. */
#include "pairs/top.h"

#include "pairs/bounds.h"
#include "pairs/order.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A row's values as the marks of wck_ref_count_levels, with the counts for two arrays. */
typedef struct {
  size_t level_count;
  uint64_t *levels, *in_values, *in_row;
} row_census;

typedef struct {
  wc_top top;
  const wck_ref_order *order;
  const char *values;
  const void *indices;
  const wck_ref_order *counted_by;
  row_census *censuses;
} judging;

typedef struct {
  uint64_t first, end;
} row_span;

uint64_t wc_top_input_length(const wc_top *top) {
  return top->rows == 0 ? 0 : (top->rows - 1) * top->stride + top->cols;
}

/* A large k is slow to sort and to judge, so a long row seldom gets one. */
uint64_t wc_top_draw_k(wc_test *t, uint64_t cols) {
  const wc_traits *traits = wc_entry_traits(t);
  if (traits->validates && cols < traits->max_k && cols <= WC_SORTED_UP_TO &&
      wc_choice(t, "k-above-n", wc_is_landmark(t) ? "no yes:0" : "no:15 yes"))
    return cols + 1;
  enum { ANY, FEW, SOME, MANY, ALL_BUT_ONE };
  const uint64_t limits[] = {[ANY] = WC_ANY,
                             [FEW] = 20,
                             [SOME] = cols < 8400 ? cols / 4 : 2100,
                             [MANY] = 1 << 24,
                             [ALL_BUT_ONE] = cols - (cols > 0)};
  const uint32_t range = wc_choice(t, "k-range",
                                   cols <= 2048 ? "any:4 few:3 some:3 many:0 all-but-one:1"
                                                : "any:0 few:6 some:6 many:1 all-but-one:0");
  const uint64_t most = lesser(lesser(cols, limits[range]), traits->max_k);
  return wc_count(t, "k", range == ALL_BUT_ONE ? most : 0, most);
}

/* The rows, `length` apart, that start within a chunk. */
static row_span rows_starting_in(uint64_t first, uint64_t count, uint64_t length) {
  return (row_span){(first + length - 1) / length, (first + count + length - 1) / length};
}

static const char *values_of(const judging *j, uint64_t row) {
  return j->values + row * j->top.k * j->order->size;
}

static uint64_t index_at(const judging *j, uint64_t i) {
  return wc_element(j->top.index_type, j->indices, i).bits;
}

static void compare_with_model(wc_test *t, uint64_t first, uint64_t count, void *state) {
  const judging *j = state;
  const row_span span = rows_starting_in(first, count, j->top.stride);
  wc_top part = j->top;
  part.rows = span.end - span.first;
  if (part.rows == 0)
    return;
  const size_t size = j->order->size, results = part.rows * part.k;
  const void *in = wc_before(t, part.in, span.first * part.stride, wc_top_input_length(&part));
  void *expected = wc_alloc(t, results, size);
  uint32_t *indices = wc_alloc(t, results, sizeof *indices);
  wck_ref_item *work = wc_alloc(t, part.cols, sizeof *work);
  wc_model_begin(t);
  wck_ref_topk_rows(j->order, in, part.rows, part.cols, part.stride, part.k, expected, indices,
                    work);
  wc_model_end(t);
  char *got = memcpy(wc_alloc(t, results, size), values_of(j, span.first), results * size);
  for (uint64_t row = 0; !part.sorted && row < part.rows; row++)
    qsort(got + row * part.k * size, part.k, size, j->order->compare);
  wc_expect_ties(t, part.values, part.type, span.first * part.k, results, expected, got);
}

static void check_indices(wc_test *t, uint64_t first, uint64_t count, void *state) {
  const judging *j = state;
  const uint64_t k = j->top.k;
  const row_span span = rows_starting_in(first, count, k);
  uint8_t *seen = wc_alloc(t, span.first < span.end ? j->top.cols / 8 + 1 : 0, 1);
  for (uint64_t start = span.first * k; start < span.end * k; start += k) {
    for (uint64_t i = start; i < start + k; i++) {
      const uint64_t index = index_at(j, i);
      if (index >= j->top.cols)
        wc_fail(t, "indices[%" PRIu64 "] is %" PRIu64 ", past the end of %s", i, index,
                j->top.rows > 1 ? "its row" : "the input");
      if (seen[index / 8] >> index % 8 & 1)
        wc_fail(t, "indices[%" PRIu64 "] is %" PRIu64 ", as an earlier one%s is", i, index,
                j->top.rows > 1 ? " of its row" : "");
      seen[index / 8] |= (uint8_t)(1U << index % 8);
    }
    for (uint64_t i = start; i < start + k; i++)
      seen[index_at(j, i) / 8] = 0;
  }
}

static void check_sources(wc_test *t, uint64_t first, uint64_t count, void *state) {
  const judging *j = state;
  const wc_top *top = &j->top;
  for (uint64_t i = first; i < first + count; i++) {
    const uint64_t place = i / top->k * top->stride + index_at(j, i);
    const wc_scalar source = wc_element(top->type, wc_before(t, top->in, place, 1), 0);
    const wc_scalar value = wc_element(top->type, j->values, i);
    if (source.bits != value.bits)
      wc_fail(t, "values[%" PRIu64 "] is %s, but its index is %" PRIu64 ", where %s has %s", i,
              wc_list(t, top->type, 1, &value), index_at(j, i),
              top->rows > 1 ? "its row" : "the input", wc_list(t, top->type, 1, &source));
  }
}

static void count_chunk(wc_test *t, uint64_t first, uint64_t count, void *state) {
  const judging *j = state;
  const uint64_t stride = j->top.stride, end = first + count;
  const char *in = wc_before(t, j->top.in, first, count);
  for (uint64_t row = first / stride; row * stride < end; row++) {
    const uint64_t from = greater(row * stride, first),
                   to = lesser(row * stride + j->top.cols, end);
    const row_census *census = &j->censuses[row];
    uint64_t *counts = wc_alloc(t, 2 * census->level_count, sizeof *counts);
    if (from < to)
      wck_ref_count_levels(j->counted_by, in + (from - first) * j->order->size, to - from,
                           census->levels, census->level_count, counts);
    for (size_t i = 0; i < 2 * census->level_count; i++)
      if (counts[i] != 0) /* other chunks may hold parts of the row */
        __atomic_fetch_add(&census->in_row[i], counts[i], __ATOMIC_RELAXED);
  }
}

/* Prepares a row's census for some of its values. */
static void mark(wc_test *t, const judging *j, uint64_t row, const char *marks, size_t count) {
  row_census *census = &j->censuses[row];
  census->levels = wc_alloc(t, count, sizeof *census->levels);
  for (size_t i = 0; i < count; i++)
    census->levels[i] = j->counted_by->level(marks + i * j->order->size);
  census->level_count = wc_sort_distinct(census->levels, count);
  census->in_values = wc_alloc(t, 2 * census->level_count, sizeof *census->in_values);
  census->in_row = wc_alloc(t, 2 * census->level_count, sizeof *census->in_row);
  wck_ref_count_levels(j->counted_by, values_of(j, row), j->top.k, census->levels,
                       census->level_count, census->in_values);
}

/* Without indices, the values are different elements if no bits occur more often than in the row.
 * The order of an unsigned type tells all bit patterns apart. */
static void check_bits(wc_test *t, judging *j) {
  const size_t size = j->order->size;
  j->counted_by = wc_order_of(size == 2 ? WC_U16 : size == 4 ? WC_U32 : WC_U64);
  for (uint64_t row = 0; row < j->top.rows; row++)
    mark(t, j, row, values_of(j, row), j->top.k);
  wc_in_chunks(t, wc_top_input_length(&j->top), count_chunk, j);
  for (uint64_t i = 0; i < j->top.rows * j->top.k; i++) {
    const row_census *census = &j->censuses[i / j->top.k];
    const char *value = j->values + i * size;
    const size_t at =
        2 * wck_ref_find_level(census->levels, census->level_count, j->counted_by->level(value)) +
        1;
    if (census->in_values[at] > census->in_row[at])
      wc_fail(t, "values holds %s more often than %s does", wc_list(t, j->top.type, 1, value),
              j->top.rows > 1 ? "its row" : "the input");
  }
}

/* Also checks the order of a sorted row. */
static const char *least_of_row(wc_test *t, const judging *j, uint64_t row) {
  const char *least = values_of(j, row);
  for (uint64_t i = row * j->top.k + 1; i < (row + 1) * j->top.k; i++) {
    const char *value = j->values + i * j->order->size;
    if (j->order->compare(least, value) <= 0)
      least = value;
    else if (j->top.sorted)
      wc_fail(t, "values[%" PRIu64 "] is %s, which is above the %s before it", i,
              wc_list(t, j->top.type, 1, value), wc_list(t, j->top.type, 1, least));
  }
  return least;
}

static void check_by_counting(wc_test *t, judging *j) {
  j->counted_by = j->order;
  for (uint64_t row = 0; row < j->top.rows; row++)
    mark(t, j, row, least_of_row(t, j, row), 1);
  wc_in_chunks(t, wc_top_input_length(&j->top), count_chunk, j);
  for (uint64_t row = 0; row < j->top.rows; row++) {
    const uint64_t held = j->censuses[row].in_values[0], above = j->censuses[row].in_row[0];
    if (held == above)
      continue;
    if (j->top.rows > 1)
      wc_tell(t, "the wrong row is row %" PRIu64, row);
    wc_fail(t,
            "values holds %s, but only %" PRIu64 " of the %" PRIu64 " elements that are above that",
            wc_list(t, j->top.type, 1, least_of_row(t, j, row)), held, above);
  }
}

void wc_top_judge(wc_test *t, const wc_top *top) {
  const bool values_only = wc_entry_traits(t)->values_only;
  const uint64_t results = top->rows * top->k;
  judging j = {.top = *top,
               .order = wc_order_of(top->type),
               .values = wc_after(t, top->values, 0, results),
               .indices = wc_after(t, top->indices, 0, values_only ? 0 : results),
               .censuses = wc_alloc(t, top->rows, sizeof *j.censuses)};
  if (results > 0 && top->cols <= WC_SORTED_UP_TO) {
    if (!top->sorted)
      wc_tell(t, "values are compared after sorting them");
    wc_in_chunks(t, wc_top_input_length(top), compare_with_model, &j);
  }
  if (results > 0 && !wc_failed(t)) {
    if (values_only) {
      wc_expect_unchanged(t, top->indices, 0, results);
      check_bits(t, &j);
    } else {
      wc_in_chunks(t, results, check_indices, &j);
      if (!wc_failed(t))
        wc_in_chunks(t, results, check_sources, &j);
    }
    if (top->cols > WC_SORTED_UP_TO && !wc_failed(t))
      check_by_counting(t, &j);
  }
  wc_traffic(t, top->rows * (top->cols + top->k) * j.order->size +
                    (values_only ? 0 : results * wc_type_size(top->index_type)));
  wc_show(t, results, top->values, values_only ? NULL : top->indices);
}
