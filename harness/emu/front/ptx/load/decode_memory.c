/* Loads, stores, atomics, fences, and instructions on addresses. */
#include "emu/front/ptx/load/body.h"

enum { WIDEST_ACCESS = 16 };

ptx_space ptx_take_space(ptx_statement *statement) {
  static const char *const spaces[] = {[PTX_GLOBAL] = "global",
                                       [PTX_CONSTANT] = "const",
                                       [PTX_SHARED] = "shared",
                                       [PTX_LOCAL] = "local",
                                       [PTX_PARAMETER] = "param"};
  /* With no clusters, a block is a cluster of its own. */
  if (ptx_take(statement, "shared::cta") || ptx_take(statement, "shared::cluster"))
    return PTX_SHARED;
  if (ptx_take(statement, "param::entry") || ptx_take(statement, "param::func"))
    return PTX_PARAMETER;
  return (ptx_space)PTX_TAKE_AMONG(statement, spaces, PTX_GENERIC);
}

static uint8_t take_scope(ptx_statement *statement) {
  static const char *const scopes[] = {"cta", "cluster", "gpu", "sys"};
  return (uint8_t)PTX_TAKE_AMONG(statement, scopes, PTX_GPU);
}

static uint8_t take_semantics(ptx_statement *statement, ptx_semantics otherwise) {
  static const char *const semantics[] = {"weak",    "volatile", "relaxed", "acquire",
                                          "release", "acq_rel",  "sc"};
  return (uint8_t)PTX_TAKE_AMONG(statement, semantics, (int)otherwise);
}

/* Such an access goes to the cache that all blocks share, and code uses it as a volatile one. */
static bool bypasses_l1(ptx_statement *statement) {
  static const char *const operators[] = {NULL, "cg", "cv", "wt"};
  return PTX_TAKE_AMONG(statement, operators, 0);
}

void ptx_take_hints(ptx_statement *statement) {
  static const char *const operators[] = {"ca", "cs", "lu", "wb", "mmio"};
  PTX_TAKE_AMONG(statement, operators, 0);
  if (ptx_take(statement, "L2::cache_hint") && statement->operand_count)
    statement->operand_count--;
  for (uint32_t i = 0; i < statement->modifier_count; i++)
    if (!strncmp(statement->modifiers[i].at, "L1", 2) ||
        !strncmp(statement->modifiers[i].at, "L2", 2))
      statement->taken |= 1U << i;
}

/* Reads the modifiers that all accesses share. PTX_NO_TYPE if they make no sense. */
static ptx_type take_access(ptx_statement *statement, ptx_access *access, ptx_semantics otherwise) {
  static const char *const vectors[] = {NULL, "v2", "v4", "v8"};
  ptx_take_hints(statement);
  access->space = (uint8_t)ptx_take_space(statement);
  access->semantics = take_semantics(statement, otherwise);
  access->scope = take_scope(statement);
  const ptx_type type = ptx_take_type(statement);
  const bool wide = type == PTX_B128;
  access->elements = (uint8_t)(1 << (PTX_TAKE_AMONG(statement, vectors, 0) + wide));
  access->element_bytes = (uint8_t)(ptx_type_bits(type) / 8 >> wide);
  access->is_signed = ptx_type_is_signed(type);
  const unsigned bytes = (unsigned)access->elements * access->element_bytes;
  access->used_bytes = (uint32_t)ptx_low_bits(bytes);
  return !bytes || bytes > WIDEST_ACCESS ? PTX_NO_TYPE : wide ? PTX_B64 : type;
}

static bool add_address(ptx_body *body, const ptx_operand *operand, ptx_access *access) {
  if (operand->form != PTX_ADDRESS || operand->count != 1)
    return false;
  access->offset = ptx_add_address(body, operand->values, access->space);
  return true;
}

static bool holds_data(const ptx_operand *operand, const ptx_access *access) {
  return operand->count == access->elements &&
         (operand->form == PTX_PLAIN || operand->form == PTX_VECTOR);
}

static bool add_data(ptx_body *body, const ptx_operand *operand, const ptx_access *access,
                     ptx_type type) {
  if (!holds_data(operand, access))
    return false;
  for (uint32_t i = 0; i < operand->count; i++)
    ptx_add_source(body, &operand->values[i], type);
  return true;
}

static bool add_results(ptx_body *body, const ptx_operand *operand, ptx_access *access) {
  if (!holds_data(operand, access))
    return false;
  for (uint32_t i = 0; i < operand->count; i++) {
    ptx_add_destination(body, &operand->values[i]);
    access->register_mask |= ptx_low_bits(operand->values[i].bits);
  }
  return true;
}

