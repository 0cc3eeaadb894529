#include "emu/check/order.h"

#include "emu/check/block_log.h"
#include "emu/common/sink.h"

#include <string.h>

emu_order_state emu_order;

static emu_block_order *idle;

emu_block_order *emu_order_begin_block(uint32_t serial, uint32_t thread_count) {
  emu_log_begin(serial, thread_count);
  emu_block_order *block = idle ? idle : emu_zalloc(1, sizeof *block);
  idle = block->next_idle;
  memset(block, 0, offsetof(emu_block_order, warps));
  block->serial = serial;
  block->thread_count = thread_count;
  for (emu_warp_order *warp = block->warps; (warp - block->warps) * EMU_LANES < thread_count;
       warp++)
    *warp = (emu_warp_order){
        .lanes = {{.matrix = warp->lanes[0].matrix}, {.matrix = warp->lanes[1].matrix}}};
  memset(block->threads, 0, thread_count * sizeof *block->threads);
  return block;
}

void emu_order_enter_block(emu_block_order *block, emu_thread_id follows) {
  emu_order.block = block;
  emu_order.follows = follows;
}

void emu_order_end_block(emu_block_order *block) {
  block->next_idle = idle;
  idle = block;
}

void emu_order_drop_clocks(void) {
  emu_order.has_releases = false;
  emu_sync_graph_reset(emu_order_advance(), false);
}

void emu_order_forget(void) {
  emu_order.now = 0;
  emu_order.has_releases = false;
  emu_sync_graph_reset(0, true);
}

bool emu_order_is_running_out(void) {
  return emu_order.now > UINT32_MAX / 4 || emu_sync_graph_is_running_out();
}

emu_time emu_order_advance(void) {
  if (EMU_RARE(emu_order.now == EMU_IN_FLIGHT - 1))
    emu_give_up("launches with billions of atomics or barriers", NULL);
  return ++emu_order.now;
}

static emu_sync_id join(emu_sync_id a, emu_sync_id b) {
  return a == b || !b ? a : emu_sync_graph_join(a, b, emu_order.now);
}

static void join_clock(emu_sync_clock *clock, const emu_sync_clock *other) {
  clock->lenient = join(clock->lenient, other->lenient);
  clock->strict = join(clock->strict, other->strict);
  clock->acquired = emu_later(clock->acquired, other->acquired);
}

/* The running thread's clock, which is about to change. */
static emu_sync_clock *changing_clock(void) {
  emu_warp_order *warp = emu_warp_order_of(emu_actor.thread);
  emu_order.block->is_uneven = warp->lanes[0].is_uneven = warp->lanes[1].is_uneven = true;
  return &emu_own_order()->clock;
}

/* A sync of only some lanes counts for the whole warp here, which invents no race. */
static emu_time last_warp_sync(emu_rules rules) {
  return emu_later(emu_own_order()->partly_synced[rules],
                   emu_warp_order_of(emu_actor.thread)->lanes[rules].synced);
}

/* A node for all that the running thread has done, and all that barriers and warp syncs have
 * ordered before it. */
static emu_sync_node own_node(emu_sync_kind kind, emu_scope scope) {
  return (emu_sync_node){
      .thread = emu_actor.thread,
      .time = emu_order.now,
      .warp_time = last_warp_sync(kind == EMU_NODE_RELEASE ? EMU_STRICT_RULES : EMU_LENIENT_RULES),
      .block_time = emu_order.block->synced,
      .kind = (uint8_t)kind,
      .block_scope = scope == EMU_SCOPE_BLOCK};
}

static emu_sync_id add_release(emu_scope scope) {
  emu_sync_node node = own_node(EMU_NODE_RELEASE, scope);
  node.past = emu_own_order()->clock.strict;
  node.also = emu_own_order()->released;
  emu_order.has_releases = true;
  return emu_sync_graph_add(&node);
}

static emu_sync_id add_lenient_fence(emu_scope scope, emu_sync_id if_seq_cst) {
  emu_sync_node node = own_node(EMU_NODE_FENCE, scope);
  node.also = emu_own_order()->clock.lenient;
  node.strict = if_seq_cst;
  return emu_sync_graph_add(&node);
}

/* Advances the time, and notes a release for the measure of one number. A fence is cumulative: it
 * also covers what the block's own flags have ordered before the thread. */
static void time_release(emu_scope scope) {
  emu_thread_order *thread = emu_own_order();
  emu_warp_order *warp = emu_warp_order_of(emu_actor.thread);
  emu_block_order *block = emu_order.block;
  const emu_time now = thread->fenced = emu_order_advance();
  const emu_time synced = last_warp_sync(EMU_LENIENT_RULES), acquired = thread->clock.acquired;
  warp->fenced = emu_later(warp->fenced, synced);
  if (scope == EMU_SCOPE_BLOCK) {
    block->fenced = now;
    return;
  }
  const emu_time by_flags = acquired < block->fenced ? acquired : block->fenced;
  const uint32_t lane = 1U << emu_actor.thread % EMU_LANES;
  emu_log_fence(emu_actor.thread, now, emu_later(block->synced, by_flags), synced,
                warp->unfenced & lane ? now : 0);
  warp->unfenced &= ~lane;
}

