// The sizes at which top-k changes its method. Under WCK_SMALL_TILES, a few thousand elements reach
// every path.
#pragma once

#include <cstddef>
#include <cstdint>

namespace wck {

#ifdef WCK_SMALL_TILES
constexpr size_t SPLIT_FROM_BYTES = 600, SPLIT_SAMPLES = 128, SPLIT_STRIDE = 64;
constexpr size_t SAMPLED_FROM = 2, SAMPLE_RUN = 1, ROW_SAMPLES = 64, ROW_STRIDE = 16;
constexpr size_t LONG_ROW_BYTES = 1200, CUT_ROOM = 24;
constexpr size_t BLOCK_SORTS_UP_TO = 150, BLOCK_SELECTS_AMONG = 600, LIST_BYTES = 800;
constexpr size_t EXACT_FROM = 200, CACHED_BYTES = 8 << 10;
constexpr size_t LEAST_PART_BYTES = 1024, SORT_ALL_SHARE = 2;
constexpr size_t SORT_ALL_UP_TO = 200, LARGEST_ALONE_UP_TO = 200;
constexpr size_t PAIRS_START_UP = 0, PAIRS_BUDGET = 30, SORTED_BYTES_PER_STEP = 4;
constexpr size_t KEYS_PER_THREAD = 4, BUSY_THREADS = 64, NARROW_UP_TO = 1500;
#else
// A row is split if that takes at least so many bytes off its block; more for a small team.
constexpr size_t SPLIT_FROM_BYTES = 192 << 10;
// Split rows share SPLIT_SAMPLES, but have at least one for every SPLIT_STRIDE elements.
constexpr size_t SPLIT_SAMPLES = 32768, SPLIT_STRIDE = 2048;
// The same for a whole row, of SAMPLED_FROM elements a thread or more. It is sampled in runs.
constexpr size_t SAMPLED_FROM = 16, SAMPLE_RUN = 8, ROW_SAMPLES = 2048, ROW_STRIDE = 32;
constexpr size_t LONG_ROW_BYTES = 256 << 10; // from which the runs have twice the length
// One block sorts a k up to the first, and selects among survivors up to the second.
constexpr size_t BLOCK_SORTS_UP_TO = 8192, BLOCK_SELECTS_AMONG = 1 << 17;
// Shared memory for a block's candidates. With more, too little of it is left for the L1 cache.
constexpr size_t LIST_BYTES = 96 << 10;
// A block that has no room for its whole row keeps so many candidates for the last places.
constexpr size_t CUT_ROOM = 2048;
// For an unsorted k above EXACT_FROM, a team reads rows that fit the L2 cache a few times sooner
// than one block writes the answer.
constexpr size_t EXACT_FROM = 6144, CACHED_BYTES = 32 << 20;
constexpr size_t LEAST_PART_BYTES = 8 << 10; // of a row, for each block of its team
// For a sorted k above n / SORT_ALL_SHARE, a sample that misleads would cost more than a full sort.
constexpr size_t SORT_ALL_SHARE = 3;
// Up to so many elements, a radix sort takes all of them; and at k = 1, one block a row.
constexpr size_t SORT_ALL_UP_TO = 1 << 20, LARGEST_ALONE_UP_TO = 1 << 13;
// To compare all pairs, a block takes n + PAIRS_START_UP steps. Selecting in one block takes as
// long as PAIRS_BUDGET steps, and sorting another step for every so many bytes.
constexpr size_t PAIRS_START_UP = 128, PAIRS_BUDGET = 4096, SORTED_BYTES_PER_STEP = 1;
// The shape of a whole row's block, if there are enough rows to fill the device.
constexpr size_t KEYS_PER_THREAD = 32, BUSY_THREADS = 512;
constexpr size_t NARROW_UP_TO = UINT32_MAX; // the longest row whose indices are kept in 32 bits
#endif

} // namespace wck
