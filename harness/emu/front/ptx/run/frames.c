/* Calls, returns, and the start and end of threads. Lanes that make the same call from the same
 * frame share the callee's frame, even if they come at different times, so they can meet in it. */
#include "emu/front/ptx/run/sites.h"
#include "emu/front/ptx/run/suspects.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 4096, ROW_ALIGNMENT = 64, LOCAL_ALIGNMENT = 16 };

/* Frames are reused, by the power of two that holds their size. Their number follows that of the
 * resident warps. */
static ptx_frame *idle[64];

static size_t locals_at(const ptx_function *function) {
  return ptx_round_up(function->call_parameter_bytes, LOCAL_ALIGNMENT);
}

static size_t stride_of(const ptx_function *function) {
  return locals_at(function) + ptx_round_up(function->local_bytes, LOCAL_ALIGNMENT);
}

static unsigned size_class(const ptx_function *function) {
  const size_t bytes = sizeof(ptx_frame) + ROW_ALIGNMENT + function->row_count * sizeof(ptx_words) +
                       PTX_LANES * stride_of(function);
  return 64 - (unsigned)__builtin_clzll(bytes - 1);
}

static ptx_frame *new_frame(ptx_warp *warp, ptx_function *function, const ptx_group *call) {
  const unsigned bits = size_class(function);
  ptx_frame *frame = idle[bits] ? idle[bits] : emu_zalloc((size_t)1 << bits, 1);
  idle[bits] = frame->next;
  ptx_words *rows = (ptx_words *)ptx_round_up((uintptr_t)(frame + 1), ROW_ALIGNMENT);
  *frame = (ptx_frame){.rows = {rows, function->constants},
                       .code = function->code,
                       .warp = warp,
                       .function = function,
                       .path = ptx_call_path_to(function, call),
                       .depth = call ? call->frame->depth + 1 : 1,
                       .memory = (uint8_t *)(rows + function->row_count),
                       .stride = (uint32_t)stride_of(function),
                       .locals_at = (uint32_t)locals_at(function)};
  frame->first_site = frame->path->first_site;
  if (call) {
    frame->caller = call->frame;
    frame->call = call->at;
    frame->next = frame->caller->first_callee;
    frame->caller->first_callee = frame;
  }
  return frame;
}

/* Whatever a lane can read before it writes has a value that no earlier run decides. */
static void enter(ptx_frame *frame, uint32_t lanes) {
  frame->lanes |= lanes;
  for (uint32_t row = 0; row < frame->function->rows_read_first; row++)
    ptx_fill(frame->rows[0][row], lanes, 0);
  EMU_EACH_LANE (lane, frame->stride ? lanes : 0) {
    memset(frame->memory + (size_t)lane * frame->stride, emu_running.poison, frame->stride);
  }
  ptx_leave_at(&(ptx_group){.frame = frame}, frame->code, lanes);
}

/* Returns the caller's frame. */
static ptx_frame *leave(ptx_frame *frame, uint32_t lanes) {
  ptx_frame *caller = frame->caller;
  if ((frame->lanes &= ~lanes))
    return caller;
  if (caller) {
    ptx_frame **link = &caller->first_callee;
    while (*link != frame)
      link = &(*link)->next;
    *link = frame->next;
  }
  ptx_release_marks(frame);
  const unsigned bits = size_class(frame->function);
  frame->next = idle[bits];
  idle[bits] = frame;
  return caller;
}

static void leave_all(const ptx_group *group) {
  for (ptx_frame *frame = group->frame; frame;)
    frame = leave(frame, group->lanes);
}

void ptx_start_warp(ptx_warp *warp) {
  warp->started = true;
  memset(warp->carry, 0, sizeof warp->carry);
  enter(new_frame(warp, warp->block->kernel->function.symbol->function, NULL), warp->core->live);
}

/* A size may differ where a function is called through a pointer of another type. */
static void copy_parameters(const ptx_frame *to, const ptx_parameter *places, const ptx_frame *from,
                            const ptx_parameter *values, uint32_t count, uint32_t lanes) {
  for (uint32_t i = 0; i < count; i++)
    EMU_EACH_LANE (lane, lanes) {
      memcpy(to->memory + (size_t)lane * to->stride + places[i].offset,
             from->memory + (size_t)lane * from->stride + values[i].offset,
             places[i].bytes < values[i].bytes ? places[i].bytes : values[i].bytes);
    }
}

static _Noreturn void refuse_call(const ptx_group *group, const ptx_symbol *callee) {
  const char *name = callee->variable.name;
  const bool launches = callee->function || !strncmp(name, "cudaLaunchDevice", 16) ||
                        !strncmp(name, "cudaGetParameterBuffer", 22) || strstr(name, "cudaCDP2");
  char what[224];
  snprintf(what, sizeof what,
           launches ? "launches and CUDA calls from a kernel (%.160s)"
                    : "the device function %.160s, which no PTX defines",
           name);
  emu_report_unsupported(ptx_site(group), what);
}

/* A GPU makes room for one call of each function, so only recursion can overflow
 * cudaLimitStackSize. Saved registers take stack there too, which makes this a lower bound. */
