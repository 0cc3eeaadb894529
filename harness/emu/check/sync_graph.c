#include "emu/check/sync_graph.h"

#include "emu/common/sink.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_NODES = 1 << 20,
  /* A visit costs about as much as a step, so these keep searches to a small part of the time. */
  FREE_VISITS = 1 << 15,
  STEPS_PER_VISIT = 8,
  VISITS_PER_ARRIVAL = 32,
  JOINS_KEPT = 1024
};

static struct {
  emu_sync_node *nodes; /* nodes[i] has the number `first` + i */
  emu_sync_id first, next;
  emu_time began;
  uint64_t began_at_step, visits, free_visits;
  bool exhausted;
} graph = {.first = 1, .next = 1};

/* Threads that acquire the same things get the same node, and so share a search. */
static struct { emu_sync_id a, b, joined; } joins[JOINS_KEPT];

/* What the nodes that a search has visited say about one thread, warp or block. */
typedef struct {
  uint64_t key;
  uint32_t search;
  emu_time all, reads; /* all accesses before the first are covered, and reads before the second */
} coverage;

typedef enum { OF_THREAD, OF_WARP, OF_BLOCK, DEVICE_FENCE_OF_BLOCK } level;

typedef struct {
  uint32_t number, serial; /* the latter is of the block that asks */
  emu_sync_id clock;
  emu_sync_id *heap; /* the nodes to visit, newest on top */
  size_t waiting, heap_room;
  coverage *table;
  size_t used, table_room;
} search;

static search searches[2];

void emu_sync_graph_reset(emu_time now, bool for_good) {
  if (for_good && graph.next > 1)
    memset(joins, 0, sizeof joins);
  graph.first = graph.next = for_good ? 1 : graph.next;
  graph.began = now;
  graph.began_at_step = emu_actor.steps;
  graph.visits = 0;
  graph.free_visits = FREE_VISITS;
  graph.exhausted = false;
  searches[0].clock = searches[1].clock = 0;
}

bool emu_sync_graph_is_running_out(void) { return graph.next > UINT32_MAX / 2; }

void emu_sync_graph_allow_for_arrival(void) { graph.free_visits += VISITS_PER_ARRIVAL; }

emu_sync_id emu_sync_graph_add(const emu_sync_node *node) {
  graph.exhausted |= graph.next - graph.first == MOST_NODES;
  if (graph.exhausted)
    return 0;
  if (!graph.nodes) /* only the pages that are used take memory */
    graph.nodes = emu_zalloc(MOST_NODES, sizeof *graph.nodes);
  graph.nodes[graph.next - graph.first] = *node;
  return graph.next++;
}

const emu_sync_node *emu_sync_node_at(emu_sync_id node) {
  static const emu_sync_node empty;
  return node >= graph.first ? &graph.nodes[node - graph.first] : &empty;
}

emu_sync_id emu_sync_graph_join(emu_sync_id a, emu_sync_id b, emu_time now) {
  const emu_sync_id older = a < b ? a : b, newer = a < b ? b : a;
  if (older < graph.first || older == newer || emu_sync_node_at(newer)->also == older)
    return newer;
  __auto_type kept = &joins[emu_mix((uint64_t)older << 32 | newer) % JOINS_KEPT];
  if (kept->a != older || kept->b != newer) {
    kept->a = older;
    kept->b = newer;
    kept->joined = emu_sync_graph_add(&(emu_sync_node){.time = now, .past = newer, .also = older});
  }
  return kept->joined;
}

static void *enlarged(void *items, size_t *room, size_t size) {
  void *larger = emu_zalloc(2 * *room + 256, size);
  if (*room)
    memcpy(larger, items, *room * size);
  free(items);
  *room = 2 * *room + 256;
  return larger;
}

static void push(search *s, emu_sync_id node) {
  if (node < graph.first || graph.nodes[node - graph.first].searched[s - searches] == s->number)
    return;
  graph.nodes[node - graph.first].searched[s - searches] = s->number;
  if (s->waiting == s->heap_room)
    s->heap = enlarged(s->heap, &s->heap_room, sizeof *s->heap);
  size_t at = s->waiting++;
  for (; at && s->heap[(at - 1) / 2] < node; at = (at - 1) / 2)
    s->heap[at] = s->heap[(at - 1) / 2];
  s->heap[at] = node;
}

static void pop(search *s) {
  const emu_sync_id last = s->heap[--s->waiting];
  size_t at = 0;
  for (size_t child = 1; child < s->waiting; child = 2 * at + 1) {
    child += child + 1 < s->waiting && s->heap[child + 1] > s->heap[child];
    if (s->heap[child] < last)
      break;
    s->heap[at] = s->heap[child];
    at = child;
  }
  s->heap[at] = last;
}

static uint64_t key_of(emu_thread_id thread, level of) {
  static const uint32_t dropped[] = {[OF_THREAD] = 0,
                                     [OF_WARP] = EMU_LANES - 1,
                                     [OF_BLOCK] = EMU_BLOCK_THREADS - 1,
                                     [DEVICE_FENCE_OF_BLOCK] = EMU_BLOCK_THREADS - 1};
  return (uint64_t)of << 32 | (thread & ~dropped[of]);
}

