/* An ordered set of 64-bit keys, as a sorted array, one operation at a time. */
#ifndef WCK_REF_SET_H
#define WCK_REF_SET_H

#include <stddef.h>
#include <stdint.h>

typedef enum { WCK_SET_CONTAINS, WCK_SET_INSERT, WCK_SET_ERASE, WCK_SET_OP_COUNT } wck_set_op;
typedef enum { WCK_SET_NO, WCK_SET_YES, WCK_SET_FULL, WCK_SET_RESULT_COUNT } wck_set_result;

typedef struct {
  uint64_t *keys; /* the caller's, ascending, with room for `capacity` */
  size_t count, capacity;
} wck_ref_set;

wck_set_result wck_ref_set_apply(wck_ref_set *set, wck_set_op op, uint64_t key);

/* Returns how many keys lie in [first, last]. They begin at set->keys[*start]. */
size_t wck_ref_set_range(const wck_ref_set *set, uint64_t first, uint64_t last, size_t *start);

#endif
