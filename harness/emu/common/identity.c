#include "emu/common/identity.h"

#include "emu/common/sink.h"

#include <string.h>

enum { CHUNK = 1024 };

typedef struct {
  const emu_task *task;
  uint32_t index[3];
} block_identity;

emu_actor_state emu_actor;

static block_identity *identities[EMU_SERIALS / CHUNK];
static uint32_t last_serial;

static block_identity *identity_of(uint32_t serial) {
  return &identities[serial / CHUNK][serial % CHUNK];
}

uint32_t emu_new_serial(const emu_task *task, const uint32_t index[3]) {
  const uint32_t serial = ++last_serial;
  if (serial == EMU_SERIALS)
    emu_give_up("launches of millions of blocks",
                &(wc_site){.pc = (const void *)task->site, .action = "needs it"});
  if (!identities[serial / CHUNK])
    identities[serial / CHUNK] = emu_zalloc(CHUNK, sizeof(block_identity));
  *identity_of(serial) = (block_identity){task, {index[0], index[1], index[2]}};
  return serial;
}

uint32_t emu_second_serial(uint32_t serial) {
  return emu_new_serial(identity_of(serial)->task, identity_of(serial)->index);
}

emu_thread_id emu_newest_thread(void) {
  return last_serial << EMU_RANK_BITS | (EMU_BLOCK_THREADS - 1);
}

void emu_forget_serials(void) { last_serial = 0; }

const emu_task *emu_task_of(emu_thread_id thread) { return identity_of(emu_serial(thread))->task; }

void emu_describe_site(emu_thread_id thread, emu_site site, wc_site *described) {
  described->on_device = thread && emu_task_of(thread)->kind == EMU_TASK_KERNEL;
  if (!described->on_device) {
    described->pc = (const void *)site;
    return;
  }
  const block_identity *block = identity_of(emu_serial(thread));
  const emu_kernel *kernel = &block->task->kernel;
  memcpy(described->block, block->index, sizeof block->index);
  described->thread[0] = emu_rank(thread) % kernel->block[0];
  described->thread[1] = emu_rank(thread) / kernel->block[0] % kernel->block[1];
  described->thread[2] = emu_rank(thread) / kernel->block[0] / kernel->block[1];
  kernel->frontend->resolve(kernel, site, described);
}
