/* The runtime calls that copy and fill. Each is a box of rows, and a plain one has a single row. */
#include "emu/api/transfers.h"

#include "emu/api/streams.h"
#include "emu/check/bounds.h"
#include "emu/common/findings.h"

/* One side of a transfer. */
typedef struct {
  const void *start;
  size_t pitch, slice_pitch;
} box;

typedef struct {
  box to, from;
  struct cudaExtent extent;
  bool fills;
  uint8_t fill;
  enum cudaMemcpyKind kind;
} transfer;

static uint8_t *row_of(box side, size_t row, size_t slice) {
  return (uint8_t *)((uintptr_t)side.start + row * side.pitch + slice * side.slice_pitch);
}

/* Reports bytes that are out of bounds, or that the device must reach and cannot. */
static cudaError_t check_side(box side, struct cudaExtent extent, bool on_device,
                              const char *verb) {
  const uintptr_t start = (uintptr_t)side.start;
  if (start && !on_device && !emu_area_at(start))
    return cudaSuccess;
  const size_t bytes =
      (uintptr_t)row_of(side, extent.height - 1, extent.depth - 1) - start + extent.width;
  return emu_require(emu_area_search(start, bytes, verb, emu_call.site));
}

static cudaError_t check_sides(const transfer *move) {
  const enum cudaMemcpyKind kind = move->kind;
  const bool both = move->fills || kind == cudaMemcpyDeviceToDevice;
  return check_side(move->to, move->extent, both || kind == cudaMemcpyHostToDevice, "writes")
             ?: move->fills ? cudaSuccess
                            : check_side(move->from, move->extent,
                                         both || kind == cudaMemcpyDeviceToHost, "reads");
}

/* A copy into pageable memory, or within the host's, is finished when the call returns. Even a
 * synchronous call may return before data has arrived in device memory, unless it is from memory
 * that the host could change meanwhile. */
static bool waits(enum cudaMemoryType to, enum cudaMemoryType from, bool synchronous) {
  const bool from_host = from == cudaMemoryTypeHost || from == cudaMemoryTypeUnregistered;
  if (to == cudaMemoryTypeUnregistered || (to == cudaMemoryTypeHost && from_host))
    return true;
  return synchronous && (to != cudaMemoryTypeDevice || from == cudaMemoryTypeHost ||
                         from == cudaMemoryTypeManaged);
}

/* CUDA leaves such a copy undefined, and an H100 garbles a long one. */
static void check_overlap(const transfer *move) {
  const uintptr_t to = (uintptr_t)move->to.start, from = (uintptr_t)move->from.start;
  if (to != from && (to < from ? from - to : to - from) < move->extent.width)
    emu_report_here(WC_FAULT_RACE, emu_call.site, "queues the copy",
                    "the source and the destination of a copy overlap");
}

/* Pageable memory is `staged`: it is read at the call. */
static cudaError_t queue_rows(const transfer *move, cudaStream_t handle, bool staged) {
  struct cudaExtent extent = move->extent;
  if (move->to.pitch == extent.width && (move->fills || move->from.pitch == extent.width))
    extent = (struct cudaExtent){extent.width * extent.height, 1, extent.depth};
  cudaError_t error = cudaSuccess;
  for (size_t i = 0; !error && i < extent.height * extent.depth; i++) {
    const size_t row = i % extent.height, slice = i / extent.height;
    const void *from = move->fills ? NULL : row_of(move->from, row, slice);
    const emu_move one = {row_of(move->to, row, slice), from, extent.width, move->fill, false};
    error = emu_submit(handle, &(emu_task){.kind = EMU_TASK_COPY,
                                           .site = emu_call.site,
                                           .data = staged ? from : NULL,
                                           .data_bytes = staged ? extent.width : 0,
                                           .copy = one});
  }
  return error;
}

