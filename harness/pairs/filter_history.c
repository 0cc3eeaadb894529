/* Histories of batches. The ledger says what any subject must find. For a subject that shows its
 * table, the model is given the keys reported stored, and then fixes every answer. */
#include "pairs/filter.h"

#include "pairs/filter_ledger.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_STEPS = 8, STEP_WORK = 2048, PROBES = 1024 };

typedef struct {
  wc_filter *f;
  wc_test *t;
  wc_filter_ledger ledger;
  wck_ref_filter model;
  uint32_t *shown, *unmatched; /* room for two more tables, if the subject shows its own */
} history;

static wc_filter_keys on_host(const uint64_t *keys, uint64_t n) {
  return (wc_filter_keys){.host = keys, .n = n};
}

static bool is_exact(const history *h) {
  return h->unmatched && !h->f->uncertain && !h->f->excused;
}
static bool is_empty(const history *h) { return h->ledger.total == 0 && !h->f->uncertain; }

static history begin(wc_filter *f) {
  wc_filter_create(f);
  history h = {.f = f, .t = f->t, .model = f->layout};
  if (f->exact) {
    const size_t slots = wck_ref_filter_slots(&h.model);
    h.model.table = wc_alloc(h.t, slots, sizeof *h.model.table);
    h.model.work = wc_alloc(h.t, 2 * (size_t)h.model.buckets, sizeof *h.model.work);
    h.shown = wc_alloc(h.t, slots, sizeof *h.shown);
    h.unmatched = wc_alloc(h.t, slots, sizeof *h.unmatched);
  }
  return h;
}

static const uint8_t *look_up(history *h, const uint64_t *keys, uint64_t n) {
  uint8_t *found = wc_alloc(h->t, n, 1);
  if (is_empty(h)) {
    wc_filter_demand(h->f, WC_FILTER_CONTAINS, on_host(keys, n), found, false,
                     "though the filter is empty");
    return found;
  }
  const uint64_t done =
      wc_filter_call(h->f, WC_FILTER_CONTAINS, on_host(keys, n), found, NULL).done;
  for (uint64_t i = 0; i < done && !h->f->excused; i++) {
    if (!found[i] && wc_filter_ledger_copies(&h->ledger, keys[i]) > 0)
      wc_fail(h->t, "key %" PRIu64 " is not found, though it was stored more often than erased",
              keys[i]);
    if (is_exact(h) &&
        found[i] != wck_ref_filter_contains(&h->model, wck_ref_filter_hash(&h->model, keys[i])))
      wc_filter_fail_answer(h->t, keys[i], found[i]);
  }
  return found;
}

/* Matches each fingerprint in the subject's table with one of the model's, in either of its
 * buckets. */
static void check_table(history *h) {
  const size_t slots = wck_ref_filter_slots(&h->model);
  wc_filter_read_table(h->f, h->shown);
  wck_ref_filter rest = h->model;
  rest.table = memcpy(h->unmatched, h->model.table, slots * sizeof *rest.table);
  for (size_t i = 0; i < slots; i++)
    if (h->shown[i] &&
        !wck_ref_filter_erase(&rest, (wck_ref_filter_item){i / rest.slots, h->shown[i]}))
      wc_fail(h->t, "bucket %zu holds a copy of fingerprint %u that no stored key accounts for",
              i / rest.slots, h->shown[i]);
  for (size_t i = 0; i < slots; i++)
    if (rest.table[i])
      wc_fail(h->t,
              "the table lacks a copy of fingerprint %u, which belongs in bucket %zu or its "
              "alternate",
              rest.table[i], i / rest.slots);
}

/* After every change: asks for every key that was ever offered. */
static void check_state(history *h) {
  look_up(h, h->ledger.keys ? h->ledger.keys : (const uint64_t[]){0}, h->ledger.count);
  if (is_exact(h))
    check_table(h);
}

