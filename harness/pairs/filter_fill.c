/* Fills a new filter with random keys, looks up those and others, and empties it. This judges the
 * two rates, is what `bench` times, and works in chunks, so that it suits any size.
 *
 * A table that is shown must have the checksum of the stored keys. It is then one placement of
 * them, and the model's lookup in it fixes every answer. */
#include "pairs/filter.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct {
  wc_filter *f;
  wc_test *t;
  bool bench, timed;
  uint64_t batches;
  double hot;
  uint64_t *hits; /* if `hot` is not 0 */
  wc_filter_keys offered, absent;
  wc_filter_keys kept; /* those of `offered` that were stored */
  uint8_t *results;    /* of the latest call */
  uint64_t *compacted;
  wck_ref_filter shown;
  _Atomic uint64_t checksum;
} filling;

/* By the Chernoff bound. The clauses allow 10^-9; the rest is margin for refusals, which are not
 * quite independent. */
bool wc_filter_exceeds(uint64_t events, uint64_t trials, double rate) {
  const double seen = (double)events, others = (double)(trials - events), all = (double)trials;
  if (seen <= rate * all)
    return false;
  const double surprise =
      seen * log(seen / all / rate) + (others > 0 ? others * log(others / all / (1 - rate)) : 0);
  return surprise > log(1e12);
}

static double percent_of_slots(const wc_filter *f, uint64_t keys) {
  return 100 * (double)keys / (double)(f->buckets * f->slots);
}

static void keep_stored(wc_test *chunk, uint64_t first, uint64_t count, void *state) {
  filling *s = state;
  const uint64_t *keys = wc_filter_read_keys(chunk, s->offered, first, count);
  const uint8_t *stored = s->results + first;
  uint64_t kept = 0;
  for (uint64_t i = 0; i < count; i++)
    kept += stored[i];
  wc_turn_begin(chunk);
  uint64_t *to = s->compacted + s->kept.n;
  s->kept.n += kept;
  wc_turn_end(chunk);
  for (uint64_t i = 0; i < count; i++)
    if (stored[i])
      *to++ = keys[i];
}

/* Except in `bench`, a batch ends at the promised load, so that it can be judged by that promise.
 */
static void insert_all(filling *s) {
  wc_filter *f = s->f;
  const uint64_t n = s->offered.n, most = (n + s->batches - 1) / s->batches;
  const bool promises =
      f->slots >= WC_FILTER_PROMISE_SLOTS && f->buckets >= WC_FILTER_PROMISE_BUCKETS;
  const uint64_t promised =
      promises ? f->buckets * f->slots * wc_entry_traits(s->t)->max_load / 100 : 0;
  uint64_t offered = 0, stored = 0, before_refusal = 0;
  for (wc_filter_keys batch = s->offered; batch.first < n; batch.first += batch.n) {
    batch.n =
        lesser(most, (batch.first < promised && !s->bench ? lesser(promised, n) : n) - batch.first);
    batch.whole = batch.n == n;
    uint8_t *results = s->results + batch.first;
    const bool judged = batch.first + batch.n <= promised && !f->excused;
    if (!s->bench)
      wc_tell(s->t, "insert %" PRIu64 " random keys", batch.n);
    const wc_filter_answer answer = wc_filter_call(f, WC_FILTER_INSERT, batch, results, "insert");
    memset(results + answer.done, 0, batch.n - answer.done);
    offered += answer.done;
    stored += answer.ones;
    before_refusal = stored == offered ? stored : before_refusal;
    if (judged && wc_filter_exceeds(offered - stored, offered, 0.01))
      wc_fail(s->t,
              "%" PRIu64 " of %" PRIu64 " random keys are refused by %.0f%% load, where 99%% must "
              "fit (max-load=P declares a lower limit)",
              offered - stored, offered, percent_of_slots(f, offered));
  }
  s->kept = s->offered;
  if (stored < n) {
    s->compacted = s->compacted ? s->compacted : wc_alloc(s->t, n, sizeof *s->compacted);
    s->kept = (wc_filter_keys){.host = s->compacted};
    wc_in_chunks(s->t, n, keep_stored, s);
  }
  if (!s->bench || s->timed)
    return;
  wc_figure(s->t, "refused", (double)(offered - stored));
  wc_figure(s->t, "load %", percent_of_slots(f, stored));
  if (s->batches > 1)
    wc_figure(s->t, "load % before a refusal", percent_of_slots(f, before_refusal));
}

/* A hash of a stored fingerprint that does not depend on which of its two buckets holds it. */
static uint64_t digest(const wck_ref_filter *layout, wck_ref_filter_item item) {
  const uint64_t lower = lesser(item.bucket, wck_ref_filter_flip(layout, item).bucket);
  return wc_scramble(lower << 32 | item.fingerprint);
}

static void add_keys(wc_test *chunk, uint64_t first, uint64_t count, void *state) {
  filling *s = state;
  const uint64_t *keys = wc_filter_read_keys(chunk, s->kept, first, count);
  uint64_t sum = 0;
  for (uint64_t i = 0; i < count; i++)
    sum += digest(&s->shown, wck_ref_filter_hash(&s->shown, keys[i]));
  s->checksum += sum;
}

static void subtract_slots(wc_test *chunk, uint64_t first, uint64_t count, void *state) {
  (void)chunk;
  filling *s = state;
  const wck_ref_filter *shown = &s->shown;
  uint64_t sum = 0;
  for (uint64_t i = first; i < first + count; i++)
    if (shown->table[i])
      sum += digest(shown, (wck_ref_filter_item){i / shown->slots, shown->table[i]});
  s->checksum -= sum;
}

static bool is_exact(const filling *s) { return s->f->exact && !s->f->excused; }

