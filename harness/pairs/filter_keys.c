/* The families of keys that a history inserts and looks up. */
#include "pairs/filter.h"

typedef enum { SEQUENTIAL, RANDOM, STRIDED, HIGH_HALF, EXTREMES, COPIES, KNOWN } family;

static uint64_t random_key(uint64_t seed, uint64_t i) { return wc_scramble(wc_scramble(seed) + i); }

uint64_t *wc_filter_random_keys(wc_test *t, uint64_t seed, uint64_t n) {
  uint64_t *keys = wc_alloc(t, n, sizeof *keys);
  for (uint64_t i = 0; i < n; i++)
    keys[i] = wc_usable_key(t, random_key(seed, i));
  return keys;
}

/* The two ends of the range, then values beside the other edges that code reserves or truncates. */
static uint64_t extreme_key(uint64_t i) {
  static const uint64_t edges[] = {0, UINT64_C(1) << 32, UINT64_C(1) << 63, UINT64_C(1) << 31};
  const uint64_t edge = edges[i / 2 % 4], distance = i / 8;
  return i % 2 ? edge - 1 - distance : edge + distance;
}

uint64_t *wc_filter_draw_keys(const wc_filter *f, uint64_t n, const uint64_t *known,
                              uint64_t known_count) {
  wc_test *t = f->t;
  const family kind = (family)wc_choice(
      t, "family", "sequential:2 random:5 strided:2 high-half:2 extremes:2 copies:3 known:2");
  const uint64_t seed = wc_integer(t, "seed", 0, UINT32_MAX), salt = wc_scramble(seed);
  /* Up to twice what a key's two buckets hold, and a few more. */
  const uint64_t copies = kind == COPIES ? wc_count(t, "copies", 2, 4 * f->slots + 3) : 1;
  const uint64_t distinct = (n + copies - 1) / copies;
  uint64_t *keys = wc_alloc(t, n, sizeof *keys);
  for (uint64_t i = 0; i < n; i++) {
    if (kind == SEQUENTIAL)
      keys[i] = (seed % 2 ? seed : 0) + i;
    else if (kind == STRIDED) /* by a power of two, or by the bucket count */
      keys[i] = seed + i * (salt % 4 ? UINT64_C(2) << (salt >> 8) % 47 : f->buckets);
    else if (kind == HIGH_HALF)
      keys[i] = (salt % 2 ? random_key(seed, i) : i) << 32 | seed;
    else if (kind == EXTREMES)
      keys[i] = extreme_key(i ^ seed % 2);
    else if (kind == COPIES) /* side by side, or spread over the batch */
      keys[i] = random_key(seed, salt % 2 ? i / copies : i % distinct);
    else if (kind == KNOWN && known_count > 0)
      keys[i] = known[random_key(seed, i) % known_count];
    else
      keys[i] = random_key(seed, i);
  }
  wc_own_values(t, "keys", WC_U64, n, keys, &(wc_domain){.keys = true});
  return keys;
}
