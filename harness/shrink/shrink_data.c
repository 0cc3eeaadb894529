#include "shrink/shrink_data.h"

#include "case/bits.h"

#include <string.h>

/* A pass stops after this many misses in a row: the rest of the array is then needed too. */
enum { PATIENCE = 96 };

typedef enum { TO_ZERO, TO_ONE, TO_ORDINARY, DELETE } edit;

/* A report says that a case needs the special floats that are left, so each must have been tried
 * as an ordinary number of its sign. */
static bool make_ordinary(wc_data *data, uint64_t first, uint64_t end) {
  const wc_type type = data->type;
  bool changed = false;
  for (uint64_t i = first; i < end; i++) {
    const uint64_t bits = wc_element(type, data->values, i).bits;
    if (wc_is_nan(type, bits) || wc_is_inf(type, bits) || wc_is_subnormal(type, bits)) {
      wc_set_element(type, data->values, i,
                     (wc_scalar){wc_whole_bits(type, 1) | (bits & wc_sign_bit(type))});
      changed = true;
    }
  }
  return changed;
}

static bool overwrite(wc_data *data, uint64_t first, uint64_t end, edit how) {
  if (how == TO_ORDINARY)
    return make_ordinary(data, first, end);
  const wc_scalar simple = {wc_whole_bits(data->type, how == TO_ONE)};
  bool changed = false;
  for (uint64_t i = first; i < end; i++) {
    const uint64_t bits = wc_element(data->type, data->values, i).bits;
    if (bits != 0 && bits != simple.bits) {
      wc_set_element(data->type, data->values, i, simple);
      changed = true;
    }
  }
  return changed;
}

/* Whether two names belong to the same step of a history, as "3:keys" and "3:n" do. */
static bool same_scope(const char *a, const char *b) {
  const char *colon = strrchr(a, ':');
  return colon ? strncmp(a, b, (size_t)(colon - a) + 1) == 0 : !strchr(b, ':');
}

/* Deletes the elements from each array that is as long as `from`, and lowers the size to match. */
static bool delete_range(wc_case *c, const wc_record *record, const wc_data *from, uint64_t first,
                         uint64_t end) {
  const uint64_t n = from->n;
  const wc_draw *size = record->draws, *last = size + record->draw_count;
  while (size < last &&
         !(size->kind == WC_DRAW_SIZE && size->value == n && same_scope(size->name, from->name)))
    size++;
  if (size == last || n - (end - first) < size->least)
    return false;
  wc_case_set_number(c, size->name, n - (end - first));
  for (wc_data *data = c->data; data < c->data + c->data_count; data++)
    if (data->n == n && same_scope(data->name, from->name)) {
      const size_t width = wc_type_size(data->type);
      uint8_t *bytes = data->values;
      memmove(bytes + first * width, bytes + end * width, (n - end) * width);
      data->n -= end - first;
    }
  return true;
}

static bool is_zero(const wc_data *data, uint64_t first, uint64_t end) {
  while (first < end && wc_element(data->type, data->values, first).bits == 0)
    first++;
  return first == end;
}

/* Edits the whole array, then halves, then quarters, down to single elements. */
static void edit_array(wc_shrinker *s, size_t index, edit how) {
  const wc_case *best = &s->failure->c;
  uint32_t misses = 0;
  for (uint64_t span = wc_low_bits(wc_bit_width(best->data[index].n)) + 1; span; span /= 2)
    for (uint64_t first = 0; index < best->data_count && first < best->data[index].n;) {
      if (misses == (how == DELETE ? PATIENCE / 2 : PATIENCE) || !wc_shrink_may_go_on(s))
        return;
      const uint64_t n = best->data[index].n, end = wc_min(first + span, n);
      if (how == DELETE || !is_zero(&best->data[index], first, end)) {
        wc_case candidate = wc_case_copy(best);
        wc_data *data = &candidate.data[index];
        if (how == DELETE ? delete_range(&candidate, &s->failure->record, data, first, end)
                          : overwrite(data, first, end, how))
          misses = wc_shrink_try(s, &candidate) ? 0 : misses + 1;
        wc_case_free(&candidate);
      }
      if (index >= best->data_count || best->data[index].n == n) /* else the rest moved here */
        first = end;
    }
}

void wc_shrink_data(wc_shrinker *s) {
  static const edit order[] = {DELETE, TO_ZERO, TO_ONE, TO_ORDINARY};
  for (size_t how = 0; how < WC_COUNT(order); how++)
    for (size_t i = 0; i < s->failure->c.data_count; i++)
      edit_array(s, i, order[how]);
}
