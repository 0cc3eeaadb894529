/* Device memory. Each allocation ends at an unmapped page, starts out poisoned, and is counted. */
#ifndef EMU_API_ALLOCATOR_H
#define EMU_API_ALLOCATOR_H

#include "emu/api/errors.h"
#include "emu/check/area.h"

/* Whole pages between two unmapped ranges, as an area that starts at its `origin` and has its
 * `room`. Nothing of it may be touched until emu_on_reuse says so. NULL if there is no memory. */
emu_area *emu_map(size_t bytes);
bool emu_unmap(emu_area *area);

/* For cudaMalloc and its kin; `bytes` is not 0. */
cudaError_t emu_allocate(void **pointer, size_t bytes);
/* No pending work may use it. A pointer that emu_allocate did not give is reported. */
void emu_release(void *pointer, emu_site site);

void emu_poison_allocations(uint8_t byte);
/* Makes the `nth` allocation from now fail, counting from 1; 0 makes none fail. */
void emu_fail_allocation(uint64_t nth);
bool emu_allocation_has_failed(void);
/* Bytes allocated less bytes freed. */
int64_t emu_allocated_bytes(void);

#endif
