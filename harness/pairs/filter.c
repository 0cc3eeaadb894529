/* The filter pair: draws a geometry, and one of the ways to test it. */
#include "pairs/filter.h"

#include "pairs/pairs.h"

#include <inttypes.h>

enum {
  MOST_IN_HISTORY = 1 << 16, /* a history is judged on one thread */
  LOOKUPS_PER_BUCKET = 8,
  MOST_LOOKUPS = 1 << 22, /* of absent keys, each a cache miss for the model */
  MOST_FILLED = 1 << 28   /* larger sizes go to the lookups alone */
};

static uint64_t buckets_for(const wc_filter *f, uint64_t keys, uint64_t percent) {
  return greater(1, (keys * 100 + percent * f->slots - 1) / (percent * f->slots));
}

static bool is_prime(uint64_t x) {
  for (uint64_t divisor = 2; divisor * divisor <= x; divisor++)
    if (x % divisor == 0)
      return false;
  return x > 1;
}

/* Rounds `least` up to a bucket count that is odd, prime or a power of two, or leaves it, as drawn.
 */
static uint64_t round_buckets(wc_test *t, uint64_t least) {
  enum { ANY, ODD, PRIME, POWER };
  switch (wc_choice(t, "rounding", "none:4 odd:1 prime:2 power-of-two:1")) {
  case ODD:
    return least | 1;
  case PRIME:
    while (!is_prime(least))
      least++;
    return least;
  case POWER:
    while (least & (least - 1))
      least += least & -least;
    return least;
  default:
    return least;
  }
}

/* Powers of two come most often, since many subjects take nothing else. */
static void draw_bucket(wc_filter *f) {
  static const char slots[] = "1:8 2:8 3:3 4:24 5 6 7 8:12 9 10 11 12 13 14 15 16:12 17 18 19 20 "
                              "21 22 23 24 25 26 27 28 29 30 31 32:6";
  f->slots = 1 + wc_choice(f->t, "slots", slots);
  f->bits = 8U << wc_choice(f->t, "bits", "8:2 16:2 32:1");
}

static void test_history(wc_filter *f, uint64_t n) {
  const uint64_t least = n > 1024 ? buckets_for(f, n, 300) : 1; /* an overfull filter is slow */
  f->buckets = round_buckets(f->t, wc_count(f->t, "buckets", least, 2 * n / f->slots + 8));
  wc_filter_test_history(f, n);
}

/* A small n is raised to 256 buckets, where the rates can be judged. Only the shrinker goes lower.
 */
static void test_fill(wc_filter *f, uint64_t n) {
  const uint64_t percents[] = {greater(1, wc_entry_traits(f->t)->max_load), 50, 100, 150};
  const uint64_t percent = percents[wc_choice(f->t, "fill", "promised:5 50 100 150")];
  const uint64_t least = UINT64_C(1)
                         << 2 * wc_choice(f->t, "least-buckets", "1:0 4:0 16:0 64:0 256");
  wc_filter_fill fill = {
      .keys = lesser(n, MOST_FILLED),
      .lookups =
          n > MOST_FILLED ? n : greater(lesser(n, MOST_LOOKUPS), least * LOOKUPS_PER_BUCKET)};
  const uint64_t needed = lesser(buckets_for(f, fill.keys, percent), WC_FILTER_MAX_BUCKETS / 2);
  f->buckets = round_buckets(f->t, greater(needed, least));
  if (needed < least)
    fill.keys = f->buckets * f->slots * percent / 100;
  fill.batches = 1 + wc_choice(f->t, "batches", "1:4 2 3");
  wc_filter_test_fill(f, fill, false);
}

static void test_file(wc_filter *f) {
  const uint64_t n = wc_size(f->t, "n", 0, WC_ANY);
  f->buckets = wc_integer(f->t, "buckets", 0, WC_FILTER_MAX_BUCKETS);
  if (f->buckets == 0)
    f->buckets = buckets_for(f, n + f->slots, f->slots < WC_FILTER_PROMISE_SLOTS ? 25 : 80);
  wc_filter_test_file(f, n);
}

static void test_bench(wc_filter *f) {
  double percent = 95;
  wc_setting_real(f->t, "fill", 0, 1000, &percent);
  f->buckets = wc_integer(f->t, "buckets", 1, WC_FILTER_MAX_BUCKETS);
  wc_filter_fill fill = {.keys = (uint64_t)((double)(f->buckets * f->slots) * percent / 100),
                         .batches = wc_integer(f->t, "batches", 1, 1000),
                         .lookups = wc_integer(f->t, "lookups", 0, UINT64_C(1) << 40)};
  if (fill.keys == 0)
    wc_reject(f->t, "fill=%g is a percentage, and leaves no key for %" PRIu64 " slots", percent,
              f->buckets * f->slots);
  wc_setting_real(f->t, "hot", 0, 1, &fill.hot);
  if (fill.lookups == 0)
    fill.lookups = fill.keys;
  wc_filter_test_fill(f, fill, true);
}

/* Shows only whether the subject accepts a geometry. */
static void test_geometry(wc_filter *f) {
  f->buckets = round_buckets(f->t, wc_integer(f->t, "buckets", 1, WC_FILTER_MAX_BUCKETS / 2));
  wc_filter_create(f);
}

static void test(wc_test *t) {
  enum { HISTORY, FILL, FILE_KEYS, BENCH, GEOMETRY };
  const uint32_t scenario = wc_choice(t, "scenario", "history:9 fill:1 file:0 bench:0 geometry:0");
  wc_filter f = {.t = t};
  draw_bucket(&f);
  if (scenario == FILE_KEYS)
    test_file(&f);
  else if (scenario == BENCH)
    test_bench(&f);
  else if (scenario == GEOMETRY)
    test_geometry(&f);
  else {
    const uint64_t n = wc_size(t, "n", 0, WC_ANY);
    if (scenario == HISTORY && n <= MOST_IN_HISTORY)
      test_history(&f, n);
    else
      test_fill(&f, n);
  }
}

const wc_pair wc_filter_pair = {
    .name = "filter",
    .functions = (const char *const[]){"create", "insert", "contains", "?erase", "?inspect",
                                       "destroy", NULL},
    .test = test,
    .eval = (const wc_eval_input[]){{"keys", WC_FROM_FILE, "n", "u64"}, {0}},
    .eval_settings = "scenario=file slots=16 bits=16",
    .bench = "scenario=bench buckets=2^18 slots=16 bits=16 fill=95",
    .options = "slots bits rounding",
    /* The four roundings of a count all differ: 14, 15, 17 and 16. */
    .option_probe = "scenario=geometry buckets=14,1000"};
