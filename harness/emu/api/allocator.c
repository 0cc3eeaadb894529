#include "emu/api/allocator.h"

#include "emu/api/device.h"
#include "emu/check/events.h"
#include "emu/common/findings.h"
#include "emu/core/copies.h"
#include "emu/core/tasks.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define NAME "the subject's own allocation"

enum {
  GUARD_BYTES = 1 << 20,
  ALIGNMENT = 256,
  /* Canaries show the few writes that compiled code makes without a hook. */
  CANARY_BYTES = 256,
  CANARY = 0xC7,
  PINNED_MARGIN = 256,
  SLACK_BYTES = 3 * 4096,
  /* Mapping is slow, so some small areas are kept for reuse. */
  SPARE_AREAS = 32,
  SPARE_BYTES = 16 << 20
};

static struct {
  uint8_t poison;
  uint64_t countdown;
  bool has_failed;
  uint64_t used[EMU_DEVICES], refused;
  emu_allocation *allocations;
  size_t spare_count;
  emu_area *spare[SPARE_AREAS];
} heap;

bool emu_peer_access[EMU_DEVICES][EMU_DEVICES];

emu_area *emu_map(size_t bytes) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  if (bytes > EMU_MEMORY_BYTES)
    return NULL;
  bytes = bytes ? (bytes + page - 1) / page * page : page;
  const size_t whole = bytes + 2 * (size_t)GUARD_BYTES;
  uint8_t *first = mmap(NULL, whole, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (first == MAP_FAILED)
    return NULL;
  if (mprotect(first + GUARD_BYTES, bytes, PROT_READ | PROT_WRITE) != 0) {
    munmap(first, whole);
    return NULL;
  }
  emu_area *area =
      emu_on_allocate(EMU_AREA_BUFFER, first + GUARD_BYTES, bytes, GUARD_BYTES, "a buffer");
  emu_on_reuse(area, NULL, 0, NULL);
  return area;
}

bool emu_unmap(emu_area *area) {
  const bool unmapped = munmap((void *)area->first, area->end - area->first) == 0;
  emu_on_free(area);
  return unmapped;
}

static emu_area *take_area(size_t bytes) {
  emu_area *spare = heap.spare_count ? heap.spare[--heap.spare_count] : NULL;
  if (spare && spare->room >= bytes)
    return spare;
  if (spare)
    emu_unmap(spare);
  return emu_map(bytes);
}

/* The bytes between an allocation's end and the unmapped page. */
static size_t tail_bytes(const emu_area *area) {
  return area->origin + area->room - area->base - area->bytes;
}

static bool exceeds_device(size_t bytes) {
  return emu_config.whole_program && emu_used_bytes() + bytes > EMU_MEMORY_BYTES;
}

static emu_area *allocate_on_device(size_t bytes, bool managed) {
  if (heap.countdown && --heap.countdown == 0) {
    heap.has_failed = true;
    return NULL;
  }
  if (exceeds_device(bytes)) /* streams may be about to free some */
    emu_run_pending();
  emu_area *area = exceeds_device(bytes) ? NULL : take_area(bytes + SLACK_BYTES);
  if (!area)
    return NULL;
  uint8_t *start = (uint8_t *)((area->origin + area->room - bytes) / ALIGNMENT * ALIGNMENT);
  emu_on_reuse(area, start, bytes, NAME);
  area->kind = managed ? EMU_AREA_PINNED : EMU_AREA_BUFFER;
  memset(start - CANARY_BYTES, CANARY, CANARY_BYTES);
  memset(start + bytes, CANARY, tail_bytes(area));
  /* The host's writes to managed memory go unseen, so none of it counts as unwritten. */
  emu_move_now(&(emu_move){.to = start, .bytes = bytes, .fill = heap.poison, .poison = !managed});
  area->device = emu_device_slot();
  area->granted = managed ? NULL : emu_peer_access[area->device];
  heap.used[area->device] += bytes;
  return area;
}

static emu_area *allocate_pinned(size_t bytes) {
  void *memory = NULL;
  if (posix_memalign(&memory, PINNED_MARGIN, bytes + 2 * (size_t)PINNED_MARGIN) != 0)
    return NULL;
  return emu_on_allocate(EMU_AREA_PINNED, (uint8_t *)memory + PINNED_MARGIN, bytes, PINNED_MARGIN,
                         "pinned host memory");
}

static void record(emu_area *area, emu_allocation_kind kind) {
  emu_allocation *added = emu_zalloc(1, sizeof *added);
  *added = (emu_allocation){.kind = kind,
                            .area = area,
                            .site = emu_call.site,
                            .device = emu_device_slot(),
                            .next = heap.allocations,
                            .link = &heap.allocations};
  if (added->next)
    added->next->link = &added->next;
  area->allocation = heap.allocations = added;
}

cudaError_t emu_allocate(void **pointer, size_t bytes, emu_allocation_kind kind) {
  if (!pointer)
    return cudaErrorInvalidValue;
  *pointer = NULL;
  if (!bytes)
    return cudaSuccess;
  emu_area *area = bytes > EMU_MEMORY_BYTES     ? NULL
                   : kind == EMU_HOST_ALLOCATED ? allocate_pinned(bytes)
                                                : allocate_on_device(bytes, kind == EMU_MANAGED);
  if (!area) {
    heap.refused = bytes;
    return cudaErrorMemoryAllocation;
  }
  record(area, kind);
  *pointer = (void *)area->base;
  return cudaSuccess;
}

