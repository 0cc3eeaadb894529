#include "emu/front/source/execute.h"

#include "emu/front/source/shared.h"

#include <stdlib.h>
#include <string.h>
#include <unwind.h>

emu_indices wc_emu_here;
uintptr_t emu_running_stack;

static void *scheduler;

static void run_fiber(emu_transfer from);

EMU_HOT emu_fiber *fiber_of(const emu_thread *thread) { return thread->context; }

EMU_HOT void enter(emu_thread *thread) {
  emu_enter(thread, emu_lane_bit(thread));
  emu_running_stack = (uintptr_t)fiber_of(thread)->stack;
  for (size_t i = 0; i < 3; i++)
    wc_emu_here.thread[i] = thread->index[i];
  wc_emu_here.rank = emu_rank(thread->id);
}

EMU_HOT void hand_over(void **save, emu_thread *next) {
  if (EMU_RARE(!next)) {
    emu_switch(save, scheduler);
    return;
  }
  if (!next->context)
    next->context = emu_fiber_take(run_fiber);
  enter(next);
  emu_switch(save, fiber_of(next)->context);
}

static __attribute__((noinline)) void run_body(const emu_task *task) {
  enum { CLOSURE_ALIGNMENT_BITS = 128 * 8 };
  void *closure = __builtin_alloca_with_align(task->data_bytes, CLOSURE_ALIGNMENT_BITS);
  fiber_of(emu_running.thread)->base_frame = __builtin_frame_address(0);
  ((void (*)(void *))task->kernel.code)(memcpy(closure, task->data, task->data_bytes));
}

/* A thread that never waits leaves its fiber to the next one. */
static void run_fiber(emu_transfer from) {
  *(void **)from.data = from.context;
  for (;;) {
    emu_thread *self = emu_running.thread;
    emu_fiber *fiber = fiber_of(self);
    run_body(emu_actor.task);
    emu_finish_access();
    emu_exit();
    self->context = NULL;
    emu_thread *next = emu_next_thread();
    if (next && !next->context) {
      next->context = fiber;
      enter(next);
    } else {
      emu_fiber_give_back(fiber);
      hand_over(&fiber->context, next);
    }
  }
}

uint64_t emu_suspend(void) {
  emu_thread *self = emu_running.thread;
  emu_fiber *fiber = fiber_of(self);
  emu_thread *next = emu_next_thread();
  if (next != self)
    hand_over(&fiber->context, next);
  return self->value;
}

void emu_leave_kernel(void) {
  emu_finish_access();
  emu_trap();
  hand_over(&fiber_of(emu_running.thread)->context, NULL);
  abort();
}

static void run_turn(emu_block *block) {
  const emu_kernel *kernel = &block->task->kernel;
  memcpy(wc_emu_here.block, block->index, sizeof block->index);
  memcpy(wc_emu_here.block_size, kernel->block, sizeof kernel->block);
  memcpy(wc_emu_here.grid_size, kernel->grid, sizeof kernel->grid);
  if (block->begun)
    emu_shared_enter(block);
  else
    emu_shared_begin(block);
  emu_thread *first = emu_next_thread();
  if (first)
    hand_over(&scheduler, first);
  emu_shared_leave(block);
}

static void end_block(emu_block *block) {
  emu_shared_end(block);
  for (uint32_t i = 0; block->live && i < block->thread_count; i++)
    if (block->threads[i].context)
      emu_fiber_abandon(block->threads[i].context, run_fiber);
}

/* The DWARF numbers of the registers that survive a call. */
#if defined(__x86_64__)
static const int kept_registers[] = {3, 6, 12, 13, 14, 15};
#elif defined(__aarch64__)
static const int kept_registers[] = {19, 20, 21, 22, 23, 24, 25, 26, 27, 28,
                                     29, 72, 73, 74, 75, 76, 77, 78, 79};
#else
#error "the emulator runs on x86-64 and AArch64"
#endif

typedef struct {
  emu_site site;
  uint64_t hash; /* 0 if the frame was not found */
} frame_search;

static _Unwind_Reason_Code hash_frame(struct _Unwind_Context *frame, void *argument) {
  frame_search *search = argument;
  if (_Unwind_GetIP(frame) != search->site)
    return _URC_NO_REASON;
  uint64_t hash = 1, word;
  for (size_t i = 0; i < WC_COUNT(kept_registers); i++)
    hash += emu_mix(hash + _Unwind_GetGR(frame, kept_registers[i]));
  for (const uint8_t *at = (const uint8_t *)_Unwind_GetCFA(frame);
       at < fiber_of(emu_running.thread)->top; at += sizeof word) {
    memcpy(&word, at, sizeof word);
    hash += emu_mix(hash + word);
  }
  search->hash = hash | 1;
  return _URC_END_OF_STACK;
}

/* It hashes the subject's own frames, from the one that called the emulator at `site`. */
static uint64_t hash_thread(emu_thread_id thread, emu_site site) {
  (void)thread; /* only one runs at a time */
  frame_search search = {site, 0};
  _Unwind_Backtrace(hash_frame, &search);
  return search.hash;
}

/* A site in a kernel is a return address, as in host code. */
static void resolve(const emu_kernel *kernel, emu_site site, wc_site *resolved) {
  (void)kernel;
  resolved->pc = (const void *)site;
}

const emu_frontend emu_source_frontend = {run_turn, end_block, hash_thread, resolve, NULL, true};
