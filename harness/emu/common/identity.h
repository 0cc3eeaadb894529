/* Who is running, and what a thread's id stands for after its block has ended. */
#ifndef EMU_COMMON_IDENTITY_H
#define EMU_COMMON_IDENTITY_H

#include "emu/common/task.h"

enum { EMU_SERIALS = 1 << (32 - EMU_RANK_BITS) };

/* The source of the events that checkers get. Only the core writes it. */
typedef struct {
  emu_thread_id thread; /* 0 while host code runs */
  const emu_task *task;
  emu_site site_base; /* the task's */
  uint64_t steps;     /* the work of all kernels so far; an access or a sync is one step */
} emu_actor_state;

EMU_INTERNAL emu_actor_state emu_actor;

/* A serial number for a block of the task, or for the task itself if it is a copy. */
uint32_t emu_new_serial(const emu_task *task, const uint32_t index[3]);
/* Another serial number for the same block. */
uint32_t emu_second_serial(uint32_t serial);
/* No thread so far has a greater id. */
emu_thread_id emu_newest_thread(void);
/* Starts the serial numbers again. Nothing may hold an id any more. */
void emu_forget_serials(void);

const emu_task *emu_task_of(emu_thread_id thread);
/* Fills in the block, the thread and the place in the code. `thread` is 0 for host code. */
void emu_describe_site(emu_thread_id thread, emu_site site, wc_site *described);

#endif
