#include "pairs/decoys.h"

#include "pairs/bounds.h"

#include <float.h>
#include <string.h>

enum { MIN_N = 1 << 17 }; /* shorter inputs are sampled in other ways, or not at all */

__extension__ typedef unsigned __int128 wide;

static uint64_t max_size_for_multiselect(uint64_t n) { return lesser(n / 8, 32768); }

static uint64_t place_for_multiselect(uint64_t i, uint64_t size, uint64_t n) {
  const uint64_t begin = i * n / size, length = (i + 1) * n / size - begin;
  uint64_t hash = (i + 1) * 0x9e3779b97f4a7c15u + n;
  hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93u;
  return begin + (hash ^ hash >> 32) % length;
}

const wc_sampling wc_multiselect_sampling = {8192, max_size_for_multiselect, place_for_multiselect};

static uint64_t max_size_for_topk(uint64_t n) { return greater(lesser(n / 8, 32768), n / 2048); }

static uint64_t place_for_topk(uint64_t i, uint64_t size, uint64_t n) {
  uint32_t hash = (uint32_t)(i + n) * 0x9e3779b1u;
  hash = (hash ^ hash >> 15) * 0x85ebca6bu;
  return (uint64_t)((wide)(i << 32 | hash) * n / size >> 32);
}

const wc_sampling wc_topk_sampling = {1024, max_size_for_topk, place_for_topk};

/* The i-th least finite value. Decoys differ, since a kernel may have a short cut for ties. */
static wc_scalar decoy(wc_type type, uint64_t i) {
  if (wc_type_is_float(type))
    return (wc_scalar){wc_from_real(type, type == WC_F32 ? -FLT_MAX : -DBL_MAX).bits - i};
  return (wc_scalar){(uint64_t)wc_type_is_signed(type) << (8 * wc_type_size(type) - 1) | i};
}

wc_array *wc_input_with_decoys(wc_test *t, uint64_t n, const wc_sampling *sampling) {
  const wc_type type = wc_entry_type(t);
  const wc_domain domain = {.ranked = true};
  if (!wc_choice(t, "decoys", "no yes:0"))
    return wc_input(t, "in", type, n, &domain);
  if (n < MIN_N)
    wc_reject(t, "decoys need n of at least %d", MIN_N);
  void *data = wc_alloc(t, n, wc_type_size(type));
  memcpy(data, wc_before(t, wc_values(t, "others", type, n, &domain), 0, n),
         n * wc_type_size(type));
  uint64_t planted = 0;
  for (uint64_t size = sampling->min_size; size <= sampling->max_size(n); size *= 2)
    for (uint64_t i = 0; i < size; i++)
      wc_set_element(type, data, sampling->place(i, size, n), decoy(type, planted++));
  return wc_input_from(t, "in", type, n, data);
}
