/* A sequential cuckoo filter. An insert searches all that it can reach, so it is refused only if no
 * placement of the fingerprints has room for it. docs/filter.md defines the hash. */
#ifndef WCK_REF_FILTER_H
#define WCK_REF_FILTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint32_t segments, buckets; /* buckets in each segment */
  uint32_t slots, bits;
  uint32_t *table; /* wck_ref_filter_slots fingerprints, bucket by bucket; 0 is an empty slot */
  size_t *work;    /* for inserts: 2 * buckets zeros */
} wck_ref_filter;

/* A fingerprint in one of its two buckets, which are numbered through the whole table. */
typedef struct {
  size_t bucket;
  uint32_t fingerprint;
} wck_ref_filter_item;

size_t wck_ref_filter_slots(const wck_ref_filter *filter);
wck_ref_filter_item wck_ref_filter_hash(const wck_ref_filter *filter, uint64_t key);
/* The same fingerprint in its other bucket. */
wck_ref_filter_item wck_ref_filter_flip(const wck_ref_filter *filter, wck_ref_filter_item item);

bool wck_ref_filter_insert(wck_ref_filter *filter, wck_ref_filter_item item);
bool wck_ref_filter_contains(const wck_ref_filter *filter, wck_ref_filter_item item);
bool wck_ref_filter_erase(wck_ref_filter *filter, wck_ref_filter_item item);

#endif
