// How a block of top-k is shaped: its threads, its sample, and what its shared memory holds.
#pragma once

#include "tuning.cuh"
#include "whole_rows.cuh"

namespace wck {

struct WholeRows {
  unsigned threads;
  Sample sample;
  TopLayout layout;
};

template <class K> class BlockPlan {
  const Device device;
  const TopCall<K> call;

public:
  const bool sorts; // the call is sorted, and one block can do that

  BlockPlan(Device gpu, TopCall<K> wanted)
      : device(gpu), call(wanted),
        sorts(call.sorted && call.k <= BLOCK_SORTS_UP_TO &&
              fits(TOP_THREADS, {unsigned(call.k), unsigned(call.k), true})) {}

  size_t bytes(unsigned threads, TopLayout layout) const {
    return BlockTop<K>::bytes(call.k, threads, layout);
  }

  // True if the block of a whole row would keep its candidates in shared memory.
  bool holds_a_row() const {
    const WholeRows plan = whole_rows();
    return plan.sample.taken > 0 || plan.layout.room == call.n;
  }

  // For candidates in the order of their source: room for n of them, or for as many as fit.
  TopLayout layout_for(size_t n, unsigned threads) const {
    const auto with_room = [&](size_t room) {
      const size_t places = sorts ? call.k : room == n ? 0 : lesser(room, CUT_ROOM);
      return TopLayout{unsigned(room), unsigned(places), sorts};
    };
    for (size_t room = lesser(n, LIST_BYTES / sizeof(Word<K>)); room >= call.k; room /= 2)
      if (fits(threads, with_room(room)))
        return with_room(room);
    return with_room(sorts ? call.k : CUT_ROOM);
  }

  // A block's threads for n elements: one for so many, and more if the device would be left idle.
  unsigned threads_for(size_t n, size_t keys_per_thread = KEYS_PER_THREAD) const {
    unsigned threads = WARP;
    while (threads < BUSY_THREADS && threads * keys_per_thread < n)
      threads *= 2;
    while (threads < TOP_THREADS && threads * size_t(4) < n &&
           2 * threads * call.rows <= size_t(device.multiprocessors) * TOP_THREADS)
      threads *= 2;
    return threads;
  }

  WholeRows whole_rows() const {
    // The filter is light work, so fewer threads do, unless they are too few groups for the sample.
    const unsigned threads = threads_for(call.n);
    for (unsigned fewer = threads_for(call.n, 4 * KEYS_PER_THREAD); fewer <= threads; fewer *= 2)
      if (const WholeRows plan = sampled_rows(fewer);
          plan.sample.taken > 0 &&
          (fewer == threads || plan.layout.room <= fewer * KEYS_PER_THREAD / 2))
        return plan;
    const TopLayout all = layout_for(call.n, threads);
    return {threads, {}, all.room == call.n ? all : layout_for(0, threads)};
  }

private:
  // Has no sample if that would not pay, or its survivors not fit.
  WholeRows sampled_rows(unsigned threads) const {
    const size_t most_room = lesser(call.n / 2, device.dynamic_shared_bytes() / sizeof(Word<K>));
    // A long row's sample costs reads of device memory, which come in 64 bytes.
    const size_t run = SAMPLE_RUN * (call.n * sizeof(K) >= LONG_ROW_BYTES ? 2 : 1);
    size_t samples = greater(lesser(ROW_SAMPLES, call.n / 4), call.n / ROW_STRIDE);
    WholeRows plan = {threads, {}, {}};
    do { // a larger sample gives a closer bound
      plan.sample = Sample::of(call.n, call.k, threads, unsigned(run), samples);
      const unsigned room = unsigned(lesser(plan.sample.room, most_room));
      plan.layout = {room, room, sorts};
    } while (bytes(threads, plan.layout) > LIST_BYTES && (samples *= 2) <= call.n / 8);
    if (call.n < threads * SAMPLED_FROM || plan.sample.room > most_room ||
        !fits(threads, plan.layout))
      plan.sample.taken = 0;
    return plan;
  }

  bool fits(unsigned threads, TopLayout layout) const {
    return bytes(threads, layout) <= device.dynamic_shared_bytes();
  }
};

} // namespace wck
