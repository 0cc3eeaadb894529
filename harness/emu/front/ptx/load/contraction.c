/* Fuses a `mul` into the `add` or `sub` that follows it, where neither names a rounding mode. PTX
 * allows that and ptxas does it, so a program that needs the product rounded fails on a GPU.
 *
 * The rules are those that ptxas 13.0 shows for sm_90. A product is fused only if all its uses can
 * take it, through any copies and negations, in whatever basic block. Of two products that meet in
 * one sum, one with a single use wins, and then the first operand. */
#include "emu/front/ptx/load/body.h"

#include <stdio.h>

/* One operand of a sum. */
typedef struct use {
  ptx_fusable *sum;
  uint32_t side;
  struct use *next;
} use;

typedef struct {
  const ptx_fusable *mul;
  use *uses;
  bool blocked;
} product;

typedef struct {
  ptx_body *body;
  uint32_t *writes;   /* for each register */
  product **products; /* for each register that holds one, or its negative */
} analysis;

void ptx_note_fusable(ptx_body *body) {
  static const char *const opcodes[] = {"mul", "add", "sub", "neg", "mov"};
  ptx_statement *statement = &body->statement;
  const ptx_instruction *last = &body->code.at[body->code.count - 1];
  ptx_fusable found = {.instruction = body->code.count - 1};
  while (found.role <= PTX_COPY && !ptx_is(statement->opcode, opcodes[found.role]))
    found.role++;
  statement->taken = 0;
  found.type = ptx_take_type(statement);
  found.flushes = ptx_take(statement, "ftz");
  found.saturates = found.role != PTX_PRODUCT && ptx_take(statement, "sat");
  if (found.role <= PTX_COPY && last->op == PTX_OP_ARITH && last->destinations == 1 &&
      statement->taken == ptx_low_bits(statement->modifier_count) &&
      (found.role == PTX_COPY ? last->sources == 1 : ptx_type_is_float(found.type)))
    PTX_APPEND(body->parser, body->fusables, found);
}

static ptx_instruction *instruction_of(const analysis *a, const ptx_fusable *fusable) {
  return &a->body->code.at[fusable->instruction];
}

static product *product_in(const analysis *a, ptx_row row) {
  return ptx_is_register(row) ? a->products[row / 2] : NULL;
}

static void find_products(analysis *a) {
  PTX_EACH (instruction, a->body->code) {
    for (uint32_t i = 0; i < instruction->destinations; i++)
      if (ptx_is_register(instruction->rows[i]))
        a->writes[instruction->rows[i] / 2]++;
  }
  PTX_EACH (fusable, a->body->fusables) {
    const ptx_instruction *instruction = instruction_of(a, fusable);
    product **result = &a->products[instruction->rows[0] / 2];
    if (a->writes[instruction->rows[0] / 2] > 1 || instruction->guard != PTX_NO_ROW)
      continue;
    product *source = product_in(a, instruction->rows[1]);
    if (fusable->role == PTX_PRODUCT)
      (*result = PTX_SCRATCH(a->body->parser, 1, product))->mul = fusable;
    else if (source && fusable->role >= PTX_NEGATION &&
             ptx_type_bits(fusable->type) == ptx_type_bits(source->mul->type) &&
             (fusable->role == PTX_COPY ||
              (fusable->type == source->mul->type && fusable->flushes <= source->mul->flushes)))
      *result = source;
  }
}

/* `fusable` is the instruction's, or NULL. */
static void note_use(analysis *a, const ptx_instruction *instruction, ptx_fusable *fusable,
                     uint32_t side) {
  const ptx_row *sources = instruction->rows + instruction->destinations;
  product *used = product_in(a, sources[side]);
  if (!used ||
      (fusable && fusable->role >= PTX_NEGATION && product_in(a, instruction->rows[0]) == used))
    return;
  if (!fusable || (fusable->role != PTX_SUM && fusable->role != PTX_DIFFERENCE) ||
      fusable->type != used->mul->type || fusable->flushes != used->mul->flushes ||
      product_in(a, sources[!side]) == used) {
    used->blocked = true;
    return;
  }
  use *added = PTX_SCRATCH(a->body->parser, 1, use);
  *added = (use){fusable, side, used->uses};
  used->uses = added;
}

