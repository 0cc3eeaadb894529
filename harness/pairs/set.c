/* The ordered set. docs/set.md describes its histories and how they are judged. */
#include "pairs/set.h"
#include "pairs/pairs.h"

static void list_distinct(wc_test *t) {
  const uint64_t n = wc_size(t, "n", 0, WC_SET_MOST_KEYS);
  uint64_t *keys = wc_alloc(t, n, sizeof *keys);
  wc_own_values(t, "keys", WC_U64, n, keys, NULL);
  for (uint64_t i = 0; i < n; i++)
    if (wc_usable_key(t, keys[i]) != keys[i])
      wc_reject(t, "the subject reserves the key %s", wc_list(t, WC_U64, 1, &keys[i]));
  wc_set set = wc_set_create(t, n, keys, n);
  const wc_set_batch batch = wc_set_batch_of(t, WCK_SET_INSERT, keys, n);
  wc_set_apply(&set, &batch, NULL);
  wc_destroy(t);
  wc_show_values(t, set.model.count, WC_U64, set.model.keys, WC_U8, NULL);
}

static void test(wc_test *t) {
  static void (*const histories[])(wc_test *) = {wc_set_random_history, wc_set_bench_history,
                                                 list_distinct};
  histories[wc_choice(t, "history", "random bench:0 eval:0")](t);
}

const wc_pair wc_set_pair = {
    .name = "set",
    .functions = (const char *const[]){"create", "apply", "range", "destroy", "?level", NULL},
    .test = test,
    .eval = (const wc_eval_input[]){{"keys", WC_FROM_FILE, "n", "u64"}, {0}},
    .eval_settings = "history=eval",
    .bench = WC_SET_BENCH,
    .peer = "sorted_array"};
