/* Loads, stores and atomics: access.c has the plain ones, and atomics.c the rest. */
#ifndef PTX_RUN_ACCESS_H
#define PTX_RUN_ACCESS_H

#include "emu/front/ptx/run/machine.h"

#include <string.h>

void ptx_load_parameter(const ptx_group *group);
void ptx_load(const ptx_group *group);
void ptx_store(const ptx_group *group);

typedef enum { PTX_GO_ON, PTX_PREEMPTED, PTX_SPINNING } ptx_delay;
ptx_delay ptx_before_sync_access(const ptx_group *group);
void ptx_sync_access(const ptx_group *group);

/* With no clusters, a block is a cluster of its own. */
static inline emu_scope ptx_core_scope(uint8_t scope) {
  return scope <= PTX_CLUSTER ? EMU_SCOPE_BLOCK : EMU_SCOPE_DEVICE;
}

static inline uint8_t ptx_core_order(uint8_t semantics) {
  static const uint8_t orders[] = {[PTX_ACQUIRE] = EMU_ACQUIRE,
                                   [PTX_RELEASE] = EMU_RELEASE,
                                   [PTX_ACQUIRE_RELEASE] = EMU_ACQUIRE | EMU_RELEASE,
                                   [PTX_SEQUENTIAL] = EMU_ACQUIRE | EMU_RELEASE | EMU_SEQ_CST};
  return orders[semantics];
}

/* The space that a generic address points into. */
EMU_HOT ptx_space ptx_space_of(const ptx_block *block, uint64_t address) {
  const ptx_module *module = block->module;
  if (address - block->shared_window < block->shared_window_bytes)
    return PTX_SHARED;
  if (address >> PTX_WINDOW_BITS == PTX_LOCAL_WINDOW >> PTX_WINDOW_BITS)
    return (address >> PTX_SEGMENT_SHIFT & 3) == PTX_KERNEL_PARAMETERS ? PTX_PARAMETER : PTX_LOCAL;
  return address - (uintptr_t)module->constants < module->constants_span ? PTX_CONSTANT
                                                                         : PTX_GLOBAL;
}

static inline uint32_t ptx_access_bytes(const ptx_access *access) {
  return (uint32_t)access->elements * access->element_bytes;
}

EMU_HOT uint64_t ptx_generic_address(const ptx_group *group, ptx_space space, uint64_t address) {
  if (space == PTX_SHARED)
    return group->frame->warp->block->shared_window + (uint32_t)address;
  return space >= PTX_LOCAL ? address + PTX_LOCAL_WINDOW : address;
}

/* The generic address that a lane's access has. */
EMU_HOT uint64_t ptx_address_of(const ptx_group *group, uint32_t lane) {
  const ptx_access *access = &group->at->access;
  return ptx_generic_address(group, access->space,
                             ptx_source(group, 0)[lane] + (uint64_t)access->offset);
}

/* The same where the base is that source, and the offset the next one. */
static inline uint64_t ptx_address_in(const ptx_group *group, uint32_t lane, uint32_t source,
                                      ptx_space space) {
  return ptx_generic_address(group, space,
                             ptx_source(group, source)[lane] + ptx_source(group, source + 1)[lane]);
}

/* Checks the bounds, alignment and space of a lane's access, and returns its bytes. The op's area
 * is NULL if they are the thread's own. After a report it returns NULL. */
uint8_t *ptx_locate(const ptx_group *group, uint32_t lane, uint32_t flags, emu_mem_op *op);
/* The same for an instruction that cannot use local memory. The op has its address, size and flags
 * already. */
uint8_t *ptx_locate_range(const ptx_group *group, uint32_t lane, ptx_space named,
                          uint32_t alignment, emu_mem_op *op);

/* A word of 1, 2, 4 or 8 bytes, each with a copy of fixed size, which needs no call. */
EMU_HOT uint64_t ptx_read_word(const uint8_t *from, size_t bytes) {
  uint64_t wide;
  uint32_t word;
  uint16_t half;
  if (bytes == sizeof word)
    return *(uint32_t *)memcpy(&word, from, sizeof word);
  if (bytes == sizeof wide)
    return *(uint64_t *)memcpy(&wide, from, sizeof wide);
  return bytes == sizeof half ? *(uint16_t *)memcpy(&half, from, sizeof half) : *from;
}

EMU_HOT void ptx_write_word(uint8_t *to, uint64_t word, size_t bytes) {
  if (bytes == 4)
    memcpy(to, &word, 4);
  else if (bytes == 8)
    memcpy(to, &word, 8);
  else if (bytes == 2)
    memcpy(to, &word, 2);
  else
    *to = (uint8_t)word;
}

/* Between memory and a lane's registers. NULL gives a load poison. */
void ptx_set_results(const ptx_group *group, uint32_t lane, const uint8_t *from);
void ptx_get_data(const ptx_group *group, uint32_t lane, uint32_t first_source, uint8_t *to);

/* Copies from a generic address, with no check but of bounds. False after a report. */
bool ptx_peek(const ptx_group *group, uint32_t lane, uint64_t address, void *to, size_t bytes);

#endif
