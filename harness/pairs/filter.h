/* What the files of the filter pair share. docs/filter.md lists the clauses that they judge. */
#ifndef WC_PAIRS_FILTER_H
#define WC_PAIRS_FILTER_H

#include "pairs/bounds.h"
#include "ref/filter.h"

#include <warpcheck/pair.h>

/* In the order of the pair's `functions`. */
typedef enum {
  WC_FILTER_CREATE,
  WC_FILTER_INSERT,
  WC_FILTER_CONTAINS,
  WC_FILTER_ERASE,
  WC_FILTER_INSPECT,
  WC_FILTER_DESTROY
} wc_filter_function;

#define WC_FILTER_MAX_BUCKETS (UINT64_C(1) << 31)

/* The subject's filter. */
typedef struct {
  wc_test *t;
  uint64_t buckets; /* as asked for */
  uint32_t slots, bits;
  bool exact;            /* it shows its table, so it has the model's hash */
  wck_ref_filter layout; /* if so, its geometry, with no table */
  bool uncertain;        /* a call failed, so it may hold more than is known */
  bool excused;          /* it is `lossy-overflow`, and has refused a key */
} wc_filter;

/* Keys on the host, or else generated ones. */
typedef struct {
  const uint64_t *host;
  const wc_array *values;
  uint64_t first, n;
  bool whole; /* they are all of `values`, so the device can make them */
} wc_filter_keys;

typedef struct {
  uint64_t done; /* how many keys were passed; min-n can leave the last ones out */
  uint64_t ones; /* how many of their results are 1 */
  bool denied;   /* it ran out of memory at an insert or an erase, and no result counts */
} wc_filter_answer;

/* ---- filter_calls.c ---- */

void wc_filter_create(wc_filter *f);
/* Makes as many calls as max-n needs. `results` gets a 0 or 1 for each key done, unless it is NULL.
 * `timing` may be NULL. */
wc_filter_answer wc_filter_call(wc_filter *f, wc_filter_function function, wc_filter_keys keys,
                                uint8_t *results, const char *timing);
/* The same, and fails unless every result is `expected`. The message ends with `why`. */
wc_filter_answer wc_filter_demand(wc_filter *f, wc_filter_function function, wc_filter_keys keys,
                                  uint8_t *results, bool expected, const char *why);
/* Fails because a lookup disagrees with the model. */
_Noreturn void wc_filter_fail_answer(wc_test *t, uint64_t key, bool found);
/* Copies an exact subject's fingerprints to `table`. */
void wc_filter_read_table(wc_filter *f, uint32_t *table);
/* `t` may be a chunk's handle. */
const uint64_t *wc_filter_read_keys(wc_test *t, wc_filter_keys keys, uint64_t first, uint64_t n);

/* ---- filter_keys.c ---- */

/* Draws a family and `n` keys of it, as the case's values "keys". A family may repeat `known`. */
uint64_t *wc_filter_draw_keys(const wc_filter *f, uint64_t n, const uint64_t *known,
                              uint64_t known_count);
/* Distinct keys that look random. */
uint64_t *wc_filter_random_keys(wc_test *t, uint64_t seed, uint64_t n);

/* ---- filter_history.c: batches of any keys, each judged against all that came before ---- */

void wc_filter_test_history(wc_filter *f, uint64_t n);
void wc_filter_test_file(wc_filter *f, uint64_t n);

/* ---- filter_fill.c: random keys in any number, and the rates ---- */

typedef struct {
  uint64_t keys, batches, lookups;
  double hot; /* for `bench`: the share of the hits that ask for one key */
} wc_filter_fill;

void wc_filter_test_fill(wc_filter *f, wc_filter_fill fill, bool bench);
/* With at least these slots and buckets, 99% of random keys must fit, up to max-load. */
enum { WC_FILTER_PROMISE_SLOTS = 4, WC_FILTER_PROMISE_BUCKETS = 256 };

/* True if `events` or more, in `trials` with probability `rate` each, have a chance under 10^-12.
 */
bool wc_filter_exceeds(uint64_t events, uint64_t trials, double rate);

#endif