static void find_uses(analysis *a) {
  ptx_fusable *next = a->body->fusables.at, *end = next + a->body->fusables.count;
  for (uint32_t i = 0; i < a->body->code.count; i++) {
    ptx_fusable *own = next < end && next->instruction == i ? next++ : NULL;
    for (uint32_t side = 0; side < a->body->code.at[i].sources; side++)
      note_use(a, &a->body->code.at[i], own, side);
  }
}

static void set_rows(ptx_body *body, ptx_instruction *instruction, const ptx_row rows[4],
                     uint8_t destinations) {
  instruction->rows = memcpy(PTX_KEPT(body->parser, 4, ptx_row), rows, 4 * sizeof *rows);
  instruction->destinations = destinations;
  instruction->sources = (uint8_t)(4 - destinations);
}

/* False if there is no such fma. */
static bool decode_fma(const ptx_fusable *sum, ptx_instruction *fused) {
  static const char *const types[PTX_TYPES] = {
      [PTX_F16] = "f16", [PTX_BF16] = "bf16",   [PTX_F32] = "f32",
      [PTX_F64] = "f64", [PTX_F16X2] = "f16x2", [PTX_BF16X2] = "bf16x2"};
  char spelling[32];
  snprintf(spelling, sizeof spelling, "fma.rn%s%s.%s", sum->flushes ? ".ftz" : "",
           sum->saturates ? ".sat" : "", types[sum->type] ? types[sum->type] : "");
  const bool pair = sum->type == PTX_F16X2 || sum->type == PTX_BF16X2;
  const uint64_t signs = UINT64_C(1) << (ptx_type_bits(sum->type) - 1) | (pair ? 0x8000 : 0);
  fused->fused.signs = sum->role == PTX_DIFFERENCE ? signs : 0;
  return ptx_arith_decode(spelling, &(ptx_arith_syntax){.destinations = 1, .sources = 3},
                          &fused->fused.fma);
}

/* The `mul` now only keeps its factors: one where the product was, and one in a new register. */
static void fuse(analysis *a, product *chosen) {
  ptx_instruction trial;
  for (const use *each = chosen->uses; each; each = each->next)
    chosen->blocked |=
        instruction_of(a, each->sum)->op != PTX_OP_ARITH || !decode_fma(each->sum, &trial);
  if (chosen->blocked)
    return;
  const ptx_row factor = 2 * ptx_new_rows(a->body, 1);
  ptx_instruction *mul = instruction_of(a, chosen->mul);
  mul->op = PTX_OP_KEEP_FACTORS;
  set_rows(a->body, mul, (ptx_row[]){mul->rows[0], factor, mul->rows[1], mul->rows[2]}, 2);
  for (const use *each = chosen->uses; each; each = each->next) {
    ptx_instruction *sum = instruction_of(a, each->sum);
    const ptx_row *rows = sum->rows;
    sum->op = PTX_OP_FUSED;
    decode_fma(each->sum, sum);
    sum->fused.negated = each->side ? 0 : 2;
    set_rows(a->body, sum, (ptx_row[]){rows[0], rows[1 + each->side], factor, rows[2 - each->side]},
             1);
  }
}

void ptx_contract(ptx_body *body) {
  if (!body->fusables.count || body->function->symbol->unit->debug)
    return;
  analysis a = {body, PTX_SCRATCH(body->parser, body->register_count, uint32_t),
                PTX_SCRATCH(body->parser, body->register_count, product *)};
  find_products(&a);
  find_uses(&a);
  for (int several_uses = 0; several_uses < 2; several_uses++)
    PTX_EACH (sum, body->fusables) {
      const ptx_instruction *instruction = instruction_of(&a, sum);
      for (uint32_t side = 0; side < 2 && instruction->op == PTX_OP_ARITH &&
                              (sum->role == PTX_SUM || sum->role == PTX_DIFFERENCE);
           side++) {
        product *used = product_in(&a, instruction->rows[1 + side]);
        if (used && !used->blocked && used->uses && (several_uses || !used->uses->next))
          fuse(&a, used);
      }
    }
}
