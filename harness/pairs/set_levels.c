/* The structure of a skip list, through the optional wck_set_level. Level 0 must be the model's
 * keys, and each level above it exactly those nodes of the one below that are tall enough. */
#include "pairs/set.h"

#include <inttypes.h>

enum { ON_LEVEL, LEVELS, IN_USE, COUNTS };
enum { MOST_LEVELS = 255, SURPLUS = 2 /* room to see what should not be there */ };

typedef struct {
  unsigned level;
  uint64_t room;
  wc_array *keys, *heights, *counts;
} level_args;

static wc_cuda_error launch_level(const wc_launch *l, const void *args) {
  typedef wc_cuda_error level(void *, unsigned, uint64_t *, uint8_t *, size_t, uint64_t *,
                              wc_stream);
  const level_args *a = args;
  return ((level *)l->function)(*l->object, a->level, wc_device(l, a->keys),
                                wc_device(l, a->heights), a->room, wc_device(l, a->counts),
                                l->stream);
}

typedef struct {
  uint64_t count;
  const uint64_t *keys;
  const uint8_t *heights; /* NULL if not known yet */
} nodes;

static void compare(wc_test *t, unsigned level, const nodes *expected, const nodes *got) {
  for (uint64_t i = 0; i < got->count || i < expected->count; i++) {
    const char *problem = NULL;
    uint64_t key = i < got->count ? got->keys[i] : 0;
    if (i < got->count && got->heights[i] == 0)
      problem = "still links the marked node of";
    else if (i < got->count && i > 0 && key <= got->keys[i - 1])
      problem = "is out of order at";
    else if (i == got->count || (i < expected->count && expected->keys[i] < key))
      problem = "skips the node of", key = expected->keys[i];
    else if (i == expected->count || expected->keys[i] > key)
      problem = level ? "has a node that is not that tall, or not on the level below, with"
                      : "has a stray node with";
    else if (expected->heights && expected->heights[i] != got->heights[i])
      problem = "has another node than the level below for";
    if (problem)
      wc_fail(t, "level %u %s key %" PRIu64, level, problem, key);
  }
}

static nodes taller_than(wc_test *t, const nodes *all, unsigned height) {
  uint64_t count = 0;
  for (uint64_t i = 0; i < all->count; i++)
    count += all->heights[i] > height;
  uint64_t *keys = wc_alloc(t, count, sizeof *keys);
  uint8_t *heights = wc_alloc(t, count, 1);
  for (uint64_t i = 0, kept = 0; i < all->count; i++)
    if (all->heights[i] > height) {
      keys[kept] = all->keys[i];
      heights[kept++] = all->heights[i];
    }
  return (nodes){count, keys, heights};
}

void wc_set_check_levels(wc_set *set) {
  wc_test *t = set->t;
  nodes expected = {set->model.count, set->model.keys, NULL};
  uint64_t levels = 1;
  for (unsigned level = 0; level < levels; level++) {
    level_args args = {.level = level, .room = expected.count + SURPLUS};
    args.keys = wc_output(t, "level-keys", WC_U64, args.room);
    args.heights = wc_output(t, "heights", WC_U8, args.room);
    args.counts = wc_output(t, "counts", WC_U64, COUNTS);
    wc_use(t, &(wc_call_spec){.launch = launch_level, .args = &args, .function = WC_SET_LEVEL});

    const uint64_t *counts = wc_after(t, args.counts, 0, COUNTS);
    const uint64_t count = counts[ON_LEVEL] < args.room ? counts[ON_LEVEL] : args.room;
    const nodes got = {count, wc_after(t, args.keys, 0, count),
                       wc_after(t, args.heights, 0, count)};
    wc_unspecified(t, args.keys, count, args.room - count);
    wc_unspecified(t, args.heights, count, args.room - count);
    compare(t, level, &expected, &got);
    if (counts[IN_USE] != set->model.count && !wc_entry_traits(t)->no_reuse)
      wc_fail(t, "%" PRIu64 " nodes are out of the pool, but the set holds %zu keys",
              counts[IN_USE], set->model.count);
    levels = counts[LEVELS];
    if (levels > MOST_LEVELS)
      wc_fail(t, "the set reports %" PRIu64 " levels", levels);
    expected = taller_than(t, &got, level + 1);
  }
  if (expected.count)
    wc_fail(t, "the levels end below the top of the node of key %" PRIu64, expected.keys[0]);
}
