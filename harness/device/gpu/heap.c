#include "device/gpu/heap.h"

#include "base/memory.h"
#include "device/buffer.h"

#include <pthread.h>

#define NAME "the subject's own allocation"

/* Mapping is slow, so some small regions are kept for reuse. */
enum { SPARE_REGIONS = 32, SPARE_BYTES = 16 << 20 };

typedef struct {
  wc_region region;
  wc_buffer buffer;
} allocation;

static struct {
  const wc_backend *backend;
  void (*report)(const wc_finding *);
  pthread_mutex_t lock;
  allocation *live;
  size_t live_count, spare_count;
  wc_region spare[SPARE_REGIONS];
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local struct {
  uint8_t poison;
  uint64_t countdown;
  bool has_failed;
  int64_t balance;
} mine;

static wc_cuda_error fill(const wc_buffer *buffer) {
  const wc_move moves[] = {
      {.to = buffer->pointer - buffer->before, .bytes = buffer->before, .fill = WC_CANARY},
      {.to = buffer->pointer, .bytes = buffer->bytes, .fill = mine.poison, .poison = true},
      {.to = buffer->pointer + buffer->bytes, .bytes = buffer->after, .fill = WC_CANARY}};
  wc_cuda_error error = WC_CUDA_SUCCESS;
  for (size_t i = 0; !error && i < 3; i++)
    error = moves[i].bytes ? heap.backend->copy(&moves[i]) : WC_CUDA_SUCCESS;
  return error;
}

static wc_cuda_error allocate(void **pointer, size_t bytes) {
  if (mine.countdown && --mine.countdown == 0) {
    mine.has_failed = true;
    return WC_CUDA_OUT_OF_MEMORY;
  }
  allocation made = {{0}, {0}};
  pthread_mutex_lock(&heap.lock);
  if (heap.spare_count)
    made.region = heap.spare[--heap.spare_count];
  pthread_mutex_unlock(&heap.lock);

  const wc_placement placement = {.edge = WC_AT_END, .alignment = 256};
  wc_cuda_error error =
      wc_buffer_place(heap.backend, &made.region, bytes, &placement, NAME, &made.buffer);
  if (error || (error = fill(&made.buffer)) != WC_CUDA_SUCCESS) {
    wc_region_release(heap.backend, &made.region);
    return error;
  }
  pthread_mutex_lock(&heap.lock);
  heap.live = wc_resize(heap.live, heap.live_count + 1, sizeof *heap.live);
  heap.live[heap.live_count++] = made;
  pthread_mutex_unlock(&heap.lock);
  mine.balance += (int64_t)bytes;
  *pointer = made.buffer.pointer;
  return WC_CUDA_SUCCESS;
}

static void check_canaries(const wc_buffer *buffer) {
  uint8_t before[WC_CANARY_BYTES], after[WC_CANARY_BYTES];
  const wc_move moves[] = {
      {.to = before, .from = buffer->pointer - buffer->before, .bytes = buffer->before},
      {.to = after, .from = buffer->pointer + buffer->bytes, .bytes = buffer->after}};
  for (size_t i = 0; i < 2; i++)
    if (moves[i].bytes && heap.backend->copy(&moves[i]))
      return; /* the error is sticky, and shows when the call is waited for */
  wc_finding finding = {.kind = WC_FAULT_OUT_OF_BOUNDS};
  if (!wc_canaries_hold(buffer, before, after, NAME, finding.message, sizeof finding.message))
    heap.report(&finding);
}

static bool release(void *pointer) {
  allocation found = {{0}, {0}};
  pthread_mutex_lock(&heap.lock);
  for (size_t i = heap.live_count; !found.region.base && i-- > 0;)
    if (heap.live[i].buffer.pointer == pointer) {
      found = heap.live[i];
      heap.live[i] = heap.live[--heap.live_count];
    }
  pthread_mutex_unlock(&heap.lock);
  if (!found.region.base)
    return false;

  check_canaries(&found.buffer);
  mine.balance -= (int64_t)found.buffer.bytes;
  heap.backend->expose(&found.region, NULL, 0, "an allocation that was freed");
  pthread_mutex_lock(&heap.lock);
  const bool spare = heap.spare_count < SPARE_REGIONS && found.region.bytes <= SPARE_BYTES;
  if (spare)
    heap.spare[heap.spare_count++] = found.region;
  pthread_mutex_unlock(&heap.lock);
  if (!spare)
    wc_region_release(heap.backend, &found.region); /* an error here is sticky too */
  return true;
}

const wc_gpu_heap *wc_heap_open(const wc_backend *backend, void (*report)(const wc_finding *)) {
  static wc_gpu_heap calls;
  heap.backend = backend;
  heap.report = report;
  calls = (wc_gpu_heap){report, allocate, release};
  return &calls;
}

void wc_heap_poison(uint8_t byte) { mine.poison = byte; }

void wc_heap_fail(uint64_t nth) {
  mine.countdown = nth;
  mine.has_failed = false;
}

bool wc_heap_has_failed(void) { return mine.has_failed; }
int64_t wc_heap_balance(void) { return mine.balance; }
