/* Random histories: a sample, a first batch of n operations, and then batches and ranges. */
#include "pairs/bounds.h"
#include "pairs/set.h"

#include <inttypes.h>
#include <string.h>

enum { LEAST_STEP_LIMIT = 64 }; /* so that a history can shrink to n=0 and keep its steps */

static const wc_domain key_domain = {.keys = true}, op_domain = {.below = WCK_SET_OP_COUNT};

typedef struct {
  wc_set set;
  wc_set_batch recent; /* the latest that was not empty */
  uint64_t random;
} history;

static void reseed(history *h, const char *name) {
  h->random = wc_scramble(wc_integer(h->set.t, name, 0, UINT32_MAX));
}

static uint64_t next_random(history *h) { return wc_scramble(h->random++); }

static uint64_t any_of(history *h, const uint64_t *keys, uint64_t n) {
  static const uint64_t extremes[] = {0, UINT64_MAX, 1, UINT64_MAX - 1, UINT64_C(1) << 63};
  const uint64_t random = next_random(h);
  return n ? keys[random % n] : extremes[random % (sizeof extremes / sizeof *extremes)];
}

static uint64_t any_held(history *h) { return any_of(h, h->set.model.keys, h->set.model.count); }

static void draw_ops(history *h, const wc_set_batch *batch, const char *mixes) {
  enum { INSERTS, ERASES, LOOKUPS, UPDATES, ALL };
  const uint32_t mix = wc_choice(h->set.t, "mix", mixes);
  if (mix < UPDATES) {
    static const uint8_t ops[] = {WCK_SET_INSERT, WCK_SET_ERASE, WCK_SET_CONTAINS};
    memset(batch->ops, ops[mix], batch->n);
    return;
  }
  reseed(h, "ops.seed");
  for (uint64_t i = 0; i < batch->n; i++)
    batch->ops[i] = (uint8_t)(mix == ALL ? next_random(h) % 3 : 1 + next_random(h) % 2);
}

static void draw_fresh(wc_test *t, const char *name, uint64_t *keys, uint64_t n) {
  if (n)
    memcpy(keys, wc_before(t, wc_values(t, name, WC_U64, n, NULL), 0, n), n * sizeof *keys);
}

static void draw_keys(history *h, const wc_set_batch *batch, const char *sources) {
  enum { FRESH, HANDFUL, RIVALS, RECENT, HELD, UPWARD, DOWNWARD, BESIDE, MOST_IN_HAND = 32 };
  const uint32_t source = wc_choice(h->set.t, "source", sources);
  if (source == FRESH) {
    draw_fresh(h->set.t, "fresh", batch->keys, batch->n);
    return;
  }
  reseed(h, "keys.seed");
  const wck_ref_set *held = &h->set.model;
  uint64_t hand[MOST_IN_HAND];
  const uint64_t in_hand = MOST_IN_HAND >> next_random(h) % 6, start = next_random(h) >> 1;
  for (uint64_t i = 0; i < in_hand; i++)
    hand[i] = any_of(h, h->recent.keys, h->recent.n) + (i > 3 ? i : 0);
  for (uint64_t i = 0; i < batch->n; i++)
    if (source == HANDFUL)
      batch->keys[i] = any_of(h, hand, in_hand);
    else if (source == RIVALS) /* two or three operations a key: more would hide a race */
      batch->keys[i] = wc_scramble(start + next_random(h) % (batch->n * 2 / 5 + 1));
    else if (source == RECENT && h->recent.n)
      batch->keys[i] = h->recent.keys[i % h->recent.n];
    else if ((source == UPWARD || source == DOWNWARD) && held->count)
      batch->keys[i] = held->keys[(start + (source == UPWARD ? i : batch->n - i)) % held->count];
    else {
      batch->keys[i] = any_held(h);
      batch->keys[i] += source == BESIDE ? next_random(h) % 3 - 1 : 0;
    }
}

static wc_set_batch draw_batch(history *h, uint64_t n, const char *mixes, const char *sources) {
  wc_test *t = h->set.t;
  const wc_set_batch batch = {n, wc_alloc(t, n, 1), wc_alloc(t, n, sizeof(uint64_t))};
  if (!wc_has_values(t, "ops"))
    draw_ops(h, &batch, mixes);
  if (!wc_has_values(t, "keys"))
    draw_keys(h, &batch, sources);
  wc_own_values(t, "ops", WC_U8, n, batch.ops, &op_domain);
  wc_own_values(t, "keys", WC_U64, n, batch.keys, &key_domain);
  if (n)
    h->recent = batch;
  return batch;
}

static void apply_step(history *h, uint64_t limit) {
  wc_test *t = h->set.t;
  const wc_traits *traits = wc_entry_traits(t);
  const uint64_t n = wc_count(t, "count", traits->min_n, lesser(limit, traits->max_n));
  const wc_set_batch batch =
      draw_batch(h, n, "inserts:3 erases:3 lookups:1 updates:3 all:4",
                 "fresh:4 handful:3 rivals:3 recent:4 held:2 upward:1 downward:1 beside:2");
  wc_set_apply(&h->set, &batch, NULL);
}

