// The skip list's constants. Under WCK_SMALL_TILES, a few dozen keys reach every path.
#pragma once

#include <cstddef>
#include <cstdint>

namespace wck::set {

#ifdef WCK_SMALL_TILES
constexpr unsigned THREADS = 32;
constexpr unsigned PROMOTION_BITS = 1;
constexpr unsigned PATIENCE = 2, CROWD = 1;
constexpr unsigned MAX_PICKS = 40, PICKS_PER_CELL = 4, MAX_CELLS = 5;
constexpr unsigned SORTED_TOGETHER = 16;
constexpr unsigned EDGE_PICKS = 2, EDGE_BITS = 6, MARGIN_PICKS = 4, MARGIN_GAPS = 1;
constexpr unsigned SHORTEST_RUN = 4, RUN_ITEMS = 2;
constexpr unsigned GROUP = 4;
constexpr size_t FIRST_STAGE = 32, LAST_STAGE = 512;
constexpr size_t ONE_LAUNCH_UP_TO = 40;
constexpr unsigned SHORT_RANGE = 6, BUCKETS_PER_PIECE = 4, MAX_LISTING_PARTS = 3;
constexpr unsigned LISTING_BLOCKS = 1;
constexpr size_t MAX_SWEEPERS = 64;
#else
constexpr unsigned THREADS = 256;
constexpr unsigned PROMOTION_BITS = 2; // one node in 2^this goes on to the next level
// A search leaves a bucket for the express levels after PATIENCE steps on level 1. A bucket is
// crowded, and its new nodes may be tall, once it has CROWD nodes on that level.
constexpr unsigned PATIENCE = 12, CROWD = 4;
// How much of the sample is read, and how finely its distribution is tabulated.
constexpr unsigned MAX_PICKS = 65536, PICKS_PER_CELL = 16, MAX_CELLS = 512;
constexpr unsigned SORTED_TOGETHER = 1024; // picks that one block sorts
// A cluster ends at a gap so much wider than up to EDGE_PICKS gaps before it that uniform keys
// would give it with a chance of 2^-EDGE_BITS. Its margin is the mean of its last MARGIN_PICKS
// gaps, times MARGIN_GAPS for each doubling of the keys that a pick stands for.
constexpr unsigned EDGE_PICKS = 4, EDGE_BITS = 24, MARGIN_PICKS = 32, MARGIN_GAPS = 2;
constexpr unsigned SHORTEST_RUN = 8, RUN_ITEMS = 4; // a thread takes so many keys of a run
constexpr unsigned GROUP = 32; // neighbouring operations that stay together when a batch is spread
// In operations. Past LAST_STAGE, the device runs too few at once for them to crowd each other.
constexpr size_t FIRST_STAGE = 256, LAST_STAGE = 1 << 18;
constexpr size_t ONE_LAUNCH_UP_TO = 1 << 20; // operations whose stages share a launch
// One thread lists a range of up to SHORT_RANGE nodes and buckets.
constexpr unsigned SHORT_RANGE = 64, BUCKETS_PER_PIECE = 8, MAX_LISTING_PARTS = 4096;
constexpr unsigned LISTING_BLOCKS = 4; // on a multiprocessor
constexpr size_t MAX_SWEEPERS = 1 << 18;
#endif

constexpr unsigned UPDATE_BLOCKS = 4; // on a multiprocessor: more leave too few registers
constexpr unsigned STAGE_GROWTH = 4;
constexpr unsigned KNOT_PROBES = 3;  // in one step of the search for a key's cell
constexpr unsigned MARGIN_SHARE = 2; // margins get at most so many times the ranks of all else
constexpr unsigned COIN_ODDS = 8;    // `ranked` leaves one height in so many to the coin

} // namespace wck::set
