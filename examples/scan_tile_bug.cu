// An exclusive scan with a bug at the edge of a tile. It is right for up to 256 elements, and for
// any input whose tiles end in 0. To see it caught and shrunk:
//
//   build/bin/warpcheck run examples/scan_tile_bug.cu
#include <cstdint>
#include <cuda_runtime.h>

constexpr unsigned TILE = 256;

// Scans each tile on its own, and notes what it carries over to the later ones.
__global__ void scan_tiles(const uint32_t *in, uint32_t *out, size_t n, uint32_t *carries) {
  __shared__ uint32_t warp_sums[TILE / 32];
  const size_t i = size_t(blockIdx.x) * TILE + threadIdx.x;
  const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  const uint32_t value = i < n ? in[i] : 0;

  uint32_t sum = value;
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    const uint32_t earlier = __shfl_up_sync(0xffffffff, sum, distance);
    if (lane >= distance)
      sum += earlier;
  }
  if (lane == 31)
    warp_sums[warp] = sum;
  __syncthreads();

  uint32_t before = sum - value;
  for (unsigned w = 0; w < warp; w++)
    before += warp_sums[w];
  if (i < n)
    out[i] = before;
  if (threadIdx.x == TILE - 1)
    carries[blockIdx.x] = before; // the bug: this should be before + value
}

__global__ void scan_carries(uint32_t *carries, unsigned tiles, uint32_t sum) {
  for (unsigned tile = 0; tile < tiles; tile++) {
    const uint32_t carry = carries[tile];
    carries[tile] = sum;
    sum += carry;
  }
}

__global__ void add_carries(uint32_t *out, size_t n, const uint32_t *carries) {
  const size_t i = size_t(blockIdx.x) * TILE + threadIdx.x;
  if (i < n)
    out[i] += carries[blockIdx.x];
}

extern "C" cudaError_t wck_scan_exclusive_u32(void *tmp, size_t *tmp_bytes, const uint32_t *in,
                                              uint32_t *out, size_t n, uint32_t init,
                                              cudaStream_t stream) {
  const size_t tiles = (n + TILE - 1) / TILE;
  if (tmp == nullptr) {
    *tmp_bytes = tiles * sizeof(uint32_t);
    return cudaSuccess;
  }
  if (n == 0)
    return cudaSuccess;
  uint32_t *carries = static_cast<uint32_t *>(tmp);
  scan_tiles<<<unsigned(tiles), TILE, 0, stream>>>(in, out, n, carries);
  scan_carries<<<1, 1, 0, stream>>>(carries, unsigned(tiles), init);
  add_carries<<<unsigned(tiles), TILE, 0, stream>>>(out, n, carries);
  return cudaGetLastError();
}
