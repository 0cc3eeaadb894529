// Correct kernels, each with switches for faults. A comment marks a line that a finding must name.
#include "fixture.cuh"

#include <cuda/atomic>
#include <string.h>

KERNEL(neighbours, 2, 64) {
  __shared__ int ring[64];
  const int rank = int(threadIdx.x);
  ring[rank] = rank; // the store
  if (fault != 1)
    __syncthreads();
  const int next = ring[(rank + 1) % 64]; // the load
  if (fault != 2)
    __syncthreads();
  ring[rank] = next;                                                  // the reuse
  memory[fault == 3 ? rank : global_rank()] = next + int(blockIdx.x); // the result
}

KERNEL(lanes, 1, 32) {
  __shared__ unsigned char bytes[32];
  const unsigned lane = threadIdx.x, half = lane < 16 ? 0xffff : 0xffff0000;
  bytes[lane] = lane;
  if (fault != 1)
    __syncwarp(half);
  memory[lane] = bytes[lane ^ (fault == 2 ? 16 : 1)];
}

KERNEL(histogram, 1, 64) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0; // cleared
  if (fault != 1)
    __syncthreads();
  atomicAdd(&count, 1); // counted
  if (fault != 2)
    __syncthreads();
  memory[threadIdx.x] = count;
}

KERNEL(scopes, 4, 32) {
  if (fault)
    atomicAdd_block(memory, 1);
  else
    atomicAdd(memory, 1);
  atomicAdd_block(&memory[1 + blockIdx.x], 1);
}

// Each block waits for the one before it.
template <class Payload, bool Acquires = false> __device__ void pass_on(int *memory, int fault) {
  const int block = int(blockIdx.x);
  Payload *payload = memory + 8192;
  int before = 0;
  if (block > 0) {
    while (!flag(memory[block - 1])) {
    }
    if (Acquires)
      __threadfence();
    before = payload[block - 1]; // taken
  }
  payload[block] = before + 1; // given
  if (fault == 0)
    __threadfence();
  if (fault == 2)
    __threadfence_block();
  flag(memory[block]) = 1;
  if (fault == 3)
    __threadfence();
  assert(fault || before == block);
}
KERNEL(plain_payload, 8, 1) { pass_on<int>(memory, fault); }
KERNEL(volatile_payload, 8, 1) { pass_on<volatile int>(memory, fault); }
KERNEL(long_chain, 8000, 1) { pass_on<int>(memory, fault); }

KERNEL(last_block, 6, 64) {
  __shared__ bool last;
  memory[1 + global_rank()] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    if (!fault)
      __threadfence();
    last = atomicAdd(memory, 1) == 5;
  }
  __syncthreads();
  for (int block = 0; last && block < 6; block++)
    assert(memory[1 + block * 64 + threadIdx.x] == 1);
}

KERNEL(released, 2, 1) {
  cuda::atomic_ref<int, cuda::thread_scope_device> ready(memory[0]);
  if (blockIdx.x == 0) {
    memory[1] = 7;
    ready.store(1, fault ? cuda::memory_order_relaxed : cuda::memory_order_release);
  } else {
    ready.wait(0, cuda::memory_order_acquire);
    assert(memory[1] == 7);
  }
}

KERNEL(locked, 3, 40) {
  while (atomicExch(memory, 1)) {
  }
  memory[1]++;
  if (!fault)
    __threadfence();
  atomicExch(memory, 0);
}

// A lock-free stack, whose readers follow plain links with no fence of their own.
KERNEL(linked, 64, 256) {
  const int node = 1 + global_rank();
  int *keys = memory + INTS / 2, head = memory[0];
  keys[node] = node;
  for (int seen = -1; seen != head;) {
    memory[node] = seen = head;
    if (!fault)
      __threadfence();
    head = atomicCAS(memory, seen, node);
  }
  for (int steps = 0; head && steps < 3; steps++, head = memory[head])
    assert(keys[head] == head);
}

KERNEL(barriers, 1, 64) {
  if (threadIdx.x >= 48)
    return;
  if (fault && threadIdx.x < 16) {
    __syncthreads(); // one side
    return;
  }
  __syncthreads(); // the other side
}

