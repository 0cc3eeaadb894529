/* What the interpreter keeps for a resident block. interpreter.c explains how it is used. */
#ifndef PTX_RUN_MACHINE_H
#define PTX_RUN_MACHINE_H

#include "emu/core/frontend.h"
#include "emu/front/ptx/program.h"

typedef uint64_t ptx_words[PTX_LANES]; /* a row */
typedef struct ptx_warp ptx_warp;
typedef struct ptx_call_path ptx_call_path;

/* One call of a function, or the kernel itself, by some lanes of one warp. */
typedef struct ptx_frame {
  ptx_words *rows[2]; /* the registers, and the function's constants */
  const ptx_instruction *code;
  emu_site first_site; /* that of its first instruction */
  ptx_warp *warp;
  ptx_function *function;
  ptx_call_path *path;
  struct ptx_frame *caller, *first_callee, *next; /* `next` has the same caller */
  const ptx_instruction *call;                    /* in the caller */
  uint32_t lanes;                                 /* that are in it, or in one of its callees */
  uint32_t depth;                                 /* 1 for the kernel */
  size_t recursion_bytes; /* the local variables of the recursive calls that lead here */
  /* Each lane has `stride` bytes: its call parameters, and from `locals_at` its local variables. */
  uint8_t *memory;
  uint32_t stride, locals_at;
  uint32_t alloca_tops[PTX_LANES]; /* at the call */
  struct ptx_marks *marks;         /* suspects.c's */
} ptx_frame;

/* Lanes that are at the same instruction of the same frame. */
typedef struct {
  ptx_frame *frame;
  const ptx_instruction *at;
  uint32_t lanes;
} ptx_group;

struct ptx_warp {
  emu_warp *core;
  struct ptx_block *block;
  bool started;
  bool observed;    /* profile.c or suspects.c must see each instruction */
  uint32_t resumed; /* lanes that have done their waiting at their instruction */
  uint32_t diverged_steps;
  uint32_t group_count;
  ptx_group groups[PTX_LANES]; /* every live lane but the running ones, furthest behind first */
  ptx_words carry;
  struct ptx_allocas *allocas;   /* local.c's */
  struct ptx_suspects *suspects; /* suspects.c's */
};

typedef struct ptx_block {
  emu_block *core;
  const ptx_kernel *kernel;
  struct ptx_shared_memory *shared; /* shared.c's */
  uintptr_t shared_window;          /* the generic address of shared address 0 */
  size_t shared_window_bytes;
  const ptx_module *module;
  uint32_t bad_accesses;
  bool profiled;
  struct ptx_block *next; /* among the idle ones */
  ptx_warp warps[EMU_BLOCK_WARPS];
} ptx_block;

EMU_HOT uint64_t *ptx_row_of(const ptx_frame *frame, ptx_row row) {
  return frame->rows[row & 1][row >> 1];
}
EMU_HOT uint64_t *ptx_destination(const ptx_group *group, uint32_t index) {
  return ptx_row_of(group->frame, group->at->rows[index]);
}
EMU_HOT const uint64_t *ptx_source(const ptx_group *group, uint32_t index) {
  return ptx_row_of(group->frame, group->at->rows[group->at->destinations + index]);
}
EMU_HOT emu_site ptx_site(const ptx_group *group) {
  return group->frame->first_site + (emu_site)(group->at - group->frame->code);
}
/* The next events and findings are this lane's. */
EMU_HOT void ptx_focus(const ptx_group *group, uint32_t lane) {
  emu_focus(&group->frame->warp->core->lanes[lane]);
}

/* rows.c */
/* The lanes whose word of a predicate's row is 1. */
uint32_t ptx_true_lanes(const uint64_t *row);
/* The lanes whose word is `value`. */
uint32_t ptx_lanes_holding(const uint64_t *row, uint64_t value);
void ptx_fill(uint64_t *row, uint32_t lanes, uint64_t value);
/* `to` may be `from`. */
void ptx_add_to_row(uint64_t *to, const uint64_t *from, uint32_t lanes, uint64_t addend);

/* groups.c */
/* Leaves lanes at an instruction, where they join any that are there already. */
void ptx_leave_at(const ptx_group *group, const ptx_instruction *at, uint32_t lanes);
/* Takes out those of the first group's lanes that are in `wanted`, of which there must be one. */
ptx_group ptx_take_group(ptx_warp *warp, uint32_t wanted);

/* frames.c */
void ptx_start_warp(ptx_warp *warp);
void ptx_call_function(const ptx_group *group);
void ptx_return(const ptx_group *group);
void ptx_exit(const ptx_group *group);
/* Releases the frames of lanes that will never end. */
void ptx_abandon_warp(ptx_warp *warp);
/* Reports a crash of the running thread, and ends the kernel. */
void ptx_crash(const ptx_group *group, const char *action, const char *message);
/* Of a lane's registers and local memory, in this frame and its callers. */
uint64_t ptx_hash_lane(const ptx_frame *frame, uint32_t lane);

/* local.c */
/* Where a lane's local or parameter address points. NULL, after a report, if out of bounds. */
uint8_t *ptx_local_bytes(const ptx_group *group, uint32_t lane, uint64_t address, size_t bytes,
                         bool writes);
/* alloca, stacksave and stackrestore. */
void ptx_move_stack(const ptx_group *group);
uint32_t *ptx_alloca_tops(ptx_warp *warp); /* NULL until the warp's first alloca */
void ptx_free_allocas(ptx_warp *warp);

/* shared.c */
void ptx_shared_begin(ptx_block *block);
/* A block's shared memory is accessible only during its turn. */
void ptx_shared_expose(const ptx_block *block, bool exposed);
void ptx_shared_end(ptx_block *block);
uint64_t ptx_shared_address(const ptx_group *group, const ptx_symbol *symbol);

/* values.c: special registers, and instructions on addresses. */
void ptx_compute_value(const ptx_group *group);

/* library.c. False if the driver has no function of that name. */
bool ptx_call_library(const ptx_group *group, const char *name);

/* collectives.c. Each is true if the group goes straight on; else it has left its lanes. */
bool ptx_run_collective(const ptx_group *group);
bool ptx_run_barrier(const ptx_group *group);
/* The core has let these lanes leave their collectives. */
void ptx_finish_collectives(ptx_warp *warp, uint32_t lanes);

/* async.c and matrices.c. A result says whether the group goes straight on. */
bool ptx_run_mbarrier(const ptx_group *group);
void ptx_run_async_copy(const ptx_group *group);
bool ptx_run_matrix(const ptx_group *group);
/* All live lanes of the warp have come to a matrix instruction. */
void ptx_finish_matrix(ptx_warp *warp);

/* profile.c. `active` are the group's lanes whose guard holds. */
bool ptx_is_profiling(void);
void ptx_profile(const ptx_group *group, uint32_t active);

/* interpreter.c */
void ptx_run_warps(ptx_block *block);
/* The frame of the running lanes. */
const ptx_frame *ptx_running_frame(void);

#endif