void emu_move_to_pool(emu_allocation *allocation, uint32_t device, const bool *granted) {
  emu_area *area = allocation->area;
  heap.used[area->device] -= area->bytes;
  heap.used[device] += area->bytes;
  allocation->device = area->device = device;
  area->granted = granted;
}

cudaError_t emu_register(void *pointer, size_t bytes) {
  const uintptr_t first = (uintptr_t)pointer;
  for (const emu_allocation *at = heap.allocations; at; at = at->next)
    if (at->area->first < first + bytes && first < at->area->end)
      return at->kind == EMU_HOST_REGISTERED ? cudaErrorHostMemoryAlreadyRegistered
                                             : cudaErrorInvalidValue;
  if (emu_area_at(first) || emu_area_at(first + bytes - 1))
    return cudaErrorInvalidValue;
  record(emu_on_allocate(EMU_AREA_PINNED, pointer, bytes, 0, "registered host memory"),
         EMU_HOST_REGISTERED);
  return cudaSuccess;
}

emu_allocation *emu_allocation_at(const void *pointer) {
  const emu_area *area = emu_area_at((uintptr_t)pointer);
  return area && area->base == (uintptr_t)pointer ? area->allocation : NULL;
}

/* A __managed__ variable is the one kind of pinned area that no call has allocated. */
enum cudaMemoryType emu_memory_type(const void *pointer) {
  const emu_area *area = emu_area_at((uintptr_t)pointer);
  if (!area || area->kind != EMU_AREA_PINNED)
    return area ? cudaMemoryTypeDevice : cudaMemoryTypeUnregistered;
  return area->allocation && area->allocation->kind != EMU_MANAGED ? cudaMemoryTypeHost
                                                                   : cudaMemoryTypeManaged;
}

uint64_t emu_pool_usage(cudaMemPool_t pool) {
  uint64_t bytes = 0;
  for (const emu_allocation *at = heap.allocations; at; at = at->next)
    if (at->pool == pool && !at->freed)
      bytes += at->area->bytes;
  return bytes;
}

static void check_canaries(const emu_area *area) {
  const uint8_t *start = (const uint8_t *)area->base;
  size_t after = 0, before = 1;
  while (after < tail_bytes(area) && start[area->bytes + after] == CANARY)
    after++;
  while (before <= CANARY_BYTES && *(start - before) == CANARY)
    before++;
  wc_finding finding;
  if (after < tail_bytes(area))
    finding = emu_finding_of(WC_FAULT_OUT_OF_BOUNDS,
                             "wrote %zu bytes past the end of " NAME ", which has %zu bytes", after,
                             area->bytes);
  else if (before <= CANARY_BYTES)
    finding =
        emu_finding_of(WC_FAULT_OUT_OF_BOUNDS, "wrote %zu bytes before the start of " NAME, before);
  else
    return;
  emu_report(&finding);
}

static void free_on_device(emu_area *area) {
  check_canaries(area);
  heap.used[area->device] -= area->bytes;
  area->kind = EMU_AREA_BUFFER;
  emu_on_reuse(area, NULL, 0, "an allocation that was freed");
  if (heap.spare_count < SPARE_AREAS && area->room <= SPARE_BYTES)
    heap.spare[heap.spare_count++] = area;
  else
    emu_unmap(area);
}

void emu_discard(emu_allocation *allocation) {
  emu_area *area = allocation->area;
  area->allocation = NULL;
  if (allocation->kind == EMU_HOST_ALLOCATED)
    free((uint8_t *)area->base - PINNED_MARGIN);
  if (allocation->kind == EMU_HOST_ALLOCATED || allocation->kind == EMU_HOST_REGISTERED)
    emu_on_free(area);
  else
    free_on_device(area);
  *allocation->link = allocation->next;
  if (allocation->next)
    allocation->next->link = allocation->link;
  free(allocation);
}

void emu_release(void *pointer, emu_site site) {
  emu_allocation *allocation = emu_allocation_at(pointer);
  if (!allocation || emu_memory_type(pointer) == cudaMemoryTypeHost ||
      (allocation->in_graph && allocation->freed))
    emu_report_here(WC_FAULT_BAD_POINTER, site, "frees it",
                    "cudaFree of a pointer that is freed already or not from cudaMalloc");
  else if (allocation->in_graph)
    allocation->freed = true;
  else
    emu_discard(allocation);
}

void emu_discard_all(void) {
  for (emu_allocation *at = heap.allocations, *next; at; at = next) {
    next = at->next;
    if (!at->in_graph && at->device == emu_device_slot())
      emu_discard(at);
  }
}

const emu_allocation *emu_allocations(void) { return heap.allocations; }

void emu_poison_allocations(uint8_t byte) { heap.poison = byte; }

void emu_fail_allocation(uint64_t nth) {
  heap.countdown = nth;
  heap.has_failed = false;
}

bool emu_allocation_has_failed(void) { return heap.has_failed; }
int64_t emu_allocated_bytes(void) { return (int64_t)(heap.used[0] + heap.used[1]); }
uint64_t emu_used_bytes(void) { return heap.used[emu_device_slot()]; }
uint64_t emu_refused_bytes(void) { return heap.refused; }
