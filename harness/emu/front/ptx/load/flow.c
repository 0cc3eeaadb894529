/* Puts a function's basic blocks in the order in which diverged lanes meet again.
 *
 * The interpreter always runs the lanes that are furthest behind, so the others wait for them.
 * That needs an order in which every branch goes forward, except those that repeat a loop, and in
 * which all of a loop comes before what follows it. The text has no such order: the compiler moves
 * rare paths to the end. Reverse postorder gives the first property, and moving each loop's blocks
 * up behind its header gives the second. */
#include "emu/front/ptx/load/body.h"

#define NONE UINT32_MAX

typedef struct {
  uint32_t rank;       /* in reverse postorder; NONE if nothing reaches it */
  uint32_t successors; /* how many of them the search has followed */
  uint32_t loop;       /* the header of the innermost loop around it, other than its own */
  uint32_t outermost;  /* on the way to the header of the outermost loop found so far */
  uint32_t size;       /* in instructions, with all of the loop that it heads */
  uint32_t next_order; /* for the next block of that loop */
} node;

typedef struct {
  ptx_parser *parser;
  ptx_function *function;
  ptx_flow flow;
  uint32_t *block_of; /* for each instruction */
  node *nodes;
  uint32_t *postorder, reached;
} graph;

static void find_blocks(graph *g) {
  const ptx_function *function = g->function;
  g->block_of = PTX_SCRATCH(g->parser, function->instruction_count, uint32_t);
  for (uint32_t i = 0; i < function->instruction_count; i++) {
    g->block_of[i] = g->flow.count;
    g->flow.count += ptx_ends_block(function->code[i].op);
  }
  g->flow.blocks = PTX_SCRATCH(g->parser, g->flow.count, ptx_basic_block);
  g->nodes = PTX_SCRATCH(g->parser, g->flow.count, node);
  for (uint32_t i = 0; i < function->instruction_count; i++)
    g->flow.blocks[g->block_of[i]].end = i + 1;
  for (uint32_t b = 0; b < g->flow.count; b++) {
    ptx_basic_block *block = &g->flow.blocks[b];
    block->first = b ? block[-1].end : 0;
    g->nodes[b] =
        (node){.rank = NONE, .loop = NONE, .outermost = b, .size = block->end - block->first};
  }
}

static uint32_t successor(const graph *g, uint32_t block, uint32_t index) {
  const ptx_instruction *last = &g->function->code[g->flow.blocks[block].end - 1];
  if (last->op == PTX_OP_BRANCH_INDEXED)
    return index < last->table.count ? g->block_of[last->table.targets[index]] : NONE;
  if (last->op != PTX_OP_BRANCH || index > (last->guard != PTX_NO_ROW))
    return NONE;
  return index ? block + 1 : g->block_of[last->target];
}

static void search(graph *g) {
  uint32_t *path = PTX_SCRATCH(g->parser, g->flow.count, uint32_t), depth = 1;
  g->postorder = PTX_SCRATCH(g->parser, g->flow.count, uint32_t);
  g->nodes[0].rank = 0;
  while (depth) {
    const uint32_t block = path[depth - 1];
    const uint32_t next = successor(g, block, g->nodes[block].successors++);
    if (next == NONE) {
      g->postorder[g->reached++] = path[--depth];
      continue;
    }
    PTX_APPEND(g->parser, g->flow.blocks[next].predecessors, block);
    if (g->nodes[next].rank == NONE) {
      g->nodes[next].rank = 0;
      path[depth++] = next;
    }
  }
  for (uint32_t i = 0; i < g->reached; i++)
    g->nodes[g->postorder[i]].rank = g->reached - 1 - i;
}

static uint32_t outermost(node *nodes, uint32_t block) {
  while (nodes[block].outermost != block)
    block = nodes[block].outermost = nodes[nodes[block].outermost].outermost;
  return block;
}

/* Inner loops come first. A loop's blocks are found by walking back from its backward branches. */
static void find_loops(graph *g) {
  node *nodes = g->nodes;
  uint32_t *pending = PTX_SCRATCH(g->parser, g->flow.count, uint32_t);
  for (uint32_t i = 0; i < g->reached; i++) {
    const uint32_t header = g->postorder[i];
    uint32_t count = 0;
    for (pending[count++] = header; count;) {
      const ptx_basic_block *block = &g->flow.blocks[pending[--count]];
      PTX_EACH (from, block->predecessors) {
        const uint32_t member = outermost(nodes, *from);
        if (nodes[member].rank <= nodes[header].rank)
          continue;
        nodes[member].loop = nodes[member].outermost = header;
        nodes[header].size += nodes[member].size;
        pending[count++] = member;
      }
    }
  }
}

static void number(graph *g, uint32_t b, uint32_t *outside_loops) {
  node *own = &g->nodes[b];
  uint32_t *next = own->loop == NONE ? outside_loops : &g->nodes[own->loop].next_order;
  own->next_order = *next;
  *next += own->size;
  for (uint32_t i = g->flow.blocks[b].first; i < g->flow.blocks[b].end; i++)
    g->function->code[i].order = own->next_order++;
}

ptx_flow ptx_order_blocks(ptx_parser *parser, ptx_function *function) {
  graph g = {.parser = parser, .function = function};
  uint32_t next_order = 0;
  find_blocks(&g);
  search(&g);
  find_loops(&g);
  for (uint32_t i = g.reached; i-- > 0;)
    number(&g, g.postorder[i], &next_order);
  for (uint32_t b = 0; b < g.flow.count; b++)
    if (g.nodes[b].rank == NONE)
      number(&g, b, &next_order);
  return g.flow;
}
