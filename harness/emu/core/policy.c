#include "emu/core/policy.h"

#include "emu/common/sink.h"

emu_schedule emu_policy;

static uint32_t power_of_two(uint32_t least, uint32_t most) {
  return 1U << (least + emu_random_below(most - least + 1));
}

static emu_pick_order any_order(void) { return (emu_pick_order)emu_random_below(EMU_ANY + 1); }

typedef enum { REVERSED, RANDOM, DIVERGED, PRIORITIES, STARVED, LONG_STARVED, STYLE_COUNT } style;

static void apply(style chosen) {
  emu_schedule *policy = &emu_policy;
  switch (chosen) {
  case REVERSED:
    policy->lanes = policy->warps = policy->blocks = EMU_LAST;
    break;
  case DIVERGED:
    policy->lanes = policy->warps = EMU_ANY;
    policy->slice = power_of_two(2, 5);
    policy->switch_odds = 2;
    break;
  case PRIORITIES:
    policy->blocks = EMU_BY_PRIORITY;
    policy->switch_odds = power_of_two(1, 4);
    break;
  case LONG_STARVED: /* more blocks wait for one than a warp can look back over */
    policy->window = 36 + emu_random_below(28);
    policy->starve_odds = 48;
    policy->blocks = emu_chance(2) ? EMU_LAST : EMU_ANY;
    policy->turn = 1 << 17;
    break;
  case STARVED:
    policy->starve_odds = power_of_two(1, 3);
    policy->switch_odds = 8;
    break;
  default:
    policy->slice = power_of_two(5, 10);
    policy->switch_odds = power_of_two(0, 3);
  }
}

void emu_choose_policy(uint64_t seed) {
  emu_schedule *policy = &emu_policy;
  *policy = (emu_schedule){.plain = !seed,
                           .window = 1,
                           .slice = 4096,
                           .turn = 1 << 17,
                           .kernels = 1,
                           .random = emu_mix(seed)};
  if (!seed)
    return;
  policy->lanes = any_order();
  policy->warps = any_order();
  policy->blocks = EMU_ANY;
  policy->window = 2 + emu_random_below(5);
  policy->turn = power_of_two(10, 16);
  policy->stale_odds = 2 * emu_random_below(3);
  policy->kernels = 1 + emu_random_below(4);
  policy->eager = emu_chance(2) && !emu_config.whole_program;
  apply((style)emu_random_below(STYLE_COUNT));
  policy->backwards = emu_chance(4) && emu_config.strict;
}
