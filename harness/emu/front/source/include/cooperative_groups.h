/* Cooperative groups: the block, tiles, and coalesced threads. A grid has ranks but no sync(),
 * which needs a cooperative launch. */
#ifndef WC_EMU_COOPERATIVE_GROUPS_H
#define WC_EMU_COOPERATIVE_GROUPS_H

#include "cuda_runtime.h"

namespace cooperative_groups {

/* Either the block or some lanes of one warp. */
class thread_group {
public:
  WC_EMU_INLINE explicit thread_group(unsigned lanes) : lanes_(lanes) {}
  WC_EMU_INLINE unsigned num_threads() const {
    return lanes_ ? __builtin_popcount(lanes_) : blockDim.x * blockDim.y * blockDim.z;
  }
  WC_EMU_INLINE unsigned size() const { return num_threads(); }
  WC_EMU_INLINE unsigned thread_rank() const {
    return lanes_ ? __builtin_popcount(lanes_ & ((1U << wc_emu::lane_id()) - 1)) : wc_emu_here.rank;
  }
  WC_EMU_INLINE void sync(int line = __builtin_LINE()) const {
    if (lanes_)
      __syncwarp(lanes_);
    else
      __syncthreads(line);
  }

  /* The lanes of the `count` members from the rank `first` on. */
  WC_EMU_INLINE unsigned wc_lanes(unsigned first, unsigned count) const {
    unsigned rest = lanes_ ? lanes_ : ~0U, found = 0;
    first %= 32;
    if (rest == ~0U)
      return static_cast<unsigned>(((1ULL << count) - 1) << first);
    for (unsigned rank = 0; rest && rank < first + count; rank++, rest &= rest - 1)
      found |= rank >= first ? rest & (0U - rest) : 0;
    return found;
  }

protected:
  unsigned lanes_; /* 0 for the block */
};

class thread_block : public thread_group {
public:
  WC_EMU_INLINE thread_block() : thread_group(0) {}
  WC_EMU_INLINE static dim3 group_index() { return blockIdx; }
  WC_EMU_INLINE static dim3 thread_index() { return threadIdx; }
  WC_EMU_INLINE static dim3 dim_threads() { return blockDim; }
  WC_EMU_INLINE static dim3 group_dim() { return blockDim; }
};

WC_EMU_INLINE thread_block this_thread_block() { return {}; }

/* Only GPUs before compute capability 8.0 use it. */
template <unsigned Threads = 1024> struct block_tile_memory { unsigned char unused; };
template <unsigned Threads>
WC_EMU_INLINE thread_block this_thread_block(block_tile_memory<Threads> &) {
  return {};
}

class grid_group {
public:
  WC_EMU_INLINE static unsigned long long num_blocks() {
    return 1ULL * gridDim.x * gridDim.y * gridDim.z;
  }
  WC_EMU_INLINE static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  WC_EMU_INLINE static unsigned long long num_threads() {
    return num_blocks() * thread_block().size();
  }
  WC_EMU_INLINE static unsigned long long size() { return num_threads(); }
  WC_EMU_INLINE static unsigned long long thread_rank() {
    return block_rank() * thread_block().size() + wc_emu_here.rank;
  }
  WC_EMU_INLINE static dim3 dim_blocks() { return gridDim; }
  WC_EMU_INLINE static dim3 block_index() { return blockIdx; }
  void sync() const; /* never defined, so the linker names it */
};

WC_EMU_INLINE grid_group this_grid() { return {}; }

/* Lanes of one warp. Ranks and the masks that it returns count members, not lanes. */
class coalesced_group : public thread_group {
public:
  WC_EMU_INLINE explicit coalesced_group(unsigned lanes, unsigned meta_rank = 0,
                                         unsigned meta_size = 1)
      : thread_group(lanes), meta_rank_(meta_rank), meta_size_(meta_size) {}
  WC_EMU_INLINE unsigned meta_group_rank() const { return meta_rank_; }
  WC_EMU_INLINE unsigned meta_group_size() const { return meta_size_; }

  template <typename T> WC_EMU_INLINE T shfl(T value, unsigned rank) const {
    const auto source = static_cast<unsigned>(__builtin_ctz(wc_lanes(rank % size(), 1)));
    auto *bytes = reinterpret_cast<unsigned char *>(&value);
    for (size_t at = 0; at < sizeof value; at += 8) {
      const size_t length = sizeof value - at < 8 ? sizeof value - at : 8;
      uint64_t word = 0;
      __builtin_memcpy(&word, bytes + at, length);
      word = wc_emu::shuffle(lanes_, word, source);
      __builtin_memcpy(bytes + at, &word, length);
    }
    return value;
  }
  template <typename T> WC_EMU_INLINE T shfl_up(T value, unsigned delta) const {
    const unsigned rank = thread_rank();
    return shfl(value, delta <= rank ? rank - delta : rank);
  }
  template <typename T> WC_EMU_INLINE T shfl_down(T value, unsigned delta) const {
    const unsigned rank = thread_rank();
    return shfl(value, delta < size() - rank ? rank + delta : rank);
  }