static void check_table(filling *s) {
  if (!is_exact(s))
    return;
  const size_t slots = wck_ref_filter_slots(&s->f->layout);
  if (!s->shown.table) {
    s->shown = s->f->layout;
    s->shown.table = wc_alloc(s->t, slots, sizeof *s->shown.table);
  }
  wc_filter_read_table(s->f, s->shown.table);
  wc_in_chunks(s->t, s->kept.n, add_keys, s);
  wc_in_chunks(s->t, slots, subtract_slots, s);
  if (s->checksum != 0)
    wc_fail(s->t,
            "the table does not hold just the fingerprints of the %" PRIu64 " stored keys, each in "
            "one of its buckets",
            s->kept.n);
}

static void check_answers(wc_test *chunk, uint64_t first, uint64_t count, void *state) {
  const filling *s = state;
  const uint64_t *keys = wc_filter_read_keys(chunk, s->absent, first, count);
  const uint8_t *found = s->results + first;
  for (uint64_t i = 0; i < count; i++)
    if (found[i] != wck_ref_filter_contains(&s->shown, wck_ref_filter_hash(&s->shown, keys[i])))
      wc_filter_fail_answer(chunk, keys[i], found[i]);
}

static void check_misses(filling *s) {
  wc_filter *f = s->f;
  wc_tell(s->t, "look up %" PRIu64 " other random keys", s->absent.n);
  const wc_filter_answer answer =
      wc_filter_call(f, WC_FILTER_CONTAINS, s->absent, s->results, NULL);
  const double bound = ldexp(4.0 * f->slots, -(int)f->bits);
  if (!f->excused && wc_filter_exceeds(answer.ones, answer.done, bound))
    wc_fail(s->t,
            "%" PRIu64 " of %" PRIu64 " keys never inserted are found; the rate must stay under "
            "4 * slots / 2^bits = %.3g%%",
            answer.ones, answer.done, 100 * bound);
  if (is_exact(s))
    wc_in_chunks(s->t, answer.done, check_answers, s);
  if (s->bench)
    wc_figure(s->t, "false positives %", 100 * (double)answer.ones / (double)answer.done);
}

static void mix_in_hot_key(wc_test *chunk, uint64_t first, uint64_t count, void *state) {
  const filling *s = state;
  const uint64_t hot_key = *wc_filter_read_keys(chunk, s->kept, 0, 1);
  const uint64_t *keys = wc_filter_read_keys(chunk, s->kept, first, count);
  for (uint64_t i = 0; i < count; i++)
    s->hits[first + i] =
        (double)(wc_scramble(first + i) >> 11) * 0x1p-53 < s->hot ? hot_key : keys[i];
}

/* The stored keys, with the first of them in the place of a share of the others. */
static wc_filter_keys hot_hits(filling *s) {
  s->hits = s->hits ? s->hits : wc_alloc(s->t, s->offered.n, sizeof *s->hits);
  wc_in_chunks(s->t, s->kept.n, mix_in_hot_key, s);
  return (wc_filter_keys){.host = s->hits, .n = s->kept.n};
}

static void judge(filling *s) {
  wc_filter *f = s->f;
  wc_filter_create(f);
  insert_all(s);
  wc_filter_demand(f, WC_FILTER_CONTAINS, s->kept, s->results, true, "though it was stored");
  if (s->hot > 0)
    wc_filter_demand(f, WC_FILTER_CONTAINS, hot_hits(s), s->results, true, "though it was stored");
  check_table(s);
  check_misses(s);
  if (!wc_entry_function(s->t, WC_FILTER_ERASE) || wc_failed(s->t))
    return;
  wc_tell(s->t, "erase the %" PRIu64 " stored keys", s->kept.n);
  if (wc_filter_demand(f, WC_FILTER_ERASE, s->kept, s->results, true, "though it was stored").done <
      s->kept.n)
    return;
  wc_filter_demand(f, WC_FILTER_CONTAINS, s->kept, s->results, false, "though the filter is empty");
  s->kept.n = 0;
  check_table(s);
}

/* A filter that was emptied is used again, so whatever it allocates on first use is not timed. */
static void time_calls(filling *s) {
  wc_filter *f = s->f;
  bool exists = false;
  while (wc_next_repetition(s->t)) {
    if (!exists)
      wc_filter_create(f);
    insert_all(s);
    wc_filter_call(f, WC_FILTER_CONTAINS, s->hot > 0 ? hot_hits(s) : s->kept, NULL, "hit");
    wc_filter_call(f, WC_FILTER_CONTAINS, s->absent, NULL, "miss");
    exists = wc_entry_function(s->t, WC_FILTER_ERASE) &&
             wc_filter_call(f, WC_FILTER_ERASE, s->kept, NULL, "erase").done == s->kept.n &&
             !f->excused;
    if (!exists)
      wc_destroy(s->t);
  }
}

static wc_filter_keys random_keys(wc_test *t, const char *name, uint64_t n) {
  const wc_domain domain = {.keys = true, .random = true};
  return (wc_filter_keys){.values = wc_values(t, name, WC_U64, n, &domain), .n = n, .whole = true};
}

void wc_filter_test_fill(wc_filter *f, wc_filter_fill fill, bool bench) {
  wc_test *t = f->t;
  filling s = {.f = f,
               .t = t,
               .bench = bench,
               .timed = wc_is_timed(t),
               .batches = fill.batches,
               .hot = fill.hot};
  s.offered = random_keys(t, "random", fill.keys);
  s.absent = random_keys(t, "absent", fill.lookups);
  s.results = wc_alloc(t, greater(fill.keys, fill.lookups), 1);
  if (s.timed)
    time_calls(&s);
  else
    judge(&s);
}
