/* The interpreter as the core sees it. */
#include "emu/front/ptx/launch.h"

#include "emu/front/ptx/counts_file.h"
#include "emu/front/ptx/run/sites.h"
#include "emu/front/ptx/run/suspects.h"

#include <fenv.h>
#include <stdio.h>

static ptx_block *idle;

void ptx_module_attach(ptx_module *module) {
  if (module->attached)
    return;
  module->attached = true;
  ptx_profile_module(module);
  PTX_EACH (each, module->variables) {
    const ptx_variable *variable = &(*each)->variable;
    char name[48], full[64];
    ptx_source_name(variable->name, name, sizeof name);
    snprintf(full, sizeof full, "%s %s",
             variable->constant  ? "__constant__"
             : variable->managed ? "__managed__"
                                 : "__device__",
             name);
    emu_on_allocate(EMU_AREA_VARIABLE, variable->address, variable->bytes, PTX_VARIABLE_GAP / 2,
                    full);
  }
}

static ptx_block *begin_block(emu_block *core) {
  ptx_block *block = idle ? idle : emu_zalloc(1, sizeof *block);
  idle = block->next;
  core->context = block;
  block->core = core;
  block->kernel = core->task->kernel.code;
  block->module = block->kernel->function.symbol->unit->module;
  block->bad_accesses = 0;
  block->profiled = ptx_is_profiling();
  core->shared_bytes += block->kernel->info.shared_bytes;
  for (uint32_t i = 0; i < core->warp_count; i++) {
    ptx_warp *warp = &block->warps[i];
    warp->core = &core->warps[i];
    warp->block = block;
    warp->started = false;
    warp->observed = block->profiled;
    warp->resumed = warp->diverged_steps = 0;
    warp->allocas = NULL;
    warp->suspects = NULL;
  }
  ptx_shared_begin(block);
  return block;
}

static void run_turn(emu_block *core) {
  ptx_block *block = core->context ? core->context : begin_block(core);
  femode_t hosts; /* host code may have chosen another rounding, or to flush subnormals */
  fegetmode(&hosts);
  fesetmode(FE_DFL_MODE);
  ptx_shared_expose(block, true);
  ptx_run_warps(block);
  ptx_shared_expose(block, false);
  fesetmode(&hosts);
}

static void end_block(emu_block *core) {
  ptx_block *block = core->context;
  if (!block)
    return;
  for (ptx_warp *warp = block->warps; warp < block->warps + core->warp_count; warp++) {
    ptx_abandon_warp(warp);
    ptx_free_allocas(warp);
    ptx_release_suspects(warp);
  }
  ptx_shared_end(block);
  block->next = idle;
  idle = block;
}

/* What a thread has from alloca is not hashed, so its state is unknown. */
static uint64_t hash_thread(emu_thread_id thread, emu_site site) {
  const ptx_frame *frame = ptx_running_frame();
  (void)site;
  return frame->warp->allocas ? 0 : ptx_hash_lane(frame, thread % EMU_LANES);
}

const emu_frontend ptx_frontend = {run_turn,    end_block,        hash_thread,
                                   ptx_resolve, ptx_hold_finding, false};
