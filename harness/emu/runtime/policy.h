/* A schedule: the policy and the random numbers that one seed stands for. */
#ifndef WC_EMU_POLICY_H
#define WC_EMU_POLICY_H

#include "emu/runtime/machine.h"

typedef enum { WC_FIRST, WC_LAST, WC_ANY, WC_BY_PRIORITY } wc_order;

/* An "odds" of n is a chance of one in n, and 0 is never. */
typedef struct {
  bool plain;
  wc_order lanes, warps, blocks;
  uint32_t window;      /* blocks that are resident even if none has to wait */
  uint32_t slice;       /* mean steps between preemptions */
  uint32_t turn;        /* mean steps of a block before the next choice among blocks */
  uint32_t switch_odds; /* of a preemption ahead of a volatile or atomic access */
  uint32_t starve_odds; /* of a block being put to sleep until the others can do no more */
  uint32_t stale_odds;  /* of a stale read that no missing fence calls for */
  uint32_t kernels;     /* that run at once */
  bool eager;           /* also run work that nobody waits for yet */
  bool backwards;       /* strict only: start blocks from the last */
  uint64_t random;
} wc_schedule;

extern __attribute__((visibility("hidden"))) wc_schedule wc_policy;

void wc_choose_policy(uint64_t seed);

WC_HOT uint64_t wc_mix(uint64_t bits) {
  const __uint128_t product = (__uint128_t)bits * (bits ^ UINT64_C(0xe7037ed1a0b428db));
  return (uint64_t)(product >> 64) ^ (uint64_t)product;
}

WC_HOT uint32_t wc_random_below(uint32_t bound) {
  wc_policy.random += UINT64_C(0xa0761d6478bd642f);
  return (uint32_t)((wc_mix(wc_policy.random) >> 32) * bound >> 32);
}

WC_HOT bool wc_chance(uint32_t odds) { return odds && wc_random_below(odds) == 0; }

/* One member of a set that is not empty. */
WC_HOT uint32_t wc_choose(uint32_t set, wc_order order) {
  if (order == WC_FIRST)
    return wc_lowest(set);
  if (order == WC_LAST)
    return 31 - (uint32_t)__builtin_clz(set);
  const uint32_t start = wc_random_below(32);
  return (wc_lowest(set >> start | set << (32 - start) % 32) + start) % 32;
}

#endif
