/* The clocks of threads and sync objects, as one shared graph.
 *
 * A vector clock for each of 100,000 threads would be too large to keep or to join. Here a clock is
 * a node, and stands for everything that can be reached from it. A release adds one node, which
 * says "these accesses of this thread, its warp and its block are done" and points to what the
 * thread had acquired. An acquire adds one node that points to two clocks. So synchronising takes
 * constant time, and the work is left to the rare question whether a clock covers an access.
 *
 * That is answered by a search, newest nodes first, which goes on where it stopped if the same
 * clock is asked again. Nodes and searches have a budget that grows with the kernel's steps. Past
 * it the graph is "exhausted" until its next reset, and answers nothing. */
#ifndef EMU_CHECK_SYNC_GRAPH_H
#define EMU_CHECK_SYNC_GRAPH_H

#include "emu/check/shadow.h"

/* A node's number. 0 is the empty clock. */
typedef uint32_t emu_sync_id;

typedef enum {
  EMU_NODE_JOIN,       /* covers nothing itself */
  EMU_NODE_SYNC_WRITE, /* covers earlier reads, but only under the lenient rules */
  EMU_NODE_FENCE,      /* covers all earlier accesses, but only under the lenient rules */
  EMU_NODE_RELEASE     /* covers all earlier accesses */
} emu_sync_kind;

typedef struct {
  emu_thread_id thread;
  emu_time time;                  /* it covers its thread's accesses before this */
  emu_time warp_time, block_time; /* and those of its warp and its block before these */
  emu_sync_id past;               /* counts wherever the node's scope lets the node count */
  emu_sync_id also;               /* always counts */
  /* Of a sync write: the clock that an acquire gets by the strict rules. Of a fence: its release
   * node, if it is sequentially consistent. */
  emu_sync_id strict;
  /* Of a store: the write that it replaced. Of a read or a read-modify-write: the thread's read
   * before it. */
  emu_sync_id earlier;
  uint8_t kind; /* an emu_sync_kind */
  bool block_scope, modifies;
  uint32_t searched[2]; /* the last search that met it, under either rules */
} emu_sync_node;

typedef enum { EMU_LENIENT_RULES, EMU_STRICT_RULES } emu_rules;
typedef enum { EMU_NOT_COVERED, EMU_COVERED, EMU_NOT_KNOWN } emu_coverage;

/* Drops all nodes. With `for_good`, nothing holds an old number any more. */
void emu_sync_graph_reset(emu_time now, bool for_good);
bool emu_sync_graph_is_running_out(void);
/* Raises the budget, since each warp that waits at a sync object searches through its arrivals. */
void emu_sync_graph_allow_for_arrival(void);

/* Gives 0 if the graph is exhausted. The node's time is not less than any earlier one's. */
emu_sync_id emu_sync_graph_add(const emu_sync_node *node);
/* Gives an empty node for 0, and for a number from before the last reset. */
const emu_sync_node *emu_sync_node_at(emu_sync_id node);
emu_sync_id emu_sync_graph_join(emu_sync_id a, emu_sync_id b, emu_time now);

/* Whether the clock, which belongs to a thread of the running block, covers the access. */
emu_coverage emu_sync_graph_covers(emu_sync_id clock, emu_rules rules,
                                   const emu_past_access *access);

#endif