/* Whether the load lies within a parameter of the kernel; if so, makes its offset absolute. */
static bool reads_kernel_parameter(const ptx_value *address, ptx_access *access) {
  const int64_t bytes = (int64_t)access->elements * access->element_bytes;
  if (access->space != PTX_PARAMETER || address->kind != PTX_IS_FRAME ||
      address->declared->segment != PTX_KERNEL_PARAMETERS || address->offset < 0 ||
      address->offset > address->declared->extent.bytes - bytes)
    return false;
  access->offset += address->declared->extent.offset;
  return true;
}

static bool decode_load(ptx_body *body) {
  ptx_statement *statement = &body->statement;
  ptx_instruction load = {.op = PTX_OP_LOAD};
  ptx_access *access = &load.access;
  const ptx_semantics plain = bypasses_l1(statement) ? PTX_VOLATILE : PTX_WEAK;
  access->read_only = ptx_take(statement, "nc") || ptx_is(statement->opcode, "ldu");
  if (!take_access(statement, access, plain) || access->semantics > PTX_ACQUIRE ||
      statement->operand_count != 2 || !add_results(body, &statement->operands[0], access) ||
      !add_address(body, &statement->operands[1], access))
    return false;
  const ptx_value *address = statement->operands[1].values;
  if (access->semantics != PTX_WEAK)
    load.op = PTX_OP_STRONG_LOAD;
  else if (reads_kernel_parameter(address, access))
    load.op = PTX_OP_LOAD_PARAMETER;
  else if (body->used_bytes & access->used_bytes)
    access->used_bytes &= body->used_bytes;
  access->maybe_speculated = address->kind == PTX_IS_SYMBOL && access->space != PTX_CONSTANT;
  return ptx_emit(body, load);
}

static bool decode_store(ptx_body *body) {
  ptx_statement *statement = &body->statement;
  ptx_instruction store = {0};
  ptx_access *access = &store.access;
  const ptx_type type =
      take_access(statement, access, bypasses_l1(statement) ? PTX_VOLATILE : PTX_WEAK);
  store.op = access->semantics == PTX_WEAK ? PTX_OP_STORE : PTX_OP_STRONG_STORE;
  return type && statement->operand_count == 2 && access->space != PTX_CONSTANT &&
         (access->semantics <= PTX_RELAXED || access->semantics == PTX_RELEASE) &&
         add_address(body, &statement->operands[0], access) &&
         add_data(body, &statement->operands[1], access, type) && ptx_emit(body, store);
}

static bool decode_atomic(ptx_body *body) {
  static const char *const operations[] = {"add", "min", "max", "inc", "dec",
                                           "and", "or",  "xor", "exch"};
  ptx_statement *statement = &body->statement;
  ptx_instruction atomic = {.op = PTX_OP_ATOMIC};
  ptx_access *access = &atomic.access;
  const ptx_type type = take_access(statement, access, PTX_RELAXED);
  access->compares = ptx_take(statement, "cas");
  const int operation =
      access->compares ? PTX_ATOM_EXCH : PTX_TAKE_AMONG(statement, operations, -1);
  const bool returns = ptx_is(statement->opcode, "atom");
  ptx_take(statement, "noftz");
  if (!type || operation < 0 || access->semantics < PTX_RELAXED ||
      (access->space != PTX_GENERIC && access->space != PTX_GLOBAL &&
       access->space != PTX_SHARED) ||
      statement->operand_count != 2U + returns + access->compares)
    return false;
  access->operation = (uint8_t)operation;
  for (size_t shared = 0; shared < 2 && operation != PTX_ATOM_EXCH; shared++)
    if (!(access->combine[shared] = ptx_atom_combiner(access->operation, type, shared)))
      return false;
  const ptx_operand *address = &statement->operands[returns];
  return (!returns || add_results(body, &statement->operands[0], access)) &&
         add_address(body, address, access) && add_data(body, address + 1, access, type) &&
         (!access->compares || add_data(body, address + 2, access, type)) && ptx_emit(body, atomic);
}

/* Asynchronous copies and aliases see the same memory here as other accesses, so a proxy fence has
 * nothing to do. A fence that orders only some accesses counts as a whole one. */
