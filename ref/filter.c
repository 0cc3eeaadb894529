#include "filter.h"

size_t wck_ref_filter_slots(const wck_ref_filter *filter) {
  return (size_t)filter->segments * filter->buckets * filter->slots;
}

/* floor(range * fraction / 2^32) */
static uint32_t scale(uint32_t fraction, uint64_t range) {
  return (uint32_t)(fraction * range >> 32);
}

wck_ref_filter_item wck_ref_filter_hash(const wck_ref_filter *filter, uint64_t key) {
  uint64_t hash = key + UINT64_C(0x9e3779b97f4a7c15);
  hash ^= hash >> 32;
  hash *= UINT64_C(0xff51afd7ed558ccd);
  hash ^= hash >> 32;
  hash *= UINT64_C(0xc4ceb9fe1a85ec53);
  hash ^= hash >> 32;
  const size_t segment = (size_t)((unsigned __int128)hash * filter->segments >> 64);
  const uint32_t bucket = scale((uint32_t)(hash * filter->segments >> 32), filter->buckets);
  return (wck_ref_filter_item){segment * filter->buckets + bucket,
                               1 + scale((uint32_t)hash, (UINT64_C(1) << filter->bits) - 2)};
}

wck_ref_filter_item wck_ref_filter_flip(const wck_ref_filter *filter, wck_ref_filter_item item) {
  uint32_t hash = item.fingerprint * UINT32_C(0x9e3779b1);
  hash ^= hash >> 15;
  hash *= UINT32_C(0x85ebca6b);
  const size_t buckets = filter->buckets, local = item.bucket % buckets;
  item.bucket = item.bucket - local + (scale(hash, buckets) + buckets - local) % buckets;
  return item;
}

static uint32_t *find(const wck_ref_filter *filter, size_t bucket, uint32_t value) {
  for (size_t slot = bucket * filter->slots; slot < (bucket + 1) * filter->slots; slot++)
    if (filter->table[slot] == value)
      return &filter->table[slot];
  return NULL;
}

static uint32_t *find_item(const wck_ref_filter *filter, wck_ref_filter_item item) {
  uint32_t *slot = find(filter, item.bucket, item.fingerprint);
  return slot ? slot : find(filter, wck_ref_filter_flip(filter, item).bucket, item.fingerprint);
}

bool wck_ref_filter_contains(const wck_ref_filter *filter, wck_ref_filter_item item) {
  return find_item(filter, item) != NULL;
}

bool wck_ref_filter_erase(wck_ref_filter *filter, wck_ref_filter_item item) {
  uint32_t *slot = find_item(filter, item);
  if (slot)
    *slot = 0;
  return slot != NULL;
}

/* A breadth-first search over the buckets of one segment. A bucket's `via` is 0 until it is
 * reached, then START or 1 + the slot whose fingerprint could move into it. */
#define START SIZE_MAX
typedef struct {
  size_t *queue, *via;
  size_t length, buckets;
} search;

static void reach(search *s, size_t bucket, size_t via) {
  if (s->via[bucket % s->buckets] == 0) {
    s->via[bucket % s->buckets] = via;
    s->queue[s->length++] = bucket;
  }
}

bool wck_ref_filter_insert(wck_ref_filter *filter, wck_ref_filter_item item) {
  search s = {filter->work, filter->work + filter->buckets, 0, filter->buckets};
  reach(&s, item.bucket, START);
  reach(&s, wck_ref_filter_flip(filter, item).bucket, START);
  uint32_t *hole = NULL;
  size_t bucket = 0;
  for (size_t next = 0; !hole && next < s.length; next++) {
    bucket = s.queue[next];
    hole = find(filter, bucket, 0);
    for (size_t slot = bucket * filter->slots; !hole && slot < (bucket + 1) * filter->slots;
         slot++) {
      const wck_ref_filter_item held = {bucket, filter->table[slot]};
      reach(&s, wck_ref_filter_flip(filter, held).bucket, 1 + slot);
    }
  }
  while (hole && s.via[bucket % s.buckets] != START) {
    const size_t slot = s.via[bucket % s.buckets] - 1;
    *hole = filter->table[slot];
    hole = &filter->table[slot];
    bucket = slot / filter->slots;
  }
  if (hole)
    *hole = item.fingerprint;
  for (size_t i = 0; i < s.length; i++)
    s.via[s.queue[i] % s.buckets] = 0;
  return hole != NULL;
}
