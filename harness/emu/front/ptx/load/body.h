/* Decoding one function. body.c reads its declarations and labels, statement.c reads each
 * instruction's text, and the decode_*.c files turn that into a ptx_instruction. Then flow.c
 * orders the basic blocks, and registers.c lets registers share rows. */
#ifndef PTX_LOAD_BODY_H
#define PTX_LOAD_BODY_H

#include "emu/front/ptx/load/symbols.h"

enum { PTX_MAX_MODIFIERS = 24, PTX_MAX_OPERANDS = 16, PTX_MAX_ROWS = 24 };

/* A name that a function declares. */
typedef struct {
  ptx_name name;
  ptx_space space;
  /* Registers. Until they share rows, each has a row of its own; a vector or a b128 has several. */
  uint32_t first_row, range, rows_each, bits;
  /* Local variables and parameters. */
  ptx_segment segment;
  ptx_parameter extent;
  const ptx_symbol *shared;
} ptx_declared;

typedef enum {
  PTX_IS_REGISTER,
  PTX_IS_NUMBER,
  PTX_IS_SYMBOL, /* a function, or a global, constant or shared variable */
  PTX_IS_FRAME,  /* a local variable or a parameter */
  PTX_IS_NAME    /* a special register, a label, the sink `_`, or something undeclared */
} ptx_value_kind;

typedef struct {
  ptx_value_kind kind;
  ptx_name name;
  char selector[8]; /* "x" for `%tid.x` */
  bool negated;
  int64_t offset;
  ptx_row row;
  uint32_t bits; /* of a register */
  ptx_number number;
  const ptx_symbol *symbol;
  const ptx_declared *declared;
} ptx_value;

/* `a`, `a|b`, `{a, b}`, `[a+4]` or `(a, b)`. */
typedef enum { PTX_PLAIN, PTX_PAIR, PTX_VECTOR, PTX_ADDRESS, PTX_PARENTHESES } ptx_form;

typedef struct {
  ptx_form form;
  uint32_t first, count;
  const ptx_value *values;
} ptx_operand;

/* The instruction that is being decoded. */
typedef struct {
  char spelling[160];
  ptx_name opcode, modifiers[PTX_MAX_MODIFIERS];
  uint32_t modifier_count, taken; /* a bit for each modifier that a decoder has understood */
  ptx_operand operands[PTX_MAX_OPERANDS];
  uint32_t operand_count;
  ptx_row guard;
  bool negated;
  const char *lacks; /* an operand that the interpreter cannot give */
  ptx_row destinations[PTX_MAX_ROWS], sources[PTX_MAX_ROWS];
  uint8_t destination_count, source_count;
} ptx_statement;

typedef struct {
  ptx_name name;
  uint32_t scope, instruction;
  ptx_position table; /* the `.branchtargets` list that it names, if any */
} ptx_label;

/* A branch whose label may come later. */
typedef struct {
  ptx_label label;
  ptx_position position;
} ptx_label_use;

/* An instruction that can take part in a fused multiply-add. */
typedef struct {
  uint32_t instruction;
  enum { PTX_PRODUCT, PTX_SUM, PTX_DIFFERENCE, PTX_NEGATION, PTX_COPY } role;
  ptx_type type;
  bool flushes, saturates;
} ptx_fusable;

typedef struct {
  ptx_parser *parser;
  ptx_function *function;
  PTX_LIST(ptx_instruction) code;
  PTX_LIST(ptx_declared) names; /* those in scope, innermost last */
  PTX_LIST(uint32_t) outer_scopes;
  PTX_LIST(ptx_label) labels;
  PTX_LIST(ptx_label_use) label_uses;
  PTX_LIST(ptx_fusable) fusables;
  PTX_LIST(ptx_value) values;
  PTX_LIST(uint64_t) constants;
  uint32_t recent_constants[1024]; /* by a hash of the value */
  uint32_t scope, location, register_count, call_parameter_bytes;
  uint32_t used_bytes; /* what a pragma says of the next load, or 0 */
  ptx_statement statement;
} ptx_body;

/* locations.c */
uint32_t ptx_add_location(ptx_body *body, ptx_location place);
/* From just after `.loc`. */
void ptx_parse_location(ptx_body *body);

/* statement.c */
void ptx_parse_guard(ptx_body *body);
/* From just after the opcode up to the semicolon. */
void ptx_parse_statement(ptx_body *body, ptx_name opcode);
bool ptx_take(ptx_statement *statement, const char *modifier);
/* The index of the first of the modifiers that is there, or `otherwise`. NULLs are skipped. */
int ptx_take_among(ptx_statement *statement, const char *const *modifiers, size_t count,
                   int otherwise);
#define PTX_TAKE_AMONG(statement, modifiers, otherwise)                                            \
  ptx_take_among(statement, modifiers, PTX_COUNT(modifiers), otherwise)
ptx_type ptx_take_type(ptx_statement *statement);
/* The one value of a plain operand, or NULL. */
const ptx_value *ptx_plain(const ptx_statement *statement, uint32_t operand);

/* emit.c. Operands are added to the statement, and then go to the instruction that is emitted. */
uint32_t ptx_new_rows(ptx_body *body, uint64_t count);
/* NULL is a sink, and a source of zeros. */
void ptx_add_destination(ptx_body *body, const ptx_value *value);
void ptx_add_source(ptx_body *body, const ptx_value *value, ptx_type type);
void ptx_add_constant(ptx_body *body, uint64_t bits);
/* Adds the base of `[base+offset]` as a source, and returns the offset. */
int64_t ptx_add_address(ptx_body *body, const ptx_value *value, ptx_space space);
/* Always true, so that a decoder can end in it. A modifier that nothing took, or an operand that
 * is lacking, makes the instruction an unsupported one. */
bool ptx_emit(ptx_body *body, ptx_instruction instruction);
void ptx_emit_unsupported(ptx_body *body);
/* With no guard and no operands. */
void ptx_emit_synthetic(ptx_body *body, ptx_instruction instruction);
void ptx_note_reference(ptx_body *body, const ptx_symbol *symbol);

/* Each of these emits the statement, or is false if it has a form that is not supported. */
typedef bool ptx_decoder(ptx_body *body);
typedef struct {
  const char *opcode;
  ptx_decoder *decode;
} ptx_opcode;
/* These end in an entry of NULLs. Any other opcode is arithmetic, or unsupported. */
extern const ptx_opcode ptx_memory_opcodes[], ptx_control_opcodes[], ptx_sync_opcodes[],
    ptx_async_opcodes[], ptx_matrix_opcodes[];
bool ptx_decode_arith(ptx_body *body);

/* decode_memory.c */
ptx_space ptx_take_space(ptx_statement *statement);
/* Hints to the caches change no result. One of them has an operand, which is dropped. */
void ptx_take_hints(ptx_statement *statement);

/* contraction.c */
/* Looks at the arithmetic statement that has just been emitted. */
void ptx_note_fusable(ptx_body *body);
void ptx_contract(ptx_body *body);

/* flow.c */
typedef struct {
  uint32_t first, end; /* instructions */
  PTX_LIST(uint32_t) predecessors;
} ptx_basic_block;

typedef struct {
  ptx_basic_block *blocks;
  uint32_t count;
} ptx_flow;

/* Sets each instruction's `order`. */
ptx_flow ptx_order_blocks(ptx_parser *parser, ptx_function *function);

/* registers.c */
void ptx_share_rows(ptx_parser *parser, ptx_function *function, ptx_flow flow, uint32_t registers);

#endif
