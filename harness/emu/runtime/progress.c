#include "emu/runtime/progress.h"

#include "emu/runtime/policy.h"

#include <string.h>
#include <unwind.h>

enum {
  QUIET_STEPS = 1 << 16,
  /* A thread may only seem to cycle while a neighbour counts for it, so the proof is repeated. */
  PROOFS = 3,
  VISITS_PER_ANCHOR = 4,
  /* A spin that counts its tries never repeats a state; it is given up on after this many. */
  FUTILE_SPINS = 1 << 24
};

static struct {
  uint64_t round, next_check, spins;
  uint32_t proofs;
} watch;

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
  const void *pc;
  uint64_t hash; /* 0 if the frame was not found */
} state_search;

static _Unwind_Reason_Code hash_frame(struct _Unwind_Context *frame, void *argument) {
  state_search *search = argument;
  if (_Unwind_GetIP(frame) != (uintptr_t)search->pc)
    return _URC_NO_REASON;
  uint64_t hash = 1, word;
  for (size_t i = 0; i < sizeof kept_registers / sizeof *kept_registers; i++)
    hash += wc_mix(hash + _Unwind_GetGR(frame, kept_registers[i]));
  for (const uint8_t *at = (const uint8_t *)_Unwind_GetCFA(frame); at < wc_emu.thread->fiber->top;
       at += sizeof word) {
    memcpy(&word, at, sizeof word);
    hash += wc_mix(hash + word);
  }
  search->hash = hash | 1;
  return _URC_END_OF_STACK;
}

/* Of the subject's own frames, from the one that called the runtime at `pc`. */
static uint64_t thread_state(const void *pc) {
  state_search search = {pc, 0};
  _Unwind_Backtrace(hash_frame, &search);
  return search.hash;
}

/* Brent's cycle search: the anchor moves on after twice as many steps each time. */
void wc_watch_step(const void *pc, uintptr_t address) {
  __auto_type own = &wc_emu.thread->fiber->watch;
  if (own->round != watch.round) {
    memset(own, 0, sizeof *own);
    own->round = watch.round;
  }
  if (own->cyclic)
    return;
  if (own->pc == pc && own->address == address && own->visits++ < VISITS_PER_ANCHOR)
    own->cyclic = own->state && own->state == thread_state(pc);
  if (own->steps++ == own->span) {
    own->span = 2 * own->span + 8;
    own->steps = own->visits = 0;
    own->pc = pc;
    own->address = address;
    own->state = thread_state(pc);
  }
}

void wc_watch_spin(void) {
  watch.spins++;
  wc_emu.thread->fiber->watch.polled = true;
}

typedef struct {
  uint32_t threads;
  bool unproven; /* a thread can run and has shown no cycle */
  bool working;  /* such a thread has not even polled */
  bool arrived;  /* a thread has run without a cycle, and waits now */
} census;

static void count_block(census *found, wc_block *block) {
  found->threads += block->live;
  for (const wc_thread *thread = block->threads; thread < block->threads + block->thread_count;
       thread++) {
    const wc_warp *warp = wc_warp_of(block, thread);
    const bool ran = thread->fiber && thread->fiber->watch.round == watch.round;
    if (ran && thread->fiber->watch.cyclic)
      continue;
    if ((warp->ready | warp->parked | warp->converging) & wc_lane_bit(thread)) {
      found->unproven = true;
      found->working |= !ran || !thread->fiber->watch.polled;
    } else
      found->arrived |= ran;
  }
}

bool wc_is_livelocked(wc_block *const *blocks, uint32_t count, const wc_block *last) {
  enum { SWAP_BYTES_PER_SPIN = 1024 };
  if (!wc_emu.watching) {
    wc_emu.watching = wc_emu.steps - wc_emu.last_progress > QUIET_STEPS;
    watch.round++;
    watch.next_check = watch.spins = watch.proofs = 0;
    return false;
  }
  if (last->spun && count > 1)
    watch.spins += last->shared_bytes / SWAP_BYTES_PER_SPIN;
  if (wc_emu.steps < watch.next_check)
    return false;
  census found = {0};
  for (uint32_t i = 0; i < count; i++)
    count_block(&found, blocks[i]);
  watch.next_check = wc_emu.steps + 4 * (uint64_t)found.threads + 1024;
  if (!found.working && watch.spins > FUTILE_SPINS)
    return true;
  if (found.unproven)
    return false;
  watch.round++;
  watch.proofs = found.arrived ? 0 : watch.proofs + 1;
  return watch.proofs == PROOFS;
}
