// Matrix instructions. tests/ptx_arith checks their arithmetic and layouts against an H100.
#pragma once

#include <cuda_fp16.h>
#include <mma.h>

__device__ inline int a_at(int row, int column) { return (row * 3 + column) % 7 - 3; }
__device__ inline int b_at(int row, int column) { return (row + column * 5) % 4; }
__device__ inline int product_at(int row, int column) {
  int sum = 0;
  for (int k = 0; k < 16; k++)
    sum += a_at(row, k) * b_at(k, column);
  return sum;
}

enum class Tiles { CORRECT, NO_BARRIER, MISALIGNED, PAST_END, HALF_WARP };

// Both warps fill the operands.
template <Tiles Fault> __device__ void fill(half (&a)[16][16], half (&b)[16][16]) {
  for (int i = THREAD; i < 256; i += 64) {
    a[i / 16][i % 16] = half(a_at(i / 16, i % 16));
    b[i / 16][i % 16] = half(b_at(i / 16, i % 16));
  }
  if (Fault != Tiles::NO_BARRIER)
    __syncthreads();
}

// Each warp multiplies by eight columns of B.
template <Tiles Fault> __device__ void multiply_by_mma(int *memory) {
  __shared__ alignas(16) half a[16][16], b[16][16];
  fill<Fault>(a, b);
  if (Fault == Tiles::HALF_WARP && LANE >= 16)
    return;
  uint32_t x[4], y[2];
  float d[4];
  asm volatile(
      "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
      : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
      : "r"(shared_address(&a[LANE % 16][LANE / 16 * (Fault == Tiles::MISALIGNED ? 4 : 8)]))
      : "memory");
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%0, %1}, [%2];"
               : "=r"(y[0]), "=r"(y[1])
               : "l"(&b[LANE][8 * WARP])
               : "memory");
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%10, %10, %10, %10};"
      : "=f"(d[0]), "=f"(d[1]), "=f"(d[2]), "=f"(d[3])
      : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[0]), "r"(y[1]), "f"(1.0F));
  for (int i = 0; i < 4; i++)
    expect<Fault == Tiles::CORRECT>(
        memory, int(d[i]), 1 + product_at(LANE / 4 + i / 2 * 8, 8 * WARP + LANE % 4 * 2 + i % 2));
}
VARIANT(mma_product, 1, 64, multiply_by_mma<Tiles::CORRECT>)
VARIANT(ldmatrix_without_barrier, 1, 64, multiply_by_mma<Tiles::NO_BARRIER>)
VARIANT(ldmatrix_misaligned, 1, 64, multiply_by_mma<Tiles::MISALIGNED>)
VARIANT(ldmatrix_by_half_a_warp, 1, 64, multiply_by_mma<Tiles::HALF_WARP>)

template <Tiles Fault> __device__ void multiply_by_wmma(int *memory) {
  using namespace nvcuda::wmma;
  __shared__ alignas(32) half a[16][16], b[16][16];
  fill<Fault>(a, b);
  fragment<matrix_a, 16, 16, 16, half, row_major> x;
  fragment<matrix_b, 16, 16, 16, half, row_major> y;
  fragment<accumulator, 16, 16, 16, float> d;
  float *result = reinterpret_cast<float *>(memory) + 16 * WARP;
  fill_fragment(d, 0);
  load_matrix_sync(x, a[0], Fault == Tiles::PAST_END ? 24 : 16);
  load_matrix_sync(y, b[0], 16);
  mma_sync(d, x, y, d);
  store_matrix_sync(result, d, 32, mem_col_major);
  __syncwarp();
  for (int i = LANE; i < 256; i += 32)
    expect<Fault == Tiles::CORRECT>(memory, int(result[i / 16 * 32 + i % 16]),
                                    product_at(i % 16, i / 16));
}
VARIANT(wmma_product, 1, 64, multiply_by_wmma<Tiles::CORRECT>)
VARIANT(wmma_without_barrier, 1, 64, multiply_by_wmma<Tiles::NO_BARRIER>)
VARIANT(wmma_past_the_end, 1, 64, multiply_by_wmma<Tiles::PAST_END>)

// The volatile load lets some schedules split the warp, whose lanes then have to meet again.
template <bool Synced> __device__ void transpose(int *memory) {
  __shared__ alignas(16) uint16_t tile[8][8];
  uint32_t pair = 2 * LANE + ((2 * LANE + 1) << 16) + flag(memory[0]);
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(pair));
  PTX("stmatrix.sync.aligned.m8n8.x1.shared.b16 [%0], {%1};", "r"(shared_address(tile[LANE % 8])),
      "r"(pair));
  if (Synced)
    __syncwarp();
  expect<true>(memory, tile[LANE % 8][LANE / 8], LANE);
}
VARIANT(stmatrix_transposed, 1, 32, transpose<true>)
VARIANT(stmatrix_without_syncwarp, 1, 32, transpose<false>)