static cudaError_t run(const transfer *move, cudaStream_t handle, bool synchronous) {
  if (move->kind > cudaMemcpyDefault)
    return cudaErrorInvalidMemcpyDirection;
  if (!move->extent.width || !move->extent.height || !move->extent.depth)
    return cudaSuccess;
  if (move->extent.width > move->to.pitch ||
      (!move->fills && move->extent.width > move->from.pitch))
    return move->fills ? cudaErrorInvalidValue : cudaErrorInvalidPitchValue;
  cudaStream_t stream = handle;
  cudaError_t error = check_sides(move) ?: emu_use_stream(&stream);
  if (error)
    return error;
  const enum cudaMemoryType to = emu_memory_type(move->to.start);
  const enum cudaMemoryType from =
      move->fills ? cudaMemoryTypeDevice : emu_memory_type(move->from.start);
  if (!move->fills && to != cudaMemoryTypeUnregistered)
    check_overlap(move);
  if (stream->capture)
    return synchronous ? emu_check_not_captured(stream) : queue_rows(move, handle, false);
  if (synchronous && from == cudaMemoryTypeUnregistered)
    emu_wait_for_stream(stream->queue);
  error = queue_rows(move, handle, from == cudaMemoryTypeUnregistered);
  if (!error && waits(to, from, synchronous))
    emu_wait_for_stream(stream->queue);
  return error;
}

static cudaError_t copy_2d(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                           size_t width, size_t height, enum cudaMemcpyKind kind,
                           cudaStream_t stream, bool synchronous) {
  const transfer move = {.to = {to, to_pitch, 0},
                         .from = {from, from_pitch, 0},
                         .extent = {width, height, 1},
                         .kind = kind};
  return run(&move, stream, synchronous);
}

cudaError_t emu_copy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                     cudaStream_t stream, bool synchronous) {
  return copy_2d(to, bytes, from, bytes, bytes, 1, kind, stream, synchronous);
}

static box box_at(struct cudaPitchedPtr pitched, struct cudaPos corner) {
  box side = {pitched.ptr, pitched.pitch, pitched.pitch * pitched.ysize};
  side.start = row_of(side, corner.y, corner.z) + corner.x;
  return side;
}

static bool fits(struct cudaPitchedPtr pitched, struct cudaPos corner, struct cudaExtent extent) {
  return extent.depth <= 1 || corner.y + extent.height <= pitched.ysize;
}

static cudaError_t copy_3d(const struct cudaMemcpy3DParms *copy, cudaStream_t stream,
                           bool synchronous) {
  if (!copy || copy->srcArray || copy->dstArray ||
      !fits(copy->dstPtr, copy->dstPos, copy->extent) ||
      !fits(copy->srcPtr, copy->srcPos, copy->extent))
    return cudaErrorInvalidValue;
  const transfer move = {.to = box_at(copy->dstPtr, copy->dstPos),
                         .from = box_at(copy->srcPtr, copy->srcPos),
                         .extent = copy->extent,
                         .kind = copy->kind};
  return run(&move, stream, synchronous);
}

static cudaError_t fill_3d(struct cudaPitchedPtr to, int value, struct cudaExtent extent,
                           cudaStream_t stream, bool synchronous) {
  const transfer move = {.to = box_at(to, (struct cudaPos){0}),
                         .extent = extent,
                         .fills = true,
                         .fill = (uint8_t)value};
  return run(&move, stream, synchronous);
}

static cudaError_t fill_2d(void *to, size_t pitch, int value, size_t width, size_t height,
                           cudaStream_t stream, bool synchronous) {
  return fill_3d((struct cudaPitchedPtr){to, pitch, width, height}, value,
                 (struct cudaExtent){width, height, 1}, stream, synchronous);
}

EMU_TRANSFER_API(cudaMemcpy, (void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind),
                 emu_copy, to, from, bytes, kind)
EMU_TRANSFER_API(cudaMemcpy2D,
                 (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                  size_t height, enum cudaMemcpyKind kind),
                 copy_2d, to, to_pitch, from, from_pitch, width, height, kind)
EMU_TRANSFER_API(cudaMemcpy3D, (const struct cudaMemcpy3DParms *copy), copy_3d, copy)
EMU_TRANSFER_API(cudaMemset, (void *to, int value, size_t bytes), fill_2d, to, bytes, value, bytes,
                 1)
EMU_TRANSFER_API(cudaMemset2D, (void *to, size_t pitch, int value, size_t width, size_t height),
                 fill_2d, to, pitch, value, width, height)
EMU_TRANSFER_API(cudaMemset3D, (struct cudaPitchedPtr to, int value, struct cudaExtent extent),
                 fill_3d, to, value, extent)
