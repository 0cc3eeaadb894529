#include "pairs/set.h"

#include <inttypes.h>
#include <stdio.h>

static uint64_t count_bytes(const uint8_t *bytes, uint64_t n, uint8_t value) {
  uint64_t count = 0;
  for (uint64_t i = 0; i < n; i++)
    count += bytes[i] == value;
  return count;
}

static wck_ref_set new_model(wc_test *t, uint64_t room) {
  return (wck_ref_set){.keys = wc_alloc(t, room, sizeof(uint64_t)), .capacity = room};
}

wck_ref_set wc_set_model_of(wc_test *t, const wc_set_batch *batch, wck_set_op op) {
  wck_ref_set_event *events = wc_alloc(t, 2 * batch->n, sizeof *events);
  size_t count = 0;
  for (uint64_t i = 0; i < batch->n; i++)
    if (batch->ops[i] == op)
      events[count++].key = batch->keys[i];
  wck_ref_set model = new_model(t, count);
  wck_ref_set_of(events, count, &model);
  return model;
}

_Noreturn static void fail_unexplained(wc_test *t, const wck_ref_set_tally *tally) {
  static const char *const ops[] = {"lookup", "insert", "erase"};
  char text[WCK_SET_OP_COUNT * WCK_SET_RESULT_COUNT * 48], *end = text;
  for (size_t op = 0; op < WCK_SET_OP_COUNT; op++)
    for (size_t result = 0; result < WCK_SET_RESULT_COUNT; result++) {
      const size_t count = tally->counts[op][result];
      if (count)
        end += sprintf(end, ", %zu %s%s gave %zu", count, ops[op], count == 1 ? "" : "s", result);
    }
  wc_fail(t, "no order of the operations on key %" PRIu64 " explains their results: it was %s%s",
          tally->key, tally->held ? "present" : "absent", text);
}

static void check_full(const wc_set *set, uint64_t inserts) {
  const bool reuses = !wc_entry_traits(set->t)->no_reuse;
  const uint64_t used = reuses ? set->model.count : set->inserts - inserts;
  if (used + inserts <= set->capacity)
    wc_fail(set->t,
            "a result is 2 (full), but the capacity of %" PRIu64 " covers the %" PRIu64
            " %s and the batch's %" PRIu64 " inserts%s",
            set->capacity, used, reuses ? "keys held" : "earlier inserts", inserts,
            reuses && set->inserts > set->capacity ? "; the trait no-reuse would allow that" : "");
}

uint64_t wc_set_judge(wc_set *set, const wc_set_batch *batch, const uint8_t *results) {
  wc_test *t = set->t;
  wck_ref_set_event *events = wc_alloc(t, 2 * batch->n, sizeof *events);
  for (uint64_t i = 0; i < batch->n; i++) {
    if (results[i] >= WCK_SET_RESULT_COUNT)
      wc_fail(t, "results[%" PRIu64 "] is %u, which is none of 0, 1 and 2", i, results[i]);
    events[i] = (wck_ref_set_event){batch->keys[i], batch->ops[i], results[i]};
  }
  const uint64_t inserts = count_bytes(batch->ops, batch->n, WCK_SET_INSERT);
  const uint64_t full = count_bytes(results, batch->n, WCK_SET_FULL);
  set->inserts += inserts;
  if (full)
    check_full(set, inserts);

  wck_ref_set after = new_model(t, set->model.count + inserts);
  wck_ref_set_tally culprit;
  wc_model_begin(t);
  const bool explained = wck_ref_set_judge(&set->model, events, batch->n, &after, &culprit);
  wc_model_end(t);
  if (!explained)
    fail_unexplained(t, &culprit);
  set->model = after;
  return full;
}

static bool holds(wck_ref_set set, uint64_t key) {
  return wck_ref_set_apply(&set, WCK_SET_CONTAINS, key) == WCK_SET_YES;
}

void wc_set_judge_failed(wc_set *set, const wc_set_batch *batch, const wck_ref_set *listed) {
  wc_test *t = set->t;
  const wck_ref_set inserted = wc_set_model_of(t, batch, WCK_SET_INSERT);
  const wck_ref_set erased = wc_set_model_of(t, batch, WCK_SET_ERASE);
  for (size_t i = 0; i < listed->count; i++) {
    const uint64_t key = listed->keys[i];
    if (i > 0 && key <= listed->keys[i - 1])
      wc_fail(t, "after the error, range lists key %" PRIu64 " out of order", key);
    if (!holds(set->model, key) && !holds(inserted, key))
      wc_fail(t, "after the error the set holds key %" PRIu64 ", which nothing inserted", key);
  }
  for (size_t i = 0; i < set->model.count; i++) {
    const uint64_t key = set->model.keys[i];
    if (!holds(*listed, key) && !holds(erased, key))
      wc_fail(t, "after the error the set has lost key %" PRIu64 ", which nothing erased", key);
  }
  set->inserts += count_bytes(batch->ops, batch->n, WCK_SET_INSERT);
  set->model = *listed;
}