/* The key's entry, or else the free one where it belongs. Those of earlier searches are free. */
static coverage *find(const search *s, uint64_t key) {
  size_t at = emu_mix(key) & (s->table_room - 1);
  while (s->table[at].search == s->number && s->table[at].key != key)
    at = (at + 1) & (s->table_room - 1);
  return &s->table[at];
}

static void grow_table(search *s) {
  coverage *old = s->table;
  const size_t old_room = s->table_room;
  s->table_room = old_room ? 2 * old_room : 256;
  s->table = emu_zalloc(s->table_room, sizeof *s->table);
  for (size_t i = 0; i < old_room; i++)
    if (old[i].search == s->number)
      *find(s, old[i].key) = old[i];
  free(old);
}

static void note(search *s, emu_thread_id thread, level of, emu_time time, bool only_reads) {
  if (2 * s->used >= s->table_room)
    grow_table(s);
  coverage *entry = find(s, key_of(thread, of));
  if (entry->search != s->number) {
    *entry = (coverage){.key = key_of(thread, of), .search = s->number};
    s->used++;
  }
  entry->reads = emu_later(entry->reads, time);
  if (!only_reads)
    entry->all = emu_later(entry->all, time);
}

static emu_time covered_until(const search *s, emu_thread_id thread, level of, bool writes) {
  const coverage *entry = s->used ? find(s, key_of(thread, of)) : NULL;
  return !entry || entry->search != s->number ? 0 : writes ? entry->all : entry->reads;
}

static bool is_covered(const search *s, const emu_past_access *access) {
  const bool writes = access->code & EMU_WRITES;
  return access->time < covered_until(s, access->thread, OF_BLOCK, writes) ||
         access->time < covered_until(s, access->thread, OF_THREAD, writes) ||
         access->time < covered_until(s, access->thread, OF_WARP, writes);
}

/* A release of block scope reaches another block only through a later one of device scope. */
static bool is_in_scope(const search *s, const emu_sync_node *node) {
  return !node->block_scope || emu_serial(node->thread) == s->serial ||
         covered_until(s, node->thread, DEVICE_FENCE_OF_BLOCK, true) > node->time;
}

/* A strict search meets lenient nodes only behind a sequentially consistent fence. Such a fence
 * comes after every other one that it can be linked to, by whatever means. */
static void visit(search *s, emu_rules rules, const emu_sync_node *node) {
  push(s, node->also);
  if (!is_in_scope(s, node))
    return;
  push(s, node->past);
  if (rules == EMU_STRICT_RULES && node->kind == EMU_NODE_FENCE)
    push(s, node->strict);
  if (node->kind == EMU_NODE_JOIN || (rules == EMU_STRICT_RULES && node->kind != EMU_NODE_RELEASE))
    return;
  const bool only_reads = node->kind == EMU_NODE_SYNC_WRITE;
  note(s, node->thread, OF_THREAD, node->time, only_reads);
  if (node->warp_time > node->block_time)
    note(s, node->thread, OF_WARP, node->warp_time, only_reads);
  if (node->block_time)
    note(s, node->thread, OF_BLOCK, node->block_time, only_reads);
  if (!only_reads && !node->block_scope)
    note(s, node->thread, DEVICE_FENCE_OF_BLOCK, node->time, false);
}

static void begin(search *s, emu_sync_id clock) {
  if (++s->number == 0) {
    for (emu_sync_id node = graph.first; node < graph.next; node++)
      graph.nodes[node - graph.first].searched[s - searches] = 0;
    memset(s->table, 0, s->table_room * sizeof *s->table);
    s->number = 1;
  }
  s->clock = clock;
  s->serial = emu_serial(emu_actor.thread);
  s->waiting = s->used = 0;
  push(s, clock);
}

emu_coverage emu_sync_graph_covers(emu_sync_id clock, emu_rules rules,
                                   const emu_past_access *access) {
  if (graph.exhausted || access->time < graph.began)
    return EMU_NOT_KNOWN;
  if (!clock)
    return EMU_NOT_COVERED;
  search *s = &searches[rules];
  if (s->clock != clock || s->serial != emu_serial(emu_actor.thread))
    begin(s, clock);
  else if (is_covered(s, access))
    return EMU_COVERED;
  /* No node covers what came after it. */
  while (s->waiting && emu_sync_node_at(s->heap[0])->time > access->time) {
    if (++graph.visits >
        graph.free_visits + (emu_actor.steps - graph.began_at_step) / STEPS_PER_VISIT) {
      graph.exhausted = true;
      return EMU_NOT_KNOWN;
    }
    const emu_sync_node *node = emu_sync_node_at(s->heap[0]);
    pop(s);
    visit(s, rules, node);
    if (emu_serial(node->thread) == emu_serial(access->thread) && is_covered(s, access))
      return EMU_COVERED;
  }
  return EMU_NOT_COVERED;
}
