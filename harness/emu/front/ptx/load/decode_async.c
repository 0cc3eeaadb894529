/* Mbarriers and asynchronous copies. */
#include "emu/front/ptx/load/body.h"

/* Adds `[base+offset]` as two sources: the base, and the offset. */
static bool add_address(ptx_body *body, uint32_t index, ptx_space space) {
  const ptx_operand *operand = &body->statement.operands[index];
  if (index >= body->statement.operand_count || operand->form != PTX_ADDRESS || operand->count != 1)
    return false;
  ptx_add_constant(body, (uint64_t)ptx_add_address(body, operand->values, space));
  return true;
}

static bool add_number(ptx_body *body, uint32_t index, uint64_t if_absent) {
  const ptx_value *value = ptx_plain(&body->statement, index);
  if (value)
    ptx_add_source(body, value, PTX_U64);
  else
    ptx_add_constant(body, if_absent);
  return value || index >= body->statement.operand_count;
}

static bool add_result(ptx_body *body) {
  const ptx_value *result = ptx_plain(&body->statement, 0);
  if (result)
    ptx_add_destination(body, result);
  return result != NULL;
}

static bool decode_mbarrier(ptx_body *body) {
  static const char *const actions[] = {
      [PTX_MBARRIER_INIT] = "init",        [PTX_MBARRIER_INVALIDATE] = "inval",
      [PTX_MBARRIER_ARRIVE] = "arrive",    [PTX_MBARRIER_DROP] = "arrive_drop",
      [PTX_MBARRIER_EXPECT] = "expect_tx", [PTX_MBARRIER_COMPLETE] = "complete_tx",
      [PTX_MBARRIER_TEST] = "test_wait",   [PTX_MBARRIER_PENDING] = "pending_count"};
  static const char *const orders[] = {"acquire", "release"}, *const scopes[] = {"cta", "cluster"};
  ptx_statement *statement = &body->statement;
  const int action =
      ptx_take(statement, "try_wait") ? PTX_MBARRIER_TEST : PTX_TAKE_AMONG(statement, actions, -1);
  const ptx_space space = ptx_take_space(statement);
  PTX_TAKE_AMONG(statement, orders, 0);
  PTX_TAKE_AMONG(statement, scopes, 0);
  const ptx_instruction instruction = {
      .op = PTX_OP_MBARRIER,
      .mbarrier = {.action = (uint8_t)action,
                   .space = (uint8_t)space,
                   .relaxed = ptx_take(statement, "relaxed"),
                   .expects_bytes = ptx_take(statement, "expect_tx"),
                   .no_complete = ptx_take(statement, "noComplete"),
                   .by_parity = ptx_take(statement, "parity")}};
  if (action < 0 || !ptx_take(statement, "b64") || (space != PTX_SHARED && space != PTX_GENERIC))
    return false;
  if (action == PTX_MBARRIER_PENDING)
    return add_result(body) && add_number(body, 1, 0) && ptx_emit(body, instruction);
  /* The last operand of try_wait, a time limit, is only a hint. */
  const uint32_t returns =
      action == PTX_MBARRIER_ARRIVE || action == PTX_MBARRIER_DROP || action == PTX_MBARRIER_TEST;
  return (!returns || add_result(body)) && add_address(body, returns, space) &&
         add_number(body, returns + 1, 1) && ptx_emit(body, instruction);
}

static bool decode_copy_arrival(ptx_body *body) {
  ptx_statement *statement = &body->statement;
  const ptx_space space = ptx_take_space(statement);
  const uint8_t action =
      ptx_take(statement, "noinc") ? PTX_MBARRIER_TRACK : PTX_MBARRIER_TRACK_EXTRA;
  return ptx_take(statement, "arrive") && ptx_take(statement, "b64") &&
         add_address(body, 0, space) && add_number(body, 1, 0) &&
         ptx_emit(body, (ptx_instruction){.op = PTX_OP_MBARRIER,
                                          .mbarrier = {.action = action, .space = (uint8_t)space}});
}

/* The two spaces are written in the order of the operands. */
static bool take_direction(ptx_statement *statement, ptx_async_copy *copy) {
  bool global_first = false;
  for (uint32_t i = 0; i + 1 < statement->modifier_count; i++)
    global_first |= ptx_is(statement->modifiers[i], "global") &&
                    !strncmp(statement->modifiers[i + 1].at, "shared", strlen("shared"));
  const ptx_space one = ptx_take_space(statement), other = ptx_take_space(statement);
  const bool has_global = one == PTX_GLOBAL || other == PTX_GLOBAL;
  copy->to_space = global_first ? PTX_GLOBAL : PTX_SHARED;
  copy->from_space = has_global && !global_first ? PTX_GLOBAL : PTX_SHARED;
  return one && other && (one == PTX_SHARED || other == PTX_SHARED);
}

static bool decode_copy(ptx_body *body, bool bulk) {
  static const char *const caches[] = {"ca", "cg"};
  ptx_statement *statement = &body->statement;
  ptx_instruction instruction = {.op = PTX_OP_ASYNC_COPY,
                                 .copy = {.action = PTX_COPY_START, .bulk = bulk}};
  ptx_async_copy *copy = &instruction.copy;
  PTX_TAKE_AMONG(statement, caches, 0);
  ptx_take_hints(statement);
  copy->on_mbarrier = bulk && ptx_take(statement, "mbarrier::complete_tx::bytes");
  if (!take_direction(statement, copy) || !ptx_plain(statement, 2) ||
      (bulk && !copy->on_mbarrier && !ptx_take(statement, "bulk_group")) ||
      !add_address(body, 0, copy->to_space) || !add_address(body, 1, copy->from_space) ||
      !add_number(body, 2, 0))
    return false;
  if (bulk)
    return (!copy->on_mbarrier || add_address(body, 3, PTX_SHARED)) && ptx_emit(body, instruction);
  const ptx_value *limit = ptx_plain(statement, 3) ?: ptx_plain(statement, 2);
  copy->may_ignore = limit->kind == PTX_IS_REGISTER && limit->bits == ptx_type_bits(PTX_PRED);
  copy->negated = limit->negated;
  ptx_add_source(body, limit, PTX_U32);
  return ptx_emit(body, instruction);
}

static bool decode_cp(ptx_body *body) {
  static const char *const actions[] = {
      [PTX_COPY_COMMIT] = "commit_group", "wait_group", "wait_all"};
  ptx_statement *statement = &body->statement;
  if (!ptx_take(statement, "async"))
    return false;
  if (ptx_take(statement, "mbarrier"))
    return decode_copy_arrival(body);
  const bool bulk = ptx_take(statement, "bulk");
  if (ptx_take(statement, "prefetch"))
    return !ptx_take(statement, "tensor");
  const uint8_t action = (uint8_t)PTX_TAKE_AMONG(statement, actions, PTX_COPY_START);
  if (action == PTX_COPY_START)
    return decode_copy(body, bulk);
  const ptx_async_copy copy = {
      .action = action, .bulk = bulk, .only_reads = ptx_take(statement, "read")};
  return add_number(body, 0, 0) &&
         ptx_emit(body, (ptx_instruction){.op = PTX_OP_ASYNC_COPY, .copy = copy});
}

const ptx_opcode ptx_async_opcodes[] = {
    {"mbarrier", decode_mbarrier}, {"cp", decode_cp}, {NULL, NULL}};
