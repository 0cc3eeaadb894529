// The sample from which top-k takes a bound that a few more than k elements reach.
//
// The sample is stratified: it has a run of neighbours from each of many equal stretches of the
// row, at a hashed place. It is dealt into as many groups as a block has threads, and only the
// least key of each group is kept, so that choosing the bound costs a selection among one key a
// thread. The places depend on the call's sizes alone, which makes a failing case replay.
#pragma once

#include "../common/order_key.cuh"

#include <cmath>

namespace wck {

// The small build leaves almost no margin, so that both kinds of bad luck are common.
#ifdef WCK_SMALL_TILES
constexpr double LOW_DEVIATIONS = 1, LOW_SPARE = 0, HIGH_DEVIATIONS = 0, HIGH_SPARE = 0;
#else
constexpr double LOW_DEVIATIONS = 5, LOW_SPARE = 3, HIGH_DEVIATIONS = 4, HIGH_SPARE = 8;
#endif

struct Sample {
  unsigned groups, members, run; // powers of two; a group has `members` elements
  unsigned shift;                // turns a run's number into its start, as a fraction of 2^32
  unsigned taken;                // the bound is the last of so many groups' keys; 0 for no sample
  size_t room;                   // for the elements that reach the bound

  static Sample none(size_t room) { return {1, 1, 1, 0, 0, room}; }

  // The number of groups that hold one of the first k elements is at most as spread out as a
  // Poisson variable, and so is the number for as many as there is room for. `taken` lies well
  // between the two. Without a sample, the room is k.
  static Sample of(size_t n, size_t k, unsigned groups, unsigned run, size_t wanted) {
    Sample sample = {groups, 1, run, 32, 0, k};
    // Larger groups would too often hold several of the first k.
    while (2 * size_t(sample.members) * groups <= wanted && sample.members * k <= n / 8)
      sample.members *= 2;
    for (size_t runs = sample.size() / run; runs > 1; runs /= 2)
      sample.shift--;
    const double mean = double(k) * double(sample.size()) / double(n);
    const double taken = std::ceil(mean + LOW_DEVIATIONS * std::sqrt(mean) + LOW_SPARE + run - 1);
    const double loosest = taken + slack(unsigned(taken));
    const double share = (loosest + HIGH_DEVIATIONS * std::sqrt(loosest) + HIGH_SPARE) / groups;
    if (share < 1) {
      const double ahead = (1 - std::pow(1 - share, 1.0 / sample.members)) * double(n);
      sample.taken = unsigned(taken);
      sample.room = lesser(size_t(ahead) + k, n); // up to k ties with the bound are kept too
    }
    return sample;
  }

  // So many more groups may reach the bound, if that makes it quicker to find.
  __host__ __device__ static unsigned slack(unsigned taken) { return taken / 8; }

  size_t size() const { return size_t(groups) * members; }

  // A group has one member from each of `members` parts of the row. Which stretch of the part it
  // comes from varies, so that no period in the data fills the same few groups.
  __device__ size_t place(unsigned group, unsigned member, size_t n) const {
    const unsigned number = member * groups + ((group + member * 0x9e3779b1u * run) & (groups - 1));
    const uint32_t stretch = number >> (bit_width(run) - 1);
    uint32_t hash = (stretch + uint32_t(n)) * 0x9e3779b1u;
    hash = (hash ^ hash >> 15) * 0x85ebca6bu;
    const uint64_t start = __umul64hi((uint64_t(stretch) << 32 | hash) << shift, n);
    return lesser<size_t>((start & ~size_t(run - 1)) + (number & (run - 1)), n - 1);
  }

  // The least key among the group's members first, first + step, and so on.
  template <class K>
  __device__ K least_key(Input<K> row, unsigned group, unsigned first, unsigned step) const {
    constexpr unsigned LOADS = 4;
    K least = LAST_KEY<K>;
    for (unsigned member = first; member < members; member += LOADS * step) {
      K bits[LOADS];
#pragma unroll
      for (unsigned i = 0; i < LOADS; i++)
        bits[i] =
            row.bits[place(group, member + i * step < members ? member + i * step : member, row.n)];
#pragma unroll
      for (unsigned i = 0; i < LOADS; i++)
        least = lesser(least, row.codec.key(bits[i]));
    }
    return least;
  }
};

} // namespace wck
