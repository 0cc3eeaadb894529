/* Barriers, warp collectives, sleeps and dependent launches. */
#include "emu/front/ptx/load/body.h"

/* Adds the operands from `first` on as sources: that one of `type`, and the rest of 32 bits. */
static bool add_sources(ptx_body *body, uint32_t first, uint32_t count, ptx_type type) {
  const ptx_statement *statement = &body->statement;
  if (statement->operand_count != first + count)
    return false;
  for (uint32_t i = first; i < first + count; i++) {
    if (!ptx_plain(statement, i))
      return false;
    ptx_add_source(body, ptx_plain(statement, i), i == first ? type : PTX_B32);
  }
  return true;
}

/* Every collective but bar.warp.sync has a result `d` or `d|p`. */
static bool emit_collective(ptx_body *body, int kind, uint32_t sources, ptx_type type,
                            ptx_atom_combine combine) {
  ptx_statement *statement = &body->statement;
  const ptx_operand *result = &statement->operands[0];
  if (kind < 0 || !ptx_take(statement, "sync") || !add_sources(body, 1, sources, type) ||
      result->form > PTX_PAIR || !result->count || result->count > 2)
    return false;
  for (uint32_t i = 0; i < result->count; i++)
    ptx_add_destination(body, &result->values[i]);
  return ptx_emit(
      body,
      (ptx_instruction){.op = PTX_OP_COLLECTIVE,
                        .collective = {(uint8_t)kind, ptx_plain(statement, 1)->negated, combine}});
}

static bool decode_shfl(ptx_body *body) {
  static const char *const modes[] = {[PTX_SHUFFLE_UP] = "up", "down", "bfly", "idx"};
  return ptx_take(&body->statement, "b32") &&
         emit_collective(body, PTX_TAKE_AMONG(&body->statement, modes, -1), 4, PTX_B32, NULL);
}

static bool decode_vote(ptx_body *body) {
  static const char *const modes[] = {[PTX_VOTE_ALL] = "all", "any", "uni", "ballot"};
  const int kind = PTX_TAKE_AMONG(&body->statement, modes, -1);
  return ptx_take(&body->statement, kind == PTX_VOTE_BALLOT ? "b32" : "pred") &&
         emit_collective(body, kind, 2, PTX_PRED, NULL);
}

static bool decode_match(ptx_body *body) {
  static const char *const modes[] = {[PTX_MATCH_ANY] = "any", "all"};
  const ptx_type type = ptx_take_type(&body->statement);
  return (type == PTX_B32 || type == PTX_B64) &&
         emit_collective(body, PTX_TAKE_AMONG(&body->statement, modes, -1), 2, type, NULL);
}

static bool decode_redux(ptx_body *body) {
  static const char *const operations[] = {"add", "min", "max", [PTX_ATOM_AND] = "and",
                                           "or",  "xor"};
  const int operation = PTX_TAKE_AMONG(&body->statement, operations, -1);
  const ptx_type type = ptx_take_type(&body->statement);
  if (operation < 0 || (type != PTX_B32 && type != PTX_U32 && type != PTX_S32))
    return false;
  const ptx_atom_combine combine = ptx_atom_combiner((ptx_atom_op)operation, type, false);
  return combine && emit_collective(body, PTX_REDUCE, 2, type, combine);
}

static bool decode_elect(ptx_body *body) {
  return emit_collective(body, PTX_ELECT, 1, PTX_B32, NULL);
}

static bool decode_activemask(ptx_body *body) {
  ptx_statement *statement = &body->statement;
  if (!ptx_take(statement, "b32") || statement->operand_count != 1 || !ptx_plain(statement, 0))
    return false;
  ptx_add_destination(body, ptx_plain(statement, 0));
  return ptx_emit(body, (ptx_instruction){.op = PTX_OP_ACTIVE_MASK});
}

/* `bar.sync a{, b}`, `bar.arrive a, b` and `bar.red d, a{, b}, p`. */
static bool decode_barrier(ptx_body *body) {
  static const char *const reductions[] = {[PTX_POPC] = "popc", "and", "or"};
  ptx_statement *statement = &body->statement;
  ptx_instruction instruction = {.op = PTX_OP_BARRIER};
  if (ptx_take(statement, "warp"))
    return ptx_take(statement, "sync") && add_sources(body, 0, 1, PTX_B32) &&
           ptx_emit(body,
                    (ptx_instruction){.op = PTX_OP_COLLECTIVE, .collective.kind = PTX_SYNC_WARP});
  instruction.barrier.passes = ptx_take(statement, "arrive");
  ptx_take(statement, "cta");
  instruction.barrier.aligned = ptx_take(statement, "aligned") || ptx_is(statement->opcode, "bar");
  const uint32_t reduces = ptx_take(statement, "red");
  const uint32_t numbers = statement->operand_count - 2 * reduces;
  if (numbers < 1 || numbers > 2 ||
      (!reduces && !instruction.barrier.passes && !ptx_take(statement, "sync")))
    return false;
  for (uint32_t i = 0; i < statement->operand_count; i++)
    if (!ptx_plain(statement, i))
      return false;
  ptx_add_source(body, ptx_plain(statement, reduces), PTX_U32);
  ptx_add_source(body, numbers == 2 ? ptx_plain(statement, reduces + 1) : NULL, PTX_U32);
  if (!reduces)
    return ptx_emit(body, instruction);
  const ptx_value *predicate = ptx_plain(statement, statement->operand_count - 1);
  ptx_add_destination(body, ptx_plain(statement, 0));
  ptx_add_source(body, predicate, PTX_PRED);
  instruction.barrier.negated = predicate->negated;
  instruction.barrier.reduction = (uint8_t)PTX_TAKE_AMONG(statement, reductions, PTX_NO_REDUCTION);
  return instruction.barrier.reduction &&
         ptx_take(statement, instruction.barrier.reduction == PTX_POPC ? "u32" : "pred") &&
         ptx_emit(body, instruction);
}

/* How long it sleeps is only a hint. */
static bool decode_nanosleep(ptx_body *body) {
  return ptx_take(&body->statement, "u32") && body->statement.operand_count == 1 &&
         ptx_emit(body, (ptx_instruction){.op = PTX_OP_SLEEP});
}

static bool decode_griddepcontrol(ptx_body *body) {
  ptx_statement *statement = &body->statement;
  const bool waits = ptx_take(statement, "wait");
  return (waits || ptx_take(statement, "launch_dependents")) &&
         ptx_emit(body, (ptx_instruction){.op = waits ? PTX_OP_AWAIT_PRIMARY
                                                      : PTX_OP_TRIGGER_DEPENDENTS});
}

const ptx_opcode ptx_sync_opcodes[] = {{"shfl", decode_shfl},
                                       {"vote", decode_vote},
                                       {"match", decode_match},
                                       {"redux", decode_redux},
                                       {"elect", decode_elect},
                                       {"activemask", decode_activemask},
                                       {"bar", decode_barrier},
                                       {"barrier", decode_barrier},
                                       {"nanosleep", decode_nanosleep},
                                       {"griddepcontrol", decode_griddepcontrol},
                                       {NULL, NULL}};
