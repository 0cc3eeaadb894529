/* A schedule: the policy and the random numbers that one seed stands for. */
#ifndef EMU_CORE_POLICY_H
#define EMU_CORE_POLICY_H

#include "emu/common/basics.h"

typedef enum { EMU_FIRST, EMU_LAST, EMU_ANY, EMU_BY_PRIORITY } emu_pick_order;

/* An "odds" of n is a chance of one in n, and 0 is never. */
typedef struct {
  bool plain; /* seed 0: index order, and no random choice */
  emu_pick_order lanes, warps, blocks;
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
} emu_schedule;

EMU_INTERNAL emu_schedule emu_policy;

void emu_choose_policy(uint64_t seed);

EMU_HOT uint32_t emu_random_below(uint32_t bound) {
  emu_policy.random += UINT64_C(0xa0761d6478bd642f);
  return (uint32_t)((emu_mix(emu_policy.random) >> 32) * bound >> 32);
}

EMU_HOT bool emu_chance(uint32_t odds) { return odds && emu_random_below(odds) == 0; }

/* One member of a set that is not empty. */
EMU_HOT uint32_t emu_choose(uint32_t set, emu_pick_order order) {
  if (order == EMU_FIRST)
    return emu_lowest(set);
  if (order == EMU_LAST)
    return 31 - (uint32_t)__builtin_clz(set);
  const uint32_t start = emu_random_below(32);
  return (emu_lowest(set >> start | set << (32 - start) % 32) + start) % 32;
}

#endif
