#include "set.h"

#include <stdbool.h>
#include <string.h>

static size_t count_below(const wck_ref_set *set, uint64_t key) {
  size_t low = 0, high = set->count;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (set->keys[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

wck_set_result wck_ref_set_apply(wck_ref_set *set, wck_set_op op, uint64_t key) {
  const size_t at = count_below(set, key);
  const bool held = at < set->count && set->keys[at] == key;
  if (op == WCK_SET_INSERT) {
    if (held)
      return WCK_SET_NO;
    if (set->count == set->capacity)
      return WCK_SET_FULL;
    memmove(set->keys + at + 1, set->keys + at, (set->count++ - at) * sizeof key);
    set->keys[at] = key;
    return WCK_SET_YES;
  }
  if (op == WCK_SET_ERASE && held)
    memmove(set->keys + at, set->keys + at + 1, (--set->count - at) * sizeof key);
  return held ? WCK_SET_YES : WCK_SET_NO;
}

size_t wck_ref_set_range(const wck_ref_set *set, uint64_t first, uint64_t last, size_t *start) {
  *start = count_below(set, first);
  if (first > last)
    return 0;
  return (last == UINT64_MAX ? set->count : count_below(set, last + 1)) - *start;
}