  WC_EMU_INLINE int any(int predicate) const { return __any_sync(lanes_, predicate); }
  WC_EMU_INLINE int all(int predicate) const { return __all_sync(lanes_, predicate); }
  WC_EMU_INLINE unsigned ballot(int predicate) const {
    return ranks_of(__ballot_sync(lanes_, predicate));
  }
  template <typename T> WC_EMU_INLINE unsigned match_any(T value) const {
    return ranks_of(wc_peers(value));
  }
  template <typename T> WC_EMU_INLINE unsigned match_all(T value, int &same) const {
    return ranks_of(__match_all_sync(lanes_, value, &same));
  }
  template <typename T> WC_EMU_INLINE unsigned wc_peers(T value) const {
    return wc_emu::collect(WC_EMU_MATCH, lanes_, wc_emu::to_bits(value));
  }

private:
  WC_EMU_INLINE unsigned ranks_of(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned rest = lanes_, bit = 1; rest; rest &= rest - 1, bit *= 2)
      ranks |= lanes & rest & (0U - rest) ? bit : 0;
    return ranks;
  }

  unsigned meta_rank_, meta_size_;
};

WC_EMU_INLINE coalesced_group coalesced_threads(int line = __builtin_LINE()) {
  return coalesced_group(__activemask(line));
}

WC_EMU_INLINE coalesced_group tiled_partition(const thread_group &parent, unsigned size) {
  if (size == 0 || size > 32 || size & (size - 1))
    __trap();
  const unsigned tile = parent.thread_rank() / size;
  return coalesced_group(parent.wc_lanes(tile * size, size), tile,
                         (parent.size() + size - 1) / size);
}

} // namespace cooperative_groups

#include "cooperative_groups/wide_tile.h"

namespace cooperative_groups {

template <unsigned Size>
using tile_base = std::conditional_t<(Size > 32), wide_tile<Size>, coalesced_group>;

template <unsigned Size, typename Parent = void> class thread_block_tile : public tile_base<Size> {
  static_assert(Size && !(Size & (Size - 1)), "a tile's size is a power of two");

public:
  WC_EMU_INLINE explicit thread_block_tile(const tile_base<Size> &base) : tile_base<Size>(base) {}
  template <typename Other>
  WC_EMU_INLINE thread_block_tile(const thread_block_tile<Size, Other> &tile)
      : tile_base<Size>(tile) {}
  WC_EMU_INLINE static constexpr unsigned num_threads() { return Size; }
  WC_EMU_INLINE static constexpr unsigned size() { return Size; }
  template <typename T> WC_EMU_INLINE T shfl_xor(T value, unsigned bits) const {
    static_assert(Size <= 32, "only tiles of up to a warp have shfl_xor");
    return this->shfl(value, bits < Size ? this->thread_rank() ^ bits : this->thread_rank());
  }
};

void wide_tiles_of_a_tile(); /* never defined, so the linker names it */

template <unsigned Size, typename Parent>
WC_EMU_INLINE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent,
                                                              int line = __builtin_LINE()) {
  using tile = thread_block_tile<Size, Parent>;
  if constexpr (Size > 32) {
    if constexpr (!std::is_same_v<Parent, thread_block>)
      wide_tiles_of_a_tile();
    return tile(wide_tile<Size>(parent.thread_rank(), parent.size(), line));
  } else if constexpr (std::is_base_of_v<thread_group, Parent>)
    return tile(tiled_partition(parent, Size));
  else
    return tile(coalesced_group(thread_block().wc_lanes(parent.thread_rank() / Size * Size, Size),
                                parent.thread_rank() / Size, parent.size() / Size));
}

WC_EMU_INLINE thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

WC_EMU_INLINE coalesced_group binary_partition(const coalesced_group &parent, bool predicate) {
  return coalesced_group(parent.wc_peers(predicate), predicate, 2);
}

template <typename Label>
WC_EMU_INLINE coalesced_group labeled_partition(const coalesced_group &parent, Label label) {
  const coalesced_group peers(parent.wc_peers(label));
  const unsigned leaders = parent.ballot(peers.thread_rank() == 0);
  const unsigned leader = peers.shfl(parent.thread_rank(), 0);
  return coalesced_group(peers.wc_lanes(0, 32), __builtin_popcount(leaders & ((1U << leader) - 1)),
                         __builtin_popcount(leaders));
}

WC_EMU_INLINE void sync(const thread_group &group, int line = __builtin_LINE()) {
  group.sync(line);
}
template <unsigned Size> WC_EMU_INLINE void sync(const wide_tile<Size> &tile) { tile.sync(); }
WC_EMU_INLINE void sync(const grid_group &grid) { grid.sync(); }

#define WC_EMU_GROUP_OPERATOR(name, result)                                                        \
  template <typename T> struct name {                                                              \
    WC_EMU_INLINE T operator()(T a, T b) const { return result; }                                  \
  };
WC_EMU_GROUP_OPERATOR(plus, a + b)
WC_EMU_GROUP_OPERATOR(less, b < a ? b : a)
WC_EMU_GROUP_OPERATOR(greater, a < b ? b : a)
WC_EMU_GROUP_OPERATOR(bit_and, a &b)
WC_EMU_GROUP_OPERATOR(bit_or, a | b)
WC_EMU_GROUP_OPERATOR(bit_xor, a ^ b)

} // namespace cooperative_groups

#endif