static size_t recursion_bytes(const ptx_frame *caller, const ptx_function *function) {
  const ptx_frame *earlier = function->local_bytes ? caller : NULL;
  while (earlier && earlier->function != function)
    earlier = earlier->caller;
  return caller->recursion_bytes + (earlier ? function->local_bytes : 0);
}

static void call_symbol(const ptx_group *group, const ptx_symbol *callee) {
  const ptx_call *call = &group->at->call;
  ptx_function *function = callee->function;
  ptx_error error;
  if (!function && ptx_call_library(group, callee->variable.name))
    return;
  if (!function || function->is_kernel)
    refuse_call(group, callee);
  if (!ptx_decode_function(function, &error)) {
    char what[224];
    snprintf(what, sizeof what, "a way to read this PTX: %.190s", error.text);
    emu_report_unsupported(ptx_site(group), what);
  }
  if (call->argument_count != function->parameters.count ||
      call->result_count > function->results.count) {
    ptx_crash(group, "calls it", "a function is called with the wrong number of parameters");
    return;
  }
  if (group->frame->depth == DEEPEST) {
    ptx_crash(group, "overflows its stack", "stack overflow: calls nest more than 4,096 deep");
    return;
  }
  const size_t stack_bytes = recursion_bytes(group->frame, function);
  if (stack_bytes > emu_device.stack_bytes) {
    ptx_crash(group, "overflows its stack", "stack overflow: recursion exceeds cudaLimitStackSize");
    return;
  }
  ptx_frame *frame = group->frame->first_callee;
  while (frame && (frame->call != group->at || frame->function != function))
    frame = frame->next;
  if (!frame)
    frame = new_frame(group->frame->warp, function, group);
  frame->recursion_bytes = stack_bytes;
  enter(frame, group->lanes);
  copy_parameters(frame, function->parameters.at, group->frame, call->arguments,
                  call->argument_count, group->lanes);
  const uint32_t *tops = ptx_alloca_tops(frame->warp);
  EMU_EACH_LANE (lane, group->lanes) {
    frame->alloca_tops[lane] = tops ? tops[lane] : 0;
  }
}

void ptx_call_function(const ptx_group *group) {
  if (group->at->call.callee) {
    call_symbol(group, group->at->call.callee);
    return;
  }
  const ptx_module *module = group->frame->warp->block->module;
  const uint64_t *pointers = ptx_source(group, 0);
  ptx_group same = *group;
  for (uint32_t rest = group->lanes; rest; rest &= ~same.lanes) {
    const uint64_t pointer = pointers[emu_lowest(rest)];
    const uint64_t number = (pointer - PTX_SYMBOL_WINDOW) >> PTX_SYMBOL_BITS;
    same.lanes = rest & ptx_lanes_holding(pointers, pointer);
    ptx_focus(group, emu_lowest(rest));
    if (number < module->symbols.count && !(pointer & ptx_low_bits(PTX_SYMBOL_BITS)) &&
        module->symbols.at[number]->space == PTX_CODE) {
      call_symbol(&same, module->symbols.at[number]);
      continue;
    }
    emu_report_here(WC_FAULT_BAD_POINTER, ptx_site(group), "calls it",
                    "a call through a pointer that is no device function's");
    emu_trap();
    ptx_leave_at(&same, same.at, same.lanes);
  }
}

void ptx_return(const ptx_group *group) {
  ptx_frame *frame = group->frame;
  if (!frame->caller) {
    ptx_exit(group);
    return;
  }
  const ptx_call *call = &frame->call->call;
  copy_parameters(frame->caller, call->results, frame, frame->function->results.at,
                  call->result_count, group->lanes);
  uint32_t *tops = ptx_alloca_tops(frame->warp);
  EMU_EACH_LANE (lane, tops ? group->lanes : 0) {
    tops[lane] = frame->alloca_tops[lane];
  }
  ptx_leave_at(&(ptx_group){.frame = frame->caller}, frame->call + 1, group->lanes);
  leave(frame, group->lanes);
}

void ptx_exit(const ptx_group *group) {
  ptx_warp *warp = group->frame->warp;
  const uint32_t collecting = warp->core->collecting;
  if (warp->suspects)
    ptx_acquit(warp, group->lanes);
  leave_all(group);
  emu_exit();
  ptx_finish_collectives(warp, collecting & ~warp->core->collecting);
}

void ptx_abandon_warp(ptx_warp *warp) {
  while (warp->group_count)
    leave_all(&warp->groups[--warp->group_count]);
}

uint64_t ptx_hash_lane(const ptx_frame *frame, uint32_t lane) {
  uint64_t hash = 1, word;
  for (; frame; frame = frame->caller) {
    hash += emu_mix(hash + frame->first_site);
    for (uint32_t row = 0; row < frame->function->row_count; row++)
      hash += emu_mix(hash + frame->rows[0][row][lane]);
    for (uint32_t at = 0; at < frame->stride; at += sizeof word) {
      memcpy(&word, frame->memory + (size_t)lane * frame->stride + at, sizeof word);
      hash += emu_mix(hash + word);
    }
  }
  return hash | 1;
}
