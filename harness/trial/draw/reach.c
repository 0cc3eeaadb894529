#include "trial/draw/reach.h"

#include "base/error.h"

/* The quick tier's ordinary cases come first. A run of many entries gets only those, and only one
 * of a few entries goes on to the last case on a GPU. */
enum { FIRST_ON_EMU = 400, FIRST_ON_GPU = 2000, FEW_ENTRIES = 4, MANY_ENTRIES = 17 };

/* clang-format off */
#define FRESH(n) {.size = (n), .fresh = true}
/* A block needs an opt-in for more than 48 KiB of shared memory. */
#define AT_48_KIB(bytes) FRESH(49152 / (bytes)), FRESH(49152 / (bytes) + 1)
#define AROUND_48_KIB(bytes) FRESH(49152 / (bytes) - 1), AT_48_KIB(bytes)
/* A grid has at most 65,535 blocks along y and z. */
#define AT_GRID_LIMIT(which) \
  {.size = 65536, .extent = (which), .patience = 2}, {.size = 65535, .extent = (which), .patience = 1}
#define ON_DEVICE(n, count) {.size = (n), .multiprocessors = (count), .patience = 2}

static const wc_reach on_emu[] = {
    {.size = (1 << 20) + 1, .multiprocessors = 132, .patience = 8},
    FRESH(0), FRESH(1), FRESH(33), FRESH(257), FRESH(1025), FRESH(65535),
    AROUND_48_KIB(16), AROUND_48_KIB(8), AROUND_48_KIB(4), AROUND_48_KIB(2), AROUND_48_KIB(1),
    AT_GRID_LIMIT(1), AT_GRID_LIMIT(2), AT_GRID_LIMIT(3),
    ON_DEVICE(1025, 1), ON_DEVICE(5000, 2), ON_DEVICE(33, 132), ON_DEVICE(4097, 132),
    ON_DEVICE(20001, 80), ON_DEVICE(40001, 108)};

static const wc_reach on_gpu[] = {
    FRESH(1), FRESH(1000),
    AT_48_KIB(8), AT_48_KIB(4), AT_48_KIB(2), AT_48_KIB(1),
    FRESH((1 << 20) + 1), {.size = 65535},
    AT_GRID_LIMIT(1), AT_GRID_LIMIT(2), AT_GRID_LIMIT(3),
    /* These fill an H100 even if each of its threads takes 32 elements. */
    {.size = (1 << 23) + 1, .patience = 5}, {.size = (1 << 24) + 1, .patience = 5},
    {.size = (UINT64_C(1) << 31) + 1025, .patience = 10}};
/* clang-format on */

const wc_reach *wc_reach_of(wc_backend_kind backend, uint64_t index) {
  if (backend == WC_BACKEND_GPU)
    return index - FIRST_ON_GPU < WC_COUNT(on_gpu) ? &on_gpu[index - FIRST_ON_GPU] : NULL;
  return index - FIRST_ON_EMU < WC_COUNT(on_emu) ? &on_emu[index - FIRST_ON_EMU] : NULL;
}

uint64_t wc_default_cases(const wc_plan *plan) {
  const bool gpu = plan->backend == WC_BACKEND_GPU;
  if (plan->tier == WC_TIER_HUGE)
    return 200;
  if (plan->tier == WC_TIER_STANDARD)
    return gpu ? 10000 : 3000;
  if (plan->entries.count <= FEW_ENTRIES)
    return gpu ? FIRST_ON_GPU + WC_COUNT(on_gpu) : 1000;
  if (plan->entries.count < MANY_ENTRIES)
    return gpu ? FIRST_ON_GPU + WC_COUNT(on_gpu) - 1 : FIRST_ON_EMU + WC_COUNT(on_emu);
  return gpu ? FIRST_ON_GPU : FIRST_ON_EMU;
}
