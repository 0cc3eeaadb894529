/* The history that `bench` times: fill the set, find and list its keys, empty it; then a mix. */
#include "pairs/set.h"

#include "pairs/order.h"

#include <math.h>
#include <string.h>

enum { UNIFORM, NORMAL, ASCENDING, DESCENDING, CLUSTERED, ZIPF, APPENDED };

/* The engine's normal pattern has too few distinct values for millions of keys. */
static uint64_t normal_key(uint64_t index) {
  enum { TERMS = 12 };
  uint64_t sum = 0;
  for (uint64_t term = 0; term < TERMS; term++)
    sum += wc_scramble(index * TERMS + term) / TERMS;
  return sum;
}

/* From index n on, the sample: more keys like the first n. */
static uint64_t key_at(uint32_t distribution, uint64_t index, uint64_t n) {
  if (distribution == UNIFORM || distribution == NORMAL)
    return distribution == UNIFORM ? wc_scramble(index) : normal_key(index);
  const uint64_t random = wc_scramble(index);
  if (distribution == CLUSTERED) /* 4,096 runs of 2^30 keys, far apart */
    return (wc_scramble(random % 4096) >> 1) + (random >> 34);
  if (distribution == ZIPF) /* the r-th most frequent key comes about 1/r as often as the first */
    return wc_scramble((uint64_t)pow((double)n, (double)(random >> 11) * 0x1p-53));
  const uint64_t place = index < n ? index : random % (n + 1);
  if (distribution == APPENDED) /* as timestamps: the sample is of an earlier time */
    return index < n ? n + 1 + place : place;
  return distribution == ASCENDING ? place : n - place;
}

static void generate(wc_test *t, wc_set_workload *w, uint32_t distribution) {
  w->keys = wc_alloc(t, w->n, sizeof *w->keys);
  for (uint64_t i = 0; i < w->n + w->sample_n; i++)
    *(i < w->n ? &w->keys[i] : &w->sample[i - w->n]) =
        wc_usable_key(t, key_at(distribution, i, w->n));
}

/* The sample is taken out of the user's keys at even steps, and is at most half of them. */
static void split(wc_test *t, wc_set_workload *w) {
  const uint64_t all = w->n;
  w->keys = wc_alloc(t, all, sizeof *w->keys);
  wc_own_values(t, "keys", WC_U64, all, w->keys, &(wc_domain){.keys = true});
  w->sample_n = w->sample_n < all / 2 ? w->sample_n : all / 2;
  w->n = 0;
  for (uint64_t i = 0, taken = 0; i < all; i++)
    if (taken < w->sample_n && i == taken * all / w->sample_n)
      w->sample[taken++] = w->keys[i];
    else
      w->keys[w->n++] = w->keys[i];
}

/* So many neighbouring keys from the middle of the set, or all of it. */
static void draw_range(wc_test *t, wc_set_workload *w) {
  const uint64_t wanted = wc_integer(t, "range", 0, w->n);
  w->first = wc_usable_key(t, 0);
  w->last = wc_set_last_key(t);
  w->room = w->n;
  if (wanted == 0)
    return;
  uint64_t *sorted = memcpy(wc_alloc(t, w->n, sizeof *sorted), w->keys, w->n * sizeof *sorted);
  const uint64_t held = wc_sort_distinct(sorted, w->n);
  w->room = wanted < held ? wanted : held;
  w->first = sorted[(held - w->room) / 2];
  w->last = sorted[(held + w->room) / 2 - 1];
}

wc_set_workload wc_set_draw_workload(wc_test *t) {
  enum { FAITHFUL, MISLEADING, CONSTANT };
  wc_set_workload w = {.finds = 0.5};
  w.n = wc_size(t, "n", 1, WC_SET_MOST_KEYS);
  w.sample_n = wc_integer(t, "sample", 0, WC_SET_MOST_KEYS);
  w.sample = wc_alloc(t, w.sample_n, sizeof *w.sample);
  const uint32_t distribution =
      wc_choice(t, "distribution", "uniform normal ascending descending clustered zipf appended");
  if (wc_has_values(t, "keys"))
    split(t, &w);
  else
    generate(t, &w, distribution);
  const uint32_t hint = wc_choice(t, "hint", "faithful misleading constant");
  for (uint64_t i = 0; hint != FAITHFUL && i < w.sample_n; i++)
    w.sample[i] = hint == CONSTANT ? w.keys[0] : wc_usable_key(t, ~(wc_scramble(i) >> 32));

  /* In the order of insertion, lookups would find their nodes side by side in memory. */
  w.shuffled = wc_alloc(t, w.n, sizeof *w.shuffled);
  for (uint64_t i = 0; i < w.n; i++) {
    const uint64_t other = wc_scramble(~i) % (i + 1);
    w.shuffled[i] = w.shuffled[other];
    w.shuffled[other] = w.keys[i];
  }
  wc_setting_real(t, "finds", 0, 1, &w.finds);
  if (!wc_setting_real(t, "erases", 0, 1 - w.finds, &w.erases))
    w.erases = (1 - w.finds) / 2;
  w.rounds = wc_integer(t, "rounds", 1, 1000);
  w.batch = wc_integer(t, "batch", 0, w.n);
  w.batch = w.batch ? w.batch : w.n;
  draw_range(t, &w);
  return w;
}

wc_set_batch wc_set_batch_of(wc_test *t, wck_set_op op, uint64_t *keys, uint64_t n) {
  return (wc_set_batch){n, memset(wc_alloc(t, n, 1), (int)op, n), keys};
}

static wc_set_batch mixed_batch(wc_test *t, const wc_set_workload *w) {
  const wc_set_batch batch = wc_set_batch_of(t, WCK_SET_INSERT, w->shuffled, w->n / 2);
  for (uint64_t i = 0; i < batch.n; i++) {
    const double place = (double)(wc_scramble(i) >> 11) * 0x1p-53;
    if (place < w->finds + w->erases)
      batch.ops[i] = place < w->finds ? WCK_SET_CONTAINS : WCK_SET_ERASE;
  }
  return batch;
}

void wc_set_bench_history(wc_test *t) {
  const wc_set_workload w = wc_set_draw_workload(t);
  const wc_set_batch inserts = wc_set_batch_of(t, WCK_SET_INSERT, w.keys, w.n);
  const wc_set_batch finds = wc_set_batch_of(t, WCK_SET_CONTAINS, w.shuffled, w.batch);
  const wc_set_batch erases = wc_set_batch_of(t, WCK_SET_ERASE, w.shuffled, w.n);
  const wc_set_batch half = {w.n / 2, inserts.ops, w.keys}, mixed = mixed_batch(t, &w);
  uint64_t full = 0;
  while (wc_next_repetition(t)) {
    wc_set set = wc_set_create(t, w.n, w.sample, w.sample_n);
    for (uint64_t round = 0; round < w.rounds; round++) {
      full += wc_set_apply(&set, &inserts, "insert");
      if (round == 0) {
        wc_set_apply(&set, &finds, "find");
        wc_set_range(&set, w.first, w.last, w.room, "range");
      }
      wc_set_apply(&set, &erases, "erase");
    }
    full += wc_set_apply(&set, &half, NULL);
    full += wc_set_apply(&set, &mixed, "mixed");
    wc_destroy(t);
  }
  wc_figure(t, "full", (double)full);
}