static const uint8_t *insert(history *h, const uint64_t *keys, uint64_t n) {
  wc_test *t = h->t;
  uint8_t *stored = wc_alloc(t, n, 1);
  wc_tell(t, "insert %s", wc_list(t, WC_U64, n, keys));
  const bool must_fit = n == 1 && is_empty(h) && !h->f->excused;
  const wc_filter_answer answer =
      wc_filter_call(h->f, WC_FILTER_INSERT, on_host(keys, n), stored, NULL);
  if (answer.ones < answer.done)
    wc_tell(t, "  stored = %s", wc_list(t, WC_U8, answer.done, stored));
  if (must_fit && answer.ones < answer.done)
    wc_fail(t, "key %" PRIu64 " is not stored, though the filter is empty", keys[0]);
  for (uint64_t i = 0; i < answer.done; i++) {
    wc_filter_ledger_add(t, &h->ledger, keys[i], stored[i]);
    if (stored[i] && is_exact(h) &&
        !wck_ref_filter_insert(&h->model, wck_ref_filter_hash(&h->model, keys[i])))
      wc_fail(t, "key %" PRIu64 " is reported stored, but no placement has room for it", keys[i]);
  }
  check_state(h);
  return stored;
}

/* Erases those of the keys that the filter holds. After a failed call, any of them may be gone. */
static void erase(history *h, uint64_t *keys, uint64_t offered) {
  wc_test *t = h->t;
  uint64_t n = 0;
  for (uint64_t i = 0; i < offered; i++)
    if (wc_filter_ledger_take(&h->ledger, keys[i]))
      keys[n++] = keys[i];
  wc_tell(t, "erase %s", wc_list(t, WC_U64, n, keys));
  const wc_filter_answer answer =
      wc_filter_demand(h->f, WC_FILTER_ERASE, on_host(keys, n), wc_alloc(t, n, 1), true,
                       "though it was stored more often than erased");
  for (uint64_t i = 0; i < n && !answer.denied; i++)
    if (i >= answer.done)
      wc_filter_ledger_add(t, &h->ledger, keys[i], 1);
    else if (is_exact(h))
      wck_ref_filter_erase(&h->model, wck_ref_filter_hash(&h->model, keys[i]));
  check_state(h);
}

static void erase_some(history *h, uint64_t n) {
  enum { OLDEST, NEWEST, ANY };
  const uint32_t which = wc_choice(h->t, "which", "oldest newest any:2");
  const uint64_t total = h->ledger.total;
  uint64_t *held = wc_filter_ledger_list(h->t, &h->ledger), *keys = wc_alloc(h->t, n, sizeof *keys);
  for (uint64_t i = 0; i < n && total > 0; i++) {
    const uint64_t at = which == ANY ? wc_scramble(total + i) % total : i % total;
    keys[i] = held[which == NEWEST ? total - 1 - at : at];
  }
  wc_own_values(h->t, "keys", WC_U64, n, keys, &(wc_domain){.keys = true});
  erase(h, keys, n);
}

/* A false positive shares its fingerprint and buckets with a stored key, whatever the hash. */
static void insert_colliding(history *h, uint64_t most) {
  uint64_t *keys = wc_filter_random_keys(h->t, wc_integer(h->t, "seed", 0, UINT32_MAX), PROBES);
  wc_tell(h->t, "look up %d random keys", PROBES);
  const uint8_t *found = look_up(h, keys, PROBES);
  uint64_t n = 0;
  for (uint64_t i = 0; i < PROBES && n < most; i++)
    if (found[i])
      keys[n++] = keys[i];
  insert(h, keys, n);
}

