/* The memory that the runtime hands out. Each allocation of device memory ends at an unmapped page,
 * starts out poisoned, and is counted. */
#ifndef EMU_API_ALLOCATOR_H
#define EMU_API_ALLOCATOR_H

#include "emu/api/call.h"
#include "emu/check/area.h"

typedef enum {
  EMU_FROM_MALLOC,
  EMU_FROM_POOL, /* cudaMallocAsync */
  EMU_MANAGED,
  EMU_HOST_ALLOCATED,
  EMU_HOST_REGISTERED
} emu_allocation_kind;

typedef struct emu_allocation {
  emu_allocation_kind kind;
  emu_area *area;
  emu_site site;      /* of the call that made it */
  uint32_t device;    /* that was current then */
  unsigned flags;     /* of host memory */
  cudaMemPool_t pool; /* that it counts against, or NULL */
  bool in_graph;      /* which keeps it between launches, even while it is `freed` */
  bool freed;         /* by the program, though a stream or a graph may still hold it */
  struct emu_allocation *next, **link;
} emu_allocation;

/* What cudaDeviceEnablePeerAccess has set: by the device that has the memory, then the other. */
EMU_INTERNAL bool emu_peer_access[EMU_DEVICES][EMU_DEVICES];

/* Whole pages between two unmapped ranges, as an area that starts at its `origin` and has its
 * `room`. Nothing of it may be touched until emu_on_reuse says so. NULL if there is no memory. */
emu_area *emu_map(size_t bytes);
bool emu_unmap(emu_area *area);

/* Any kind but registered memory. With 0 bytes it gives a null pointer. */
cudaError_t emu_allocate(void **pointer, size_t bytes, emu_allocation_kind kind);
/* Gives a new allocation to the device of its pool, which also says who else may use it. */
void emu_move_to_pool(emu_allocation *allocation, uint32_t device, const bool *granted);
/* Fails if the device knows any of the bytes already. */
cudaError_t emu_register(void *pointer, size_t bytes);
/* The allocation that starts at the pointer, or NULL. */
emu_allocation *emu_allocation_at(const void *pointer);
/* No pending work may use it. */
void emu_discard(emu_allocation *allocation);
/* The same for cudaFree, which reports a pointer that is not its own. */
void emu_release(void *pointer, emu_site site);
/* Discards all of the current device's but what graphs keep. */
void emu_discard_all(void);
/* The newest of all that exist. */
const emu_allocation *emu_allocations(void);

/* Who may use the memory at the pointer. */
enum cudaMemoryType emu_memory_type(const void *pointer);
/* The bytes that count against the pool now. */
uint64_t emu_pool_usage(cudaMemPool_t pool);

void emu_poison_allocations(uint8_t byte);
/* Makes the `nth` allocation from now fail, counting from 1; 0 makes none fail. */
void emu_fail_allocation(uint64_t nth);
bool emu_allocation_has_failed(void);
/* Bytes allocated less bytes freed. */
int64_t emu_allocated_bytes(void);
/* The same on the current device. */
uint64_t emu_used_bytes(void);
/* The size of the last allocation that did not fit. */
uint64_t emu_refused_bytes(void);

#endif