static bool decode_fence(ptx_body *body) {
  static const char *const proxies[] = {NULL, "alias", "async", "async::generic"};
  static const char *const restrictions[] = {"mbarrier_init", "sync_restrict::shared::cta",
                                             "sync_restrict::shared::cluster"};
  ptx_statement *statement = &body->statement;
  if (ptx_take(statement, "proxy"))
    return PTX_TAKE_AMONG(statement, proxies, 0);
  PTX_TAKE_AMONG(statement, restrictions, 0);
  const bool legacy = ptx_is(statement->opcode, "membar");
  ptx_instruction fence = {.op = PTX_OP_FENCE};
  fence.fence.semantics = take_semantics(statement, legacy ? PTX_SEQUENTIAL : PTX_ACQUIRE_RELEASE);
  fence.fence.scope = legacy && ptx_take(statement, "gl") ? PTX_GPU : take_scope(statement);
  return !statement->operand_count && fence.fence.semantics >= PTX_ACQUIRE && ptx_emit(body, fence);
}

/* `opcode d, a`, where `a` is an address. */
static bool emit_on_address(ptx_body *body, ptx_instruction instruction) {
  const ptx_statement *statement = &body->statement;
  if (statement->operand_count != 2 || !ptx_plain(statement, 0) || !ptx_plain(statement, 1))
    return false;
  ptx_add_destination(body, ptx_plain(statement, 0));
  ptx_add_source(body, ptx_plain(statement, 1), PTX_U64);
  return ptx_emit(body, instruction);
}

static bool decode_cvta(ptx_body *body) {
  ptx_statement *statement = &body->statement;
  ptx_instruction convert = {.op = PTX_OP_CONVERT_ADDRESS};
  convert.address.to_generic = !ptx_take(statement, "to");
  convert.address.space = (uint8_t)ptx_take_space(statement);
  return convert.address.space && ptx_take(statement, "u64") && emit_on_address(body, convert);
}

static bool decode_isspacep(ptx_body *body) {
  ptx_instruction test = {.op = PTX_OP_IS_SPACE};
  test.address.space = (uint8_t)ptx_take_space(&body->statement);
  return test.address.space && emit_on_address(body, test);
}

static bool decode_alloca(ptx_body *body) {
  ptx_statement *statement = &body->statement;
  const ptx_value *alignment = ptx_plain(statement, 2);
  const uint64_t bytes = alignment ? alignment->number.bits : 8;
  statement->operand_count -= alignment != NULL;
  return ptx_take(statement, "u64") && bytes && bytes <= PTX_OFFSET_BIAS &&
         !(bytes & (bytes - 1)) &&
         emit_on_address(body,
                         (ptx_instruction){.op = PTX_OP_ALLOCA, .alignment = (uint32_t)bytes});
}

static bool decode_stack(ptx_body *body) {
  ptx_statement *statement = &body->statement;
  const bool saves = ptx_is(statement->opcode, "stacksave");
  if (statement->operand_count != 1 || !ptx_plain(statement, 0) || !ptx_take_type(statement))
    return false;
  if (saves)
    ptx_add_destination(body, ptx_plain(statement, 0));
  else
    ptx_add_source(body, ptx_plain(statement, 0), PTX_U64);
  return ptx_emit(body, (ptx_instruction){.op = saves ? PTX_OP_STACK_SAVE : PTX_OP_STACK_RESTORE});
}

/* A prefetch does nothing that a program can see, even at a bad address. */
static bool decode_prefetch(ptx_body *body) {
  ptx_statement *statement = &body->statement;
  ptx_take_space(statement);
  ptx_take_hints(statement);
  return statement->taken == ptx_low_bits(statement->modifier_count);
}

/* A cache policy is opaque, and only hints take one. */
static bool decode_createpolicy(ptx_body *body) {
  ptx_statement *statement = &body->statement;
  if (!ptx_plain(statement, 0))
    return false;
  statement->taken = (uint32_t)ptx_low_bits(statement->modifier_count);
  ptx_add_destination(body, ptx_plain(statement, 0));
  ptx_add_constant(body, 0);
  return ptx_emit(body,
                  (ptx_instruction){.op = PTX_OP_CONVERT_ADDRESS, .address.space = PTX_GLOBAL});
}

const ptx_opcode ptx_memory_opcodes[] = {{"ld", decode_load},
                                         {"ldu", decode_load},
                                         {"st", decode_store},
                                         {"atom", decode_atomic},
                                         {"red", decode_atomic},
                                         {"fence", decode_fence},
                                         {"membar", decode_fence},
                                         {"cvta", decode_cvta},
                                         {"isspacep", decode_isspacep},
                                         {"alloca", decode_alloca},
                                         {"stacksave", decode_stack},
                                         {"stackrestore", decode_stack},
                                         {"prefetch", decode_prefetch},
                                         {"prefetchu", decode_prefetch},
                                         {"applypriority", decode_prefetch},
                                         {"createpolicy", decode_createpolicy},
                                         {NULL, NULL}};
