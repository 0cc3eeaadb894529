#include "emu/core/async_copies.h"

#include "emu/core/access.h"
#include "emu/core/policy.h"

#include <stdlib.h>
#include <string.h>

typedef struct copy {
  emu_mem_op to, from; /* the source is empty once it has been read */
  uint64_t number, group;
  bool moved;
  struct copy *next;
} copy;

typedef struct {
  copy *oldest, *newest;
  uint64_t started, committed; /* how many copies, and how many groups */
  uint64_t tracked;            /* an mbarrier tracks the copies before this one */
  bool some_awaited;
  bool some_landed; /* by themselves, since the thread last waited */
} copy_list;

struct emu_thread_copies {
  copy_list queues[EMU_COPY_QUEUES];
};

static copy *idle;

static copy_list *list_of(emu_thread_id thread, emu_copy_queue queue) {
  emu_block *block = emu_running.block;
  if (!block->copies)
    block->copies = emu_zalloc(block->thread_count, sizeof *block->copies);
  return &block->copies[emu_rank(thread)].queues[queue];
}

/* A kernel can free its own allocation while a copy is using it. */
static bool exists(const emu_mem_op *side) {
  return side->bytes && emu_area_holds(side->area, side->address, side->bytes);
}

static void move_bytes(copy *moving) {
  if (moving->moved || !exists(&moving->to))
    return;
  const size_t read = exists(&moving->from) ? moving->from.bytes : 0;
  if (read)
    memmove((void *)moving->to.address, (const void *)moving->from.address, read);
  memset((uint8_t *)moving->to.address + read, 0, moving->to.bytes - read);
  moving->moved = true;
  emu_note_progress();
}

emu_copy_range emu_start_copy(emu_copy_queue queue, const emu_mem_op *to, const emu_mem_op *from) {
  copy_list *list = list_of(emu_actor.thread, queue);
  copy *added = idle ? idle : emu_zalloc(1, sizeof *added);
  idle = added->next;
  *added = (copy){.to = *to, .from = *from, .number = list->started++, .group = list->committed};
  added->to.asynchronous = added->from.asynchronous = true;
  *(list->oldest ? &list->newest->next : &list->oldest) = added;
  list->newest = added;
  if (from->bytes)
    emu_on_async_begin(&added->from);
  if (to->bytes)
    emu_on_async_begin(&added->to);
  if (emu_policy.eager)
    move_bytes(added);
  emu_finish_access();
  return (emu_copy_range){emu_actor.thread, queue, added->number, list->started};
}

void emu_commit_copies(emu_copy_queue queue) { list_of(emu_actor.thread, queue)->committed++; }

static void end_side(emu_mem_op *side, emu_thread_id issuer, bool awaited) {
  if (exists(side) && awaited)
    emu_on_async_wait(side);
  else if (exists(side))
    emu_on_async_end(side, issuer);
  side->bytes = 0;
}

static void drop(copy **link) {
  copy *dropped = *link;
  *link = dropped->next;
  dropped->next = idle;
  idle = dropped;
}

static void end_copy(copy_list *list, copy **link, emu_thread_id issuer, bool awaited) {
  move_bytes(*link);
  end_side(&(*link)->from, issuer, awaited);
  end_side(&(*link)->to, issuer, awaited);
  *(awaited ? &list->some_awaited : &list->some_landed) = true;
  drop(link);
}

/* A tracked copy must not become the thread's own access, since others learn of its end without
 * hearing from the thread. So it lands, and the thread acquires it as they do. */
void emu_await_copies(emu_copy_queue queue, uint64_t pending, bool only_reads) {
  const emu_thread_id self = emu_actor.thread;
  copy_list *list = list_of(self, queue);
  for (copy **link = &list->oldest; *link && list->committed - (*link)->group > pending;)
    if (only_reads) {
      move_bytes(*link);
      end_side(&(*link)->from, self, true);
      link = &(*link)->next;
    } else
      end_copy(list, link, self, (*link)->number >= list->tracked);
  if (!list->some_landed)
    return;
  emu_sync_clock landed = {0};
  emu_on_async_arrive(&landed, self);
  emu_on_wait_done(&landed, EMU_ACQUIRE);
  list->some_landed = false;
}

emu_copy_range emu_track_copies(bool *some_awaited) {
  copy_list *list = list_of(emu_actor.thread, EMU_ASYNC_GROUPS);
  *some_awaited = list->some_awaited;
  list->tracked = list->started;
  return (emu_copy_range){emu_actor.thread, EMU_ASYNC_GROUPS, 0, list->started};
}

static void land(const emu_copy_range *range) {
  copy_list *list = list_of(range->issuer, range->queue);
  copy **link = &list->oldest, *last_kept = NULL;
  for (; *link && (*link)->number < range->first; link = &(*link)->next)
    last_kept = *link;
  while (*link && (*link)->number < range->end)
    end_copy(list, link, range->issuer, false);
  if (!*link)
    list->newest = last_kept;
}

void emu_land_copies(const emu_copy_range *range, emu_sync_clock *object) {
  land(range);
  emu_on_async_arrive(object, range->issuer);
}

void emu_land_all_copies(void) {
  const emu_block *block = emu_running.block;
  for (uint32_t i = 0; i < block->thread_count; i++)
    for (emu_copy_queue queue = 0; queue < EMU_COPY_QUEUES; queue++)
      land(&(emu_copy_range){block->threads[i].id, queue, 0, UINT64_MAX});
}

void emu_free_copies(emu_block *block) {
  for (uint32_t i = 0; block->copies && i < block->thread_count; i++)
    for (emu_copy_queue queue = 0; queue < EMU_COPY_QUEUES; queue++)
      while (block->copies[i].queues[queue].oldest)
        drop(&block->copies[i].queues[queue].oldest);
  free(block->copies);
}