KERNEL(masks, 1, 48) {
  if (threadIdx.x % 32 < 8)
    __syncwarp(fault == 1 ? ALL : fault == 2 ? 0x7f : 0xff); // the few
  __syncthreads();                                           // the rest
}

KERNEL(waiting, 3, 64) {
  if (threadIdx.x == 0 && !(fault == 1 && blockIdx.x == 0))
    atomicAdd(memory, 1);
  if (threadIdx.x < 32)
    while (__any_sync(ALL, flag(memory[0]) < 3)) // the spin
      __nanosleep(20);
  __syncthreads();
  for (int slot = 0; memory[1 + slot] != (fault == 2);) // the probe
    slot = (slot + 1) % 100;
}

// The count keeps the thread's state from ever repeating.
KERNEL(counted_spin, 1, 1) {
  unsigned tries = 0;
  while (flag(memory[0]) != fault)
    tries++;
  memory[1] = int(tries);
}

KERNEL(bounds, 1, 32) {
  __shared__ int first[32], second[32];
  const int rank = int(threadIdx.x);
  first[rank + (fault == 1)] = second[rank] = 0;
  __syncthreads();
  memory[rank] = fault == 2 ? memory[rank - 1 - rank % 2 * 64] : first[rank] + second[rank];
  if (rank == 0)
    memset(memory + INTS - 3, 0, 12 + (fault == 3));
  if (rank == 0)
    memcpy(memory + 64, memory + INTS - 3, 12 + (fault == 4));
  if (fault == 5)
    memory[1LL << 44] = 0;
}

__device__ int table[8];

__global__ void dynamic_kernel(int *memory, int fault) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = table[threadIdx.x % 8 + (fault == 2)];
  int *own = new int[2];
  own[1 + (fault == 3)] = staged[threadIdx.x];
  memory[threadIdx.x] = flag(own[1]);
  delete[] own;
}
FIXTURE(other_bounds) { dynamic_kernel<<<1, 32, 128 - (fault == 1), stream>>>(memory, fault); }

KERNEL(vectors, 1, 1) {
  const int4 loaded = *reinterpret_cast<int4 *>(memory + 4 + 2 * (fault == 1)); // the vector
  memory[0] = loaded.y + reinterpret_cast<int2 *>(memory + 8 + (fault == 3))->y;
  atomicAdd(reinterpret_cast<unsigned long long *>(memory + 2 + (fault == 2)), 1);
}

__global__ void store(int *to) { *to = 1; }

FIXTURE(pointers) {
  static int in_static;
  int on_stack, *pinned;
  OK(cudaMallocHost(&pinned, sizeof(int)));
  store<<<1, 1, 0, stream>>>(fault == 1   ? &on_stack
                             : fault == 2 ? &in_static
                             : fault == 3 ? nullptr
                                          : pinned);
  OK(cudaStreamSynchronize(stream));
  assert(*(fault == 4 ? memory : pinned) == 1); // on the host
  OK(fault == 5 ? cudaFree(pinned) : cudaFreeHost(pinned));
}

KERNEL(cache_hints, 1, 1) {
  __shared__ int staged;
  staged = __ldg(fault == 1 ? &staged : memory);
  staged += __ldcg(fault == 2 ? &staged : memory);
  __stcs(fault == 3 ? &staged : memory + 1, staged);
  __stcg(fault == 4 ? &staged : memory + 2, staged);
}

__device__ __noinline__ int descend(volatile int *above, int depth) {
  volatile int frame[64];
  frame[0] = above[0];
  return depth ? descend(frame, depth - 1) + frame[0] : 0;
}

KERNEL(crashes, 1, 2) {
  assert(fault != 1);
  if (fault == 2)
    __trap(); // the trap
  const int depth = descend(memory, fault == 3 ? 100000 : 100);
  memory[1 + threadIdx.x] = depth + 7 / (fault - 4) + (1 << (fault == 5 ? 32 + depth : depth));
  memory[3 + threadIdx.x] = int(float(fault == 6) * 1e20F);
}