static void time_sync_write(bool global) {
  emu_warp_order *warp = emu_warp_order_of(emu_actor.thread);
  emu_own_order()->sync_written = emu_order_advance();
  warp->sync_written = emu_later(warp->sync_written, last_warp_sync(EMU_LENIENT_RULES));
  if (global)
    emu_log_sync_write(emu_actor.thread, emu_order.now);
}

/* A read-modify-write of another block may carry on a release sequence of this one. */
static void acquire_strictly(emu_sync_id write, emu_scope scope) {
  const emu_sync_node *node = emu_sync_node_at(write);
  if (node->strict && (scope == EMU_SCOPE_DEVICE || node->modifies ||
                       emu_serial(node->thread) == emu_order.block->serial))
    changing_clock()->strict = join(emu_own_order()->clock.strict, node->strict);
}

static void acquire_pending_reads(emu_scope scope) {
  emu_thread_order *thread = emu_own_order();
  const bool device = scope == EMU_SCOPE_DEVICE;
  for (emu_sync_id read = thread->last_read; read > thread->fenced_read[device];
       read = emu_sync_node_at(read)->earlier)
    acquire_strictly(emu_sync_node_at(read)->past, scope);
  thread->fenced_read[0] = thread->fenced_read[device] = thread->last_read;
}

/* Sequentially consistent fences happen in one order. One of block scope is known to follow those
 * of its own block, and one of device scope each that is linked to it. */
void emu_order_fence(emu_scope scope, uint32_t order) {
  if (scope == EMU_SCOPE_THREAD)
    return;
  emu_thread_order *thread = emu_own_order();
  emu_block_order *block = emu_order.block;
  emu_sync_clock *clock = changing_clock();
  if (order & EMU_ACQUIRE)
    acquire_pending_reads(scope);
  if (order & EMU_SEQ_CST)
    clock->strict =
        join(clock->strict, scope == EMU_SCOPE_BLOCK ? block->fence_order : clock->lenient);
  if (!(order & EMU_RELEASE))
    return;
  time_release(scope);
  thread->released = add_release(scope);
  clock->lenient = add_lenient_fence(scope, order & EMU_SEQ_CST ? thread->released : 0);
  if (order & EMU_SEQ_CST)
    block->fence_order = join(block->fence_order, thread->released);
}

static void read_node(emu_sync_id write, int32_t read_code, emu_scope scope, uint32_t order) {
  emu_thread_order *thread = emu_own_order();
  if (!write)
    return;
  if (order & EMU_ACQUIRE)
    acquire_strictly(write, scope);
  if (emu_sync_node_at(thread->last_read)->past == write) /* it polls */
    return;
  const emu_sync_id seen = thread->clock.lenient;
  if (read_code & EMU_STRENGTH && !(order & EMU_ACQUIRE) && emu_sync_node_at(write)->strict)
    changing_clock()->lenient = thread->last_read = emu_sync_graph_add(&(emu_sync_node){
        .time = emu_order.now, .past = write, .also = seen, .earlier = thread->last_read});
  else if (seen != write && emu_sync_node_at(seen)->past != write)
    changing_clock()->lenient = join(seen, write);
}

void emu_order_read(const emu_past_access *write, emu_sync_id node, int32_t read_code,
                    emu_scope scope, uint32_t order) {
  emu_thread_order *thread = emu_own_order();
  if (write->thread != emu_actor.thread) {
    if (write->time > thread->clock.acquired)
      changing_clock()->acquired = write->time;
    thread->last = (emu_acquisition){*write, read_code};
  }
  if (write->thread > emu_order.follows)
    read_node(node, read_code, scope, order);
}

/* The older write's time is gone, and the newer one's bounds it. */
void emu_order_read_replaced(const emu_past_access *write, emu_sync_id node, int32_t read_code,
                             emu_scope scope, uint32_t order) {
  emu_sync_clock *clock = changing_clock();
  clock->acquired = emu_later(clock->acquired, write->time);
  read_node(emu_sync_node_at(node)->earlier, read_code, scope, order);
}

/* Under the lenient rules a releasing write is a fence and then a write. A release sequence goes on
 * through read-modify-writes, and through the releasing thread's own stores. */
emu_sync_id emu_order_write(emu_sync_id replaced, bool modifies, bool global, emu_scope scope,
                            uint32_t order) {
  emu_thread_order *thread = emu_own_order();
  emu_sync_id published = thread->released;
  if (order & EMU_RELEASE) {
    time_release(scope);
    published = add_release(scope);
    changing_clock()->lenient = add_lenient_fence(scope, 0);
  }
  const emu_sync_node *before = emu_sync_node_at(replaced);
  if (modifies || before->thread == emu_actor.thread)
    published = join(published, before->strict);
  time_sync_write(global);
  emu_sync_node node = own_node(EMU_NODE_SYNC_WRITE, EMU_SCOPE_DEVICE);
  node.also = thread->clock.lenient;
  node.strict = published;
  node.earlier = replaced;
  node.modifies = modifies;
  return emu_sync_graph_add(&node);
}

