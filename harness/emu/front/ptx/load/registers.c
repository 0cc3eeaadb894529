/* Lets registers share rows, by linear scan. PTX names thousands of registers, of which a few
 * dozen are live at once, and a row takes 256 bytes in every resident warp. Each lane has its own
 * word of a row, so a single thread's liveness is all that matters. */
#include "emu/front/ptx/load/body.h"

typedef struct {
  uint32_t block;
  bool writes;
  uint32_t earlier; /* the register's previous mention, counted from 1 */
} mention;

/* A register is live within `first` and `last`: instructions' orders, counted from 1. */
typedef struct {
  uint32_t first, last;
  uint32_t newest;     /* mention */
  uint32_t written_in; /* the latest block that surely wrote it, counted from 1 */
  uint32_t row;
  uint32_t next_starting, next_ending; /* at the same place, counted from 1 */
  bool read, read_first;
} live_range;

typedef struct {
  ptx_parser *parser;
  ptx_function *function;
  ptx_flow flow;
  live_range *ranges;
  uint32_t count;
  PTX_LIST(mention) mentions;
} allocation;

static void extend(live_range *range, const ptx_instruction *instruction) {
  const uint32_t place = instruction->order + 1;
  range->first = range->first && range->first < place ? range->first : place;
  range->last = range->last > place ? range->last : place;
}

/* Keeps the reads that see a value from before their block, and each block's first sure write. */
static void note(allocation *a, uint32_t block, const ptx_instruction *instruction, ptx_row row,
                 bool writes) {
  if (!ptx_is_register(row))
    return;
  live_range *range = &a->ranges[row / 2];
  extend(range, instruction);
  range->read |= !writes;
  if (range->written_in == block + 1 || (writes && instruction->guard != PTX_NO_ROW))
    return;
  if (writes)
    range->written_in = block + 1;
  PTX_APPEND(a->parser, a->mentions, (mention){block, writes, range->newest});
  range->newest = a->mentions.count;
}

static void note_mentions(allocation *a) {
  for (uint32_t b = 0; b < a->flow.count; b++)
    for (uint32_t i = a->flow.blocks[b].first; i < a->flow.blocks[b].end; i++) {
      const ptx_instruction *instruction = &a->function->code[i];
      note(a, b, instruction, instruction->guard, false);
      for (uint32_t k = (uint32_t)instruction->destinations + instruction->sources; k-- > 0;)
        note(a, b, instruction, instruction->rows[k], k < instruction->destinations);
    }
}

/* Walks back from each read until a write. The marks hold a register's number, counted from 1. */
static void find_ranges(allocation *a) {
  const ptx_instruction *code = a->function->code;
  uint32_t *writes = PTX_SCRATCH(a->parser, a->flow.count, uint32_t);
  uint32_t *live_in = PTX_SCRATCH(a->parser, a->flow.count, uint32_t);
  uint32_t *pending = PTX_SCRATCH(a->parser, a->flow.count, uint32_t);
  for (uint32_t mark = 1; mark <= a->count; mark++) {
    live_range *range = &a->ranges[mark - 1];
    uint32_t count = 0;
    for (uint32_t m = range->newest; m && a->mentions.at; m = a->mentions.at[m - 1].earlier) {
      const mention *seen = &a->mentions.at[m - 1];
      if (seen->writes)
        writes[seen->block] = mark;
      else if (live_in[seen->block] != mark)
        live_in[pending[count++] = seen->block] = mark;
    }
    while (count) {
      const ptx_basic_block *block = &a->flow.blocks[pending[--count]];
      extend(range, &code[block->first]);
      PTX_EACH (from, block->predecessors) {
        extend(range, &code[a->flow.blocks[*from].end - 1]);
        if (writes[*from] != mark && live_in[*from] != mark)
          live_in[pending[count++] = *from] = mark;
      }
    }
    range->read_first = live_in[0] == mark;
  }
}

/* No destination shares a row with a different source of its instruction. */
static void assign_rows(allocation *a) {
  ptx_function *function = a->function;
  const uint32_t places = function->instruction_count + 1;
  uint32_t *starting = PTX_SCRATCH(a->parser, places, uint32_t);
  uint32_t *ending = PTX_SCRATCH(a->parser, places, uint32_t);
  uint32_t *free_rows = PTX_SCRATCH(a->parser, a->count, uint32_t), free_count = 0;
  for (uint32_t mark = 1; mark <= a->count; mark++) {
    live_range *range = &a->ranges[mark - 1];
    if (!range->last)
      continue;
    const uint32_t first = range->read_first ? 0 : range->first;
    range->next_starting = starting[first];
    range->next_ending = ending[range->last];
    starting[first] = ending[range->last] = mark;
  }
  for (uint32_t place = 0; place < places; place++) {
    for (uint32_t mark = starting[place]; mark; mark = a->ranges[mark - 1].next_starting)
      a->ranges[mark - 1].row = free_count ? free_rows[--free_count] : function->row_count++;
    for (uint32_t mark = ending[place]; mark; mark = a->ranges[mark - 1].next_ending)
      free_rows[free_count++] = a->ranges[mark - 1].row;
    if (!place)
      function->rows_read_first = function->row_count;
  }
}

/* The compiler widens a load to a vector, and then leaves some of its elements unread. */
static void drop_unread_elements(const allocation *a, ptx_instruction *load) {
  ptx_access *access = &load->access;
  uint32_t read = 0;
  for (uint32_t i = 0; i < load->destinations; i++)
    if (a->ranges[load->rows[i] / 2].read)
      read |= (uint32_t)ptx_low_bits(access->element_bytes) << i * access->element_bytes;
  if (access->used_bytes & read)
    access->used_bytes &= read;
}

static void rename_row(const allocation *a, ptx_row *row) {
  if (ptx_is_register(*row))
    *row = 2 * a->ranges[*row / 2].row;
}

void ptx_share_rows(ptx_parser *parser, ptx_function *function, ptx_flow flow, uint32_t registers) {
  allocation a = {parser,    function, flow, PTX_SCRATCH(parser, registers, live_range),
                  registers, {0}};
  note_mentions(&a);
  find_ranges(&a);
  assign_rows(&a);
  for (uint32_t i = 0; i < function->instruction_count; i++) {
    ptx_instruction *instruction = &function->code[i];
    if (instruction->op == PTX_OP_LOAD)
      drop_unread_elements(&a, instruction);
    rename_row(&a, &instruction->guard);
    for (uint32_t k = 0; k < (uint32_t)instruction->destinations + instruction->sources; k++)
      rename_row(&a, &instruction->rows[k]);
  }
}