/* One key, which may be absent, is about two thirds of the batch. The rest are held or random. */
static void look_up_with_hot_key(history *h, uint64_t n, uint64_t seed) {
  const uint64_t total = h->ledger.total, *held = wc_filter_ledger_list(h->t, &h->ledger);
  uint64_t *keys = wc_filter_random_keys(h->t, seed, n);
  const uint64_t hot = wc_scramble(seed) % 2 ? held[seed % total] : keys[0];
  for (uint64_t i = 0; i < n; i++) {
    const uint64_t random = wc_scramble(seed + i);
    if (random % 6 > 0)
      keys[i] = random % 6 == 1 ? held[random / 6 % total] : hot;
  }
  wc_tell(h->t, "look up %s", wc_list(h->t, WC_U64, n, keys));
  look_up(h, keys, n);
}

/* Looks up keys that all have the same result but one. That catches a short cut for uniform
 * results, above all where the odd one lies past the last whole vector. */
static void look_up_with_one_outlier(history *h) {
  enum { VECTOR = 16, MOST_VECTORS = 24 };
  wc_test *t = h->t;
  const uint64_t total = h->ledger.total;
  if (total == 0 || wc_choice(t, "stranger", "no:2 yes") == 0)
    return;
  const uint64_t n = VECTOR * wc_integer(t, "stranger-vectors", 1, MOST_VECTORS) + 1;
  const uint64_t seed = wc_integer(t, "stranger-seed", 0, UINT32_MAX), salt = wc_scramble(seed);
  const uint64_t held = wc_filter_ledger_list(t, &h->ledger)[salt % total];
  uint64_t *keys = wc_alloc(t, n, sizeof *keys);
  for (uint64_t i = 0; i < n; i++)
    keys[i] = held;
  const uint64_t place = n - 1 - (salt >> 32) % (seed % 4 ? VECTOR : greater(n, 1));
  keys[place] = *wc_filter_random_keys(t, seed, 1);
  wc_tell(t, "look up %" PRIu64 " keys, all %" PRIu64 " but for keys[%" PRIu64 "] = %" PRIu64, n,
          held, place, keys[place]);
  look_up(h, keys, n);
  if (seed % 4 == 1)
    look_up_with_hot_key(h, n, seed);
}

static void take_step(history *h) {
  enum { INSERT, ERASE, LOOK_UP, COLLIDE };
  const wc_filter *f = h->f;
  const uint32_t op = wc_choice(h->t, "op", "insert:6 erase:5 lookup:1 collide:1");
  const uint64_t ample = 2 * (f->buckets + 2) * f->slots;
  const uint64_t n = wc_size(h->t, "n", 0, greater(ample, wc_entry_traits(h->t)->min_n));
  if (op == ERASE && wc_entry_function(h->t, WC_FILTER_ERASE))
    erase_some(h, n);
  else if (op == COLLIDE)
    insert_colliding(h, n);
  else {
    const uint64_t *keys = wc_filter_draw_keys(f, n, h->ledger.keys, h->ledger.count);
    if (op == LOOK_UP) {
      wc_tell(h->t, "look up %s", wc_list(h->t, WC_U64, n, keys));
      look_up(h, keys, n);
    } else
      insert(h, keys, n);
  }
}

void wc_filter_test_history(wc_filter *f, uint64_t n) {
  const uint64_t *keys = wc_filter_draw_keys(f, n, NULL, 0);
  history h = begin(f);
  look_up(&h, keys, lesser(n, 64));
  insert(&h, keys, n);
  while (wc_next_step(h.t, (uint32_t)lesser(MOST_STEPS, 1 + STEP_WORK / (n + 1))))
    take_step(&h);
  look_up_with_one_outlier(&h);
  if (wc_entry_function(h.t, WC_FILTER_ERASE))
    erase(&h, wc_filter_ledger_list(h.t, &h.ledger), h.ledger.total);
}

void wc_filter_test_file(wc_filter *f, uint64_t n) {
  const wc_array *values = wc_values(f->t, "keys", WC_U64, n, &(wc_domain){.keys = true});
  const uint64_t *keys = wc_before(f->t, values, 0, n);
  history h = begin(f);
  wc_show_values(f->t, n, WC_U64, keys, WC_U8, insert(&h, keys, n));
}
