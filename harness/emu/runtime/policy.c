#include "emu/runtime/policy.h"

wc_schedule wc_policy;

static uint32_t power_of_two(uint32_t least, uint32_t most) {
  return 1U << (least + wc_random_below(most - least + 1));
}

static wc_order any_order(void) { return (wc_order)wc_random_below(WC_ANY + 1); }

typedef enum { REVERSED, RANDOM, DIVERGED, PRIORITIES, STARVED, LONG_STARVED, STYLE_COUNT } style;

static void apply(style chosen) {
  wc_schedule *policy = &wc_policy;
  switch (chosen) {
  case REVERSED:
    policy->lanes = policy->warps = policy->blocks = WC_LAST;
    break;
  case DIVERGED:
    policy->lanes = policy->warps = WC_ANY;
    policy->slice = power_of_two(2, 5);
    policy->switch_odds = 2;
    break;
  case PRIORITIES:
    policy->blocks = WC_BY_PRIORITY;
    policy->switch_odds = power_of_two(1, 4);
    break;
  case LONG_STARVED: /* more blocks wait for one than a warp can look back over */
    policy->window = 36 + wc_random_below(28);
    policy->starve_odds = 48;
    policy->blocks = wc_chance(2) ? WC_LAST : WC_ANY;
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

void wc_choose_policy(uint64_t seed) {
  wc_schedule *policy = &wc_policy;
  *policy = (wc_schedule){.plain = !seed,
                          .window = 1,
                          .slice = 4096,
                          .turn = 1 << 17,
                          .kernels = 1,
                          .random = wc_mix(seed)};
  if (!seed)
    return;
  policy->lanes = any_order();
  policy->warps = any_order();
  policy->blocks = WC_ANY;
  policy->window = 2 + wc_random_below(5);
  policy->turn = power_of_two(10, 16);
  policy->stale_odds = 2 * wc_random_below(3);
  policy->kernels = 1 + wc_random_below(4);
  policy->eager = wc_chance(2);
  apply((style)wc_random_below(STYLE_COUNT));
  policy->backwards = wc_chance(4) && wc_emu.config.strict;
}