/* The thread's own clock stays as it is, so that threads which wait for the same things keep
 * sharing one. */
void emu_order_release(emu_sync_clock *object, emu_scope scope, uint32_t order) {
  emu_thread_order *thread = emu_own_order();
  if (order & EMU_RELEASE)
    time_release(scope);
  time_sync_write(scope == EMU_SCOPE_DEVICE);
  emu_sync_node node = own_node(order & EMU_RELEASE ? EMU_NODE_FENCE : EMU_NODE_SYNC_WRITE, scope);
  node.also = join(thread->clock.lenient, object->lenient);
  object->lenient = emu_sync_graph_add(&node);
  object->strict =
      join(object->strict, order & EMU_RELEASE ? add_release(scope) : thread->released);
  object->acquired = emu_order.now;
  emu_sync_graph_allow_for_arrival();
}

void emu_order_acquire(const emu_sync_clock *object, uint32_t order) {
  emu_thread_order *thread = emu_own_order();
  emu_sync_clock taken = *object;
  if (!(order & EMU_ACQUIRE) && taken.strict) {
    const emu_sync_id write = emu_sync_graph_add(
        &(emu_sync_node){.time = emu_order.now, .strict = taken.strict, .modifies = true});
    thread->last_read = emu_sync_graph_add(
        &(emu_sync_node){.time = emu_order.now, .past = write, .earlier = thread->last_read});
    taken.strict = 0;
  }
  join_clock(changing_clock(), &taken);
}

void emu_order_release_copies(emu_sync_clock *object, emu_thread_id copier) {
  const emu_time now = emu_order_advance();
  emu_log_fence(copier, now, now, 0, 0);
  emu_log_sync_write(copier, now);
  const emu_sync_id done =
      emu_sync_graph_add(&(emu_sync_node){.thread = copier, .time = now, .kind = EMU_NODE_RELEASE});
  emu_order.has_releases = true;
  join_clock(object, &(emu_sync_clock){done, done, now});
}

static void sync_some_lanes(emu_lane_order *order, uint32_t lanes) {
  emu_time joined[EMU_LANES] = {0};
  if (!order->matrix)
    order->matrix = emu_zalloc(EMU_LANES, sizeof joined);
  if (!order->has_matrix)
    memset(order->matrix, 0, EMU_LANES * sizeof joined);
  order->has_matrix = true;
  EMU_EACH_LANE (lane, lanes) {
    for (uint32_t other = 0; other < EMU_LANES; other++)
      joined[other] = emu_later(joined[other], order->matrix[lane][other]);
  }
  EMU_EACH_LANE (lane, lanes) {
    joined[lane] = emu_order.now;
  }
  EMU_EACH_LANE (lane, lanes) {
    memcpy(order->matrix[lane], joined, sizeof joined);
  }
}

static void even_out(emu_thread_order *threads, uint32_t lanes, bool strict_too) {
  emu_sync_clock all = {0}, last = {0};
  EMU_EACH_LANE (lane, lanes) {
    emu_sync_clock own = threads[lane].clock;
    own.strict = strict_too ? own.strict : 0;
    if (memcmp(&own, &last, sizeof own) != 0)
      join_clock(&all, &own);
    last = own;
  }
  EMU_EACH_LANE (lane, lanes) {
    if (!strict_too)
      all.strict = threads[lane].clock.strict;
    threads[lane].clock = all;
  }
}

void emu_order_warp_sync(uint32_t warp, uint32_t lanes, bool whole_warp, bool orders_memory) {
  emu_thread_order *threads = &emu_order.block->threads[(size_t)warp * EMU_LANES];
  emu_lane_order *orders = emu_order.block->warps[warp].lanes;
  const emu_rules last = orders_memory ? EMU_STRICT_RULES : EMU_LENIENT_RULES;
  emu_order_advance();
  if (orders[last].is_uneven)
    even_out(threads, lanes, orders_memory);
  for (emu_rules rules = EMU_LENIENT_RULES; rules <= last; rules++) {
    if (whole_warp) {
      orders[rules].synced = emu_order.now;
      orders[rules].is_uneven = false;
      continue;
    }
    sync_some_lanes(&orders[rules], lanes);
    EMU_EACH_LANE (lane, lanes) {
      threads[lane].partly_synced[rules] = emu_order.now;
    }
  }
}

/* Threads that have ended count as arrived, and pass on what they acquired. */
void emu_order_barrier(void) {
  emu_block_order *block = emu_order.block;
  block->synced = emu_order_advance();
  if (!block->is_uneven)
    return;
  emu_sync_clock all = block->threads[0].clock;
  for (uint32_t i = 1; i < block->thread_count; i++)
    if (memcmp(&block->threads[i].clock, &block->threads[i - 1].clock, sizeof all) != 0)
      join_clock(&all, &block->threads[i].clock);
  for (uint32_t i = 0; i < block->thread_count; i++)
    block->threads[i].clock = all;
  for (uint32_t i = 0; i * EMU_LANES < block->thread_count; i++)
    block->warps[i].lanes[0].is_uneven = block->warps[i].lanes[1].is_uneven = false;
  block->is_uneven = false;
}