static void draw_bounds(history *h, uint64_t bounds[2]) {
  enum { HELD, BESIDE, ONE_KEY, REVERSED, TO_AN_END, ANY };
  const uint32_t kind =
      wc_choice(h->set.t, "span", "held:3 beside:3 one-key:2 reversed:2 to-an-end:2 any:1");
  reseed(h, "bounds.seed");
  uint64_t ends[2];
  for (size_t i = 0; i < 2; i++) {
    ends[i] = kind == ANY ? next_random(h) : any_held(h);
    ends[i] += kind == BESIDE || kind == ONE_KEY ? next_random(h) % 3 - 1 : 0;
  }
  if (kind == ONE_KEY || kind == TO_AN_END)
    ends[1] = kind == ONE_KEY ? ends[0] : 0 - next_random(h) % 2;
  bounds[kind == REVERSED] = lesser(ends[0], ends[1]);
  bounds[kind != REVERSED] = greater(ends[0], ends[1]);
}

static void range_step(history *h) {
  wc_test *t = h->set.t;
  uint64_t bounds[2] = {0};
  if (!wc_has_values(t, "bounds"))
    draw_bounds(h, bounds);
  wc_own_values(t, "bounds", WC_U64, 2, bounds, &key_domain);
  size_t start = 0;
  const uint64_t count = wck_ref_set_range(&h->set.model, bounds[0], bounds[1], &start);
  const uint64_t rooms[] = {count, count + 3, count - (count > 0), count / 2, 0};
  const uint64_t room = rooms[wc_choice(t, "room", "exact ample:2 one-short half none")];
  wc_tell(t, "range from %" PRIu64 " to %" PRIu64 " with room for %" PRIu64, bounds[0], bounds[1],
          room);
  wc_set_range(&h->set, bounds[0], bounds[1], room, NULL);
}

/* A sample that is unrelated to the keys may have any pattern, even a constant one. */
static uint64_t *draw_sample(history *h, uint64_t n) {
  wc_test *t = h->set.t;
  uint64_t *sample = wc_alloc(t, n, sizeof *sample);
  if (n && !wc_has_values(t, "sample")) {
    if (wc_choice(t, "hint", "faithful:2 unrelated:1") == 0)
      for (uint64_t i = 0; i < n; i++)
        sample[i] = h->recent.n ? h->recent.keys[wc_scramble(i) % h->recent.n] : i;
    else
      draw_fresh(t, "unrelated", sample, n);
  }
  wc_own_values(t, "sample", WC_U64, n, sample, &key_domain);
  return sample;
}

static uint64_t draw_capacity(wc_test *t, uint64_t n, uint64_t limit) {
  const uint64_t capacities[] = {n + limit, n, 0, 1, n - (n > 0), n / 2};
  const uint32_t kind =
      wc_choice(t, "fit",
                wc_is_landmark(t) ? "any:0 ample exact zero:0 one:0 one-short:0 half:0"
                                  : "any:3 ample:6 exact:4 zero one one-short half");
  return kind ? capacities[kind - 1] : wc_count(t, "capacity", 0, n + limit);
}

/* Each batch is followed by a look at the whole set, so a large one has a short history. */
static uint32_t most_steps(uint64_t n) {
  if (n <= 1U << 10)
    return n <= 1U << 7 ? 10 : 5;
  return n <= 1U << 12 ? 3 : 1;
}

void wc_set_random_history(wc_test *t) {
  history h = {.set.t = t};
  const uint64_t n = wc_size(t, "n", 0, WC_SET_MOST_KEYS), limit = greater(n, LEAST_STEP_LIMIT);
  const bool plain = wc_is_landmark(t);
  const wc_set_batch first =
      draw_batch(&h, n,
                 plain ? "inserts:3 erases:0 lookups:0 updates:0 all:1"
                       : "inserts:6 erases:0 lookups:0 updates:1 all:2",
                 plain ? "fresh handful:0 rivals:0" : "fresh:7 handful:1 rivals:2");
  const uint64_t sample_n = wc_count(t, "sample-size", 0, lesser(limit, 1U << 16));
  const uint64_t *sample = draw_sample(&h, sample_n);
  h.set = wc_set_create(t, draw_capacity(t, n, limit), sample, sample_n);
  if (n)
    wc_set_apply(&h.set, &first, NULL);
  const uint64_t step_limit = plain && n > 1U << 12 ? n / 4 : limit;
  while (!wc_failed(t) && wc_next_step(t, most_steps(n)))
    if (wc_choice(t, "call", "apply:3 range:1") == 0)
      apply_step(&h, step_limit);
    else
      range_step(&h);
}