// The fault is in which stream the first memset is on, or in what the streams wait for.
FIXTURE(streams) {
  cudaStream_t side;
  cudaEvent_t event;
  int *own;
  OK(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
  OK(cudaEventCreate(&event));
  OK(cudaMallocAsync(&own, sizeof(int), stream));
  OK(cudaMemsetAsync(memory, 0, 4, fault == 1 ? nullptr : stream)); // the memset
  OK(cudaMemsetAsync(own, 0, 4, fault == 4 ? nullptr : stream));
  store<<<1, 1, 0, stream>>>(own);
  OK(cudaEventRecord(event, stream));
  if (fault != 2)
    OK(cudaStreamWaitEvent(side, event));
  store<<<1, 1, 0, side>>>(memory + 1); // the launch
  OK(cudaEventRecord(event, side));
  if (fault != 3)
    OK(cudaStreamWaitEvent(stream, event));
  if (fault == 4 || fault == 5)
    OK(cudaDeviceSynchronize());
  OK(cudaFreeAsync(own, stream));
  OK(cudaEventDestroy(event));
  OK(cudaStreamDestroy(side));
}

// Each of these is harmless, and is reported only by the strict checks.
KERNEL(idioms, 200, 1) {
  __shared__ int padding[2];
  padding[0] = 0;
  if (fault == 1)
    memory[0] = 1;
  if (fault == 2)
    atomicCAS(memory, memory[0], int(blockIdx.x));
  memory[1000 + blockIdx.x] = padding[fault == 3] * 0 + flag(padding[fault == 3]) * 0;
  if (fault == 4)
    pass_on<int, true>(memory + 2000, 0);
}

__global__ void copy_one(int *to, const int *from) { *to = *from; }

FIXTURE(fresh_memory) {
  int *fresh;
  OK(cudaMallocAsync(&fresh, 8, stream));
  OK(cudaMemsetAsync(fresh, 0, 4, stream));
  copy_one<<<1, 1, 0, stream>>>(memory, fresh + fault);
  OK(cudaFreeAsync(fresh, stream));
}

// A value in two words that each carry a tag, with no fence.
KERNEL(tagged_halves, 40, 1) {
  const int block = int(blockIdx.x);
  int low = 1, high = 1;
  if (block > 0)
    do {
      high = flag(memory[2 * block - 1]);
      low = flag(memory[2 * block - 2]);
    } while (!low || !high);
  assert(low == block + 1 && high == low);
  flag(memory[2 * block]) = low + 1;
  flag(memory[2 * block + 1]) = high + 1;
}

// Block 1 overwrites what block 0 has read, even if it sees only the first of two signals.
KERNEL(older_signal, 2, 1) {
  if (blockIdx.x == 0) {
    flag(memory[0]) = memory[1] + 1;
    flag(memory[0]) = 2;
  } else {
    while (!flag(memory[0])) {
    }
    memory[1] = 5;
  }
}

// One thread works for long without writing, while the others wait for it.
KERNEL(honest_loop, 2, 33) {
  int sum = 0;
  if (global_rank() == 0) {
    for (int i = 0; i < 300000; i++)
      sum += flag(memory[1]) + memory[2 + i % 7];
    atomicExch(memory, sum + 1);
  }
  while (threadIdx.x == 32 && !flag(memory[0])) {
  }
  __syncthreads();
}

// More blocks than the emulator says it holds, as code written for a large GPU has.
KERNEL(grid_barrier, 100, 32) {
  if (threadIdx.x == 0) {
    atomicAdd(memory, 1);
    while (atomicAdd(memory, 0) < 100) {
    }
  }
  __syncthreads();
}

KERNEL(arrival_order, 8, 64) { memory[1 + atomicAdd(memory, 1)] = global_rank(); }

// Block 0 finds that at least 33 later blocks have got ahead of it.
KERNEL(starved, 64, 1) {
  const int ahead = atomicAdd(memory, 1);
  while (blockIdx.x && !flag(memory[1])) {
  }
  if (blockIdx.x == 0)
    flag(memory[1]) = 1;
  assert(blockIdx.x || ahead < 33);
}
