/* A wait that CUDA does not make would hide a missing one in the subject. So memory that is freed
 * in stream order is only set aside, with a mark in its stream, and reclaimed once that is reached.
 */
#include "device/gpu/heap.h"

#include "base/error.h"
#include "base/memory.h"
#include "device/buffer.h"

#include <pthread.h>

#define NAME "the subject's own allocation"

/* Mapping is slow, so some small regions are kept for reuse. */
enum { SPARE_REGIONS = 32, SPARE_BYTES = 16 << 20 };
/* CUDA would reuse what is set aside. Past this much, an allocation waits for it instead. */
#define MOST_SET_ASIDE ((size_t)4 << 30)

typedef struct {
  uint8_t poison;
  uint64_t countdown;
  bool has_failed;
  int64_t balance;
  size_t set_aside; /* bytes */
} thread_state;

typedef struct {
  wc_region region;
  wc_buffer buffer;
  bool from_pool; /* cudaMallocAsync made it */
  /* Once it is set aside: */
  void *mark;                   /* NULL if no work uses it */
  const thread_state *freed_by; /* whose case gets the blame; NULL once that thread has ended */
} allocation;

typedef struct {
  allocation *items;
  size_t count;
} allocations;

static struct {
  const wc_backend *backend;
  const wc_stream_marks *marks;
  void (*report)(const wc_finding *);
  pthread_key_t thread_end;
  pthread_mutex_t lock;
  allocations live, set_aside;
  size_t spare_count;
  wc_region spare[SPARE_REGIONS];
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Thread_local thread_state mine;

static void add(allocations *list, const allocation *one) {
  pthread_mutex_lock(&heap.lock);
  list->items = wc_resize(list->items, list->count + 1, sizeof *list->items);
  list->items[list->count++] = *one;
  pthread_mutex_unlock(&heap.lock);
}

typedef bool predicate(const allocation *one, const void *argument);

/* Removes an allocation that `is_wanted`, if there is one. */
static bool take(allocations *list, predicate *is_wanted, const void *argument, allocation *taken) {
  bool found = false;
  pthread_mutex_lock(&heap.lock);
  for (size_t i = list->count; !found && i-- > 0;)
    if ((found = is_wanted(&list->items[i], argument))) {
      *taken = list->items[i];
      list->items[i] = list->items[--list->count];
    }
  pthread_mutex_unlock(&heap.lock);
  return found;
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

static void recycle(allocation *freed) {
  check_canaries(&freed->buffer);
  heap.backend->expose(&freed->region, NULL, 0, "an allocation that was freed");
  pthread_mutex_lock(&heap.lock);
  const bool spare = heap.spare_count < SPARE_REGIONS && freed->region.bytes <= SPARE_BYTES;
  if (spare)
    heap.spare[heap.spare_count++] = freed->region;
  pthread_mutex_unlock(&heap.lock);
  if (!spare)
    wc_region_release(heap.backend, &freed->region); /* an error here is sticky too */
}

static bool is_mine(const allocation *one, const void *unused) {
  (void)unused;
  return !one->freed_by || one->freed_by == &mine;
}

static bool is_idle(const allocation *one, const void *unused) {
  return is_mine(one, unused) && (!one->mark || heap.marks->is_reached(one->mark));
}

/* Unmapping may wait for the device, so during a call only what can be a spare is reclaimed. */
static bool is_next_spare(const allocation *one, const void *unused) {
  return heap.spare_count == 0 && one->region.bytes <= SPARE_BYTES && is_idle(one, unused);
}

/* Returns whether there was any. */
static bool reclaim(predicate *is_wanted) {
  bool any = false;
  for (allocation freed; take(&heap.set_aside, is_wanted, NULL, &freed); any = true) {
    if (freed.mark)
      heap.marks->wait_and_destroy(freed.mark);
    if (freed.freed_by)
      mine.set_aside -= freed.region.bytes;
    recycle(&freed);
  }
  return any;
}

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

static wc_cuda_error place(allocation *made, size_t bytes) {
  pthread_mutex_lock(&heap.lock);
  if (heap.spare_count)
    made->region = heap.spare[--heap.spare_count];
  pthread_mutex_unlock(&heap.lock);
  const wc_placement placement = {.edge = WC_AT_END, .alignment = 256};
  wc_cuda_error error =
      wc_buffer_place(heap.backend, &made->region, bytes, &placement, NAME, &made->buffer);
  if (error || (error = fill(&made->buffer)) != WC_CUDA_SUCCESS)
    wc_region_release(heap.backend, &made->region);
  return error;
}

static wc_cuda_error allocate_as(allocation made, void **pointer, size_t bytes) {
  if (mine.countdown && --mine.countdown == 0) {
    mine.has_failed = true;
    return WC_CUDA_OUT_OF_MEMORY;
  }
  reclaim(mine.set_aside > MOST_SET_ASIDE ? is_mine : is_next_spare);
  wc_cuda_error error = place(&made, bytes);
  if (error == WC_CUDA_OUT_OF_MEMORY && reclaim(is_mine))
    error = place(&made, bytes);
  if (error)
    return error;
  add(&heap.live, &made);
  mine.balance += (int64_t)bytes;
  *pointer = made.buffer.pointer;
  return WC_CUDA_SUCCESS;
}

static wc_cuda_error allocate(void **pointer, size_t bytes) {
  return allocate_as((allocation){.from_pool = false}, pointer, bytes);
}

static wc_cuda_error allocate_from_pool(void **pointer, size_t bytes) {
  return allocate_as((allocation){.from_pool = true}, pointer, bytes);
}

static bool starts_at(const allocation *one, const void *pointer) {
  return one->buffer.pointer == pointer;
}

static bool take_live(void *pointer, allocation *taken) {
  if (!take(&heap.live, starts_at, pointer, taken))
    return false;
  mine.balance -= (int64_t)taken->buffer.bytes;
  return true;
}

static void set_aside(allocation *freed) {
  freed->freed_by = &mine;
  mine.set_aside += freed->region.bytes;
  pthread_setspecific(heap.thread_end, &mine);
  add(&heap.set_aside, freed);
}

static void disown(void *thread) {
  pthread_mutex_lock(&heap.lock);
  for (size_t i = 0; i < heap.set_aside.count; i++)
    if (heap.set_aside.items[i].freed_by == thread)
      heap.set_aside.items[i].freed_by = NULL;
  pthread_mutex_unlock(&heap.lock);
}

static bool release(void *pointer) {
  allocation freed;
  if (!take_live(pointer, &freed))
    return false;
  recycle(&freed);
  return true;
}

static bool free_now(void *pointer, wc_cuda_error (*synchronize)(void), wc_cuda_error *error) {
  allocation freed;
  if (!take_live(pointer, &freed))
    return false;
  *error = freed.from_pool ? WC_CUDA_SUCCESS : synchronize();
  if (freed.from_pool || *error)
    set_aside(&freed);
  else
    recycle(&freed);
  return true;
}

static bool free_in_order(void *pointer, wc_stream stream, wc_cuda_error *error) {
  allocation freed;
  if (!take_live(pointer, &freed))
    return false;
  *error = heap.marks->record(stream, &freed.mark);
  set_aside(&freed);
  return true;
}

const wc_gpu_heap *wc_heap_open(const wc_backend *backend, const wc_stream_marks *marks,
                                void (*report)(const wc_finding *)) {
  static wc_gpu_heap calls;
  heap.backend = backend;
  heap.marks = marks;
  heap.report = report;
  if (pthread_key_create(&heap.thread_end, disown) != 0)
    wc_die("cannot make a key for thread-specific data");
  calls = (wc_gpu_heap){report, allocate, release, allocate_from_pool, free_now, free_in_order};
  return &calls;
}

void wc_heap_reclaim(void) { reclaim(is_idle); }

void wc_heap_poison(uint8_t byte) { mine.poison = byte; }

void wc_heap_fail(uint64_t nth) {
  mine.countdown = nth;
  mine.has_failed = false;
}

bool wc_heap_has_failed(void) { return mine.has_failed; }
int64_t wc_heap_balance(void) { return mine.balance; }
