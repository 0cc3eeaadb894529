/* An area is a range of memory that device code may touch, and a mem_op is one access to it. */
#ifndef EMU_CHECK_AREA_H
#define EMU_CHECK_AREA_H

#include "emu/check/shadow.h"

typedef enum {
  EMU_AREA_BUFFER, /* from cudaMalloc, or a caller's */
  EMU_AREA_VARIABLE,
  EMU_AREA_HEAP, /* from malloc in device code */
  EMU_AREA_SHARED,
  EMU_AREA_PINNED,    /* or managed: both the host and the device may use it */
  EMU_AREA_READ_ONLY, /* a subject's code and constants */
  EMU_AREA_STATICS    /* a subject's other static storage, where device code may have some */
} emu_area_kind;

/* The struct is never freed, only reused, so that a cached pointer to it is safe to test. */
typedef struct emu_area {
  uintptr_t base; /* with `bytes`, what may be touched now */
  size_t bytes;
  uintptr_t origin;   /* of offsets into the shadow */
  emu_shadow *shadow; /* races.c's; for shared memory, that of the running block */
  emu_area_kind kind;
  bool is_toolkits;    /* only its headers use it, so its races are not the user's to mend */
  const bool *granted; /* for each other device, whether it may use a buffer; NULL if all may */
  uint32_t device;     /* that has a buffer */
  struct {
    uint32_t checked[2]; /* the last task that was checked: for reads, for writes */
    uint64_t epoch;      /* of the rest */
    struct emu_move_note *moves;
    const emu_task *writer;
  } stream_order;       /* stream_order.c's */
  uint8_t *unwritten;   /* unwritten.c's: nonzero for each byte that nothing has written */
  uintptr_t first, end; /* a stray access in here is blamed on this area */
  size_t room;          /* how many bytes from the origin exist */
  struct emu_allocation *allocation; /* the runtime's record, if one of its calls made the area */
  struct emu_area *next;
  emu_shadow own_shadow;
  char name[64];
} emu_area;

typedef struct emu_mem_op {
  emu_area *area;
  uintptr_t address;
  size_t bytes;
  emu_site site;
  uint32_t flags; /* see shadow.h */
  uint8_t order;  /* of a volatile or atomic access; see order.h */
  bool asynchronous;
} emu_mem_op;

/* Plain accesses by several lanes of the running warp, all aligned and inside the area. */
typedef struct {
  emu_area *area;
  const uint64_t *addresses; /* by lane */
  uint32_t lanes, bytes;     /* a power of two, at most 16 */
  bool writes, read_only;
  uint32_t coalesced; /* the half-warps with 16 consecutive addresses; emu_on_warp_access sets it */
  emu_site site;
} emu_warp_op;

/* Offers a finding to the front end of the side that is a plain read, if one is. `earlier` may be
 * NULL. True if the front end has taken it. */
static inline bool emu_is_held(const emu_mem_op *op, const emu_past_access *earlier,
                               const wc_finding *finding) {
  const uint32_t not_plain_read = EMU_WRITES | EMU_STRENGTH;
  const bool reads_now = !(op->flags & not_plain_read);
  if (!reads_now && (!earlier || (uint32_t)earlier->code & not_plain_read))
    return false;
  const emu_task *task = reads_now ? emu_actor.task : emu_task_of(earlier->thread);
  return task->kind == EMU_TASK_KERNEL && task->kernel.frontend->hold_finding &&
         task->kernel.frontend->hold_finding(reads_now ? NULL : earlier, op, finding);
}

EMU_HOT bool emu_area_holds(const emu_area *area, uintptr_t address, size_t bytes) {
  const size_t offset = address - area->base;
  return offset < area->bytes && bytes <= area->bytes - offset;
}

static inline ptrdiff_t emu_offset_of(const emu_mem_op *op) {
  return (ptrdiff_t)(op->address - op->area->base);
}

static inline emu_scope emu_scope_of(const emu_mem_op *op) {
  return op->flags & EMU_BLOCK_SCOPE ? EMU_SCOPE_BLOCK : EMU_SCOPE_DEVICE;
}

static inline emu_page *emu_first_page(const emu_mem_op *op) {
  return emu_page_for(op->area->shadow, op->address - op->area->origin, op->bytes);
}

static inline emu_cell *emu_first_cell(const emu_mem_op *op) {
  return emu_cell_at(emu_first_page(op), op->address - op->area->origin);
}

/* What an access with these flags does, in the words of a finding. */
static inline const char *emu_verb(uint32_t flags) {
  static const char *const verbs[2][4] = {
      {"reads", "reads (volatile)", "reads atomically", "reads atomically"},
      {"writes", "writes (volatile)", "updates atomically", "updates atomically"}};
  return verbs[(flags & EMU_WRITES) != 0][flags & EMU_STRENGTH];
}

#endif
