#include "tests/ptx_arith/kernel.h"

#include <string.h>

enum { ROW_BYTES = 8 * PTX_LANES };

/* Register k of operand i is %o<i>_<k>. */
static void write_registers(unsigned i, const operand *o, wc_text *ptx) {
  wc_text_printf(ptx, "%s%.1s", o->vector ? "{" : "", &o->sign);
  for (unsigned k = 0; k < o->rows; k++)
    wc_text_printf(ptx, "%s%%o%u_%u", k ? ", " : "", i, k);
  wc_text_printf(ptx, "%s%s%s", *o->selector ? "." : "", o->selector, o->vector ? "}" : "");
}

static const char *cell_of(const form *f) {
  return strstr(f->spelling, ".shared") ? "[%shared]" : "[%out]";
}

static void write_before(const form *f, unsigned i, wc_text *ptx) {
  const operand *o = &f->operands[i];
  unsigned bits = register_bits(f, o);
  for (unsigned k = 0; k < o->rows && o->kind != TILE; k++) {
    unsigned offset = (o->first + k) * ROW_BYTES;
    if (bits == 1)
      wc_text_printf(ptx, ".reg .pred %%o%u_%u;\n", i, k);
    else
      wc_text_printf(ptx, ".reg .b%u %%o%u_%u;\n", bits, i, k);
    if (o->written && o->kind == ROW)
      wc_text_printf(ptx, "st.shared.b64 [%%shared+%u], 0;\n", offset);
    else if (!o->written && bits == 1)
      wc_text_printf(ptx, "ld.global.b32 %%t, [%%in+%u];\nsetp.ne.b32 %%o%u_%u, %%t, 0;\n", offset,
                     i, k);
    else if (!o->written)
      wc_text_printf(ptx, "ld.global.b%u %%o%u_%u, [%%in+%u];\n", bits, i, k, offset);
    if (!o->written && o->kind == ROW)
      wc_text_printf(ptx, "st.shared.b64 [%%shared+%u], %%o%u_%u;\n", offset, i, k);
  }
  if (o->kind == CELL) {
    operand value = f->operands[0];
    wc_text_printf(ptx, "st.volatile.%s%s.b%u %s, ",
                   strstr(f->spelling, ".shared") ? "shared" : "global", value.vector ? ".v2" : "",
                   bits, cell_of(f));
    write_registers(i, &value, ptx);
    wc_text_printf(ptx, ";\n");
  }
}

static void write_instruction(const form *f, wc_text *ptx) {
  wc_text_printf(ptx, "%s", f->spelling);
  for (unsigned i = 0; i < f->count; i++) {
    const operand *o = &f->operands[i];
    wc_text_printf(ptx, !i ? " " : o->written ? "|" : ", ");
    if (o->kind == REGISTERS)
      write_registers(i, o, ptx);
    else if (o->kind == LITERAL)
      wc_text_printf(ptx, "%ld", o->literal);
    else if (o->kind == TILE)
      wc_text_printf(ptx, o->written ? "[%%out_tile]" : "[%%in_tile]");
    else
      wc_text_printf(ptx, "%s", o->kind == ROW ? "[%row]" : cell_of(f));
  }
  wc_text_printf(ptx, ";\n");
}

/* An atomic's answer is what it left in its cell. */
static void write_cell_back(const form *f, wc_text *ptx) {
  const operand *o = &f->operands[0];
  wc_text_printf(ptx, "ld.volatile.%s%s.b%u ", strstr(f->spelling, ".shared") ? "shared" : "global",
                 o->vector ? ".v2" : "", register_bits(f, o));
  write_registers(0, o, ptx);
  wc_text_printf(ptx, ", %s;\nst.volatile.global.b64 [%%out], 0;\n", cell_of(f));
}

static void write_after(const form *f, unsigned i, wc_text *ptx) {
  const operand *o = &f->operands[i];
  unsigned bits = register_bits(f, o);
  for (unsigned k = 0; k < o->rows && o->written && o->kind != TILE; k++) {
    unsigned offset = (o->first + k) * ROW_BYTES;
    if (o->kind == ROW)
      wc_text_printf(ptx, "ld.shared.b64 %%o%u_%u, [%%shared+%u];\n", i, k, offset);
    if (bits == 1)
      wc_text_printf(ptx, "selp.b32 %%t, 1, 0, %%o%u_%u;\nst.global.b32 [%%out+%u], %%t;\n", i, k,
                     offset);
    else
      wc_text_printf(ptx, "st.global.b%u [%%out+%u], %%o%u_%u;\n", bits, offset, i, k);
  }
}

static void write_kernel(const form *f, size_t number, wc_text *ptx) {
  wc_text_printf(ptx,
                 ".visible .entry form%zu(.param .b64 inputs, .param .b64 outputs) {\n"
                 ".reg .b32 %%t, %%lane, %%trial, %%shared, %%row;\n"
                 ".reg .b64 %%in, %%out, %%in_tile, %%out_tile;\n"
                 ".shared .align 16 .b8 memory[%u];\n"
                 "mov.u32 %%lane, %%tid.x;\nmov.u32 %%trial, %%ctaid.x;\n"
                 "ld.param.b64 %%in, [inputs];\nld.param.b64 %%out, [outputs];\n"
                 "mad.wide.u32 %%in_tile, %%trial, %u, %%in;\n"
                 "mad.wide.u32 %%out_tile, %%trial, %u, %%out;\n"
                 "mad.wide.u32 %%in, %%lane, 8, %%in_tile;\n"
                 "mad.wide.u32 %%out, %%lane, 8, %%out_tile;\n"
                 "mov.u32 %%t, memory;\nmad.lo.u32 %%shared, %%lane, 8, %%t;\n"
                 "mad.lo.u32 %%row, %%lane, 5, 3;\nand.b32 %%row, %%row, 31;\n"
                 "mad.lo.u32 %%row, %%row, 16, %%t;\n",
                 number, SHARED_ROWS * ROW_BYTES, f->inputs * ROW_BYTES, f->outputs * ROW_BYTES);
  for (unsigned i = 0; i < f->count; i++)
    write_before(f, i, ptx);
  if (f->carries)
    wc_text_printf(ptx, "ld.global.b32 %%t, [%%in+%u];\nadd.cc.u32 %%t, %%t, 0xffffffff;\n",
                   (f->inputs - 1) * ROW_BYTES);
  const char *barrier = f->matrix ? "bar.sync 0;\n" : "";
  wc_text_printf(ptx, "%s", barrier);
  write_instruction(f, ptx);
  wc_text_printf(ptx, "%s", barrier);
  if (f->carries)
    wc_text_printf(ptx, "addc.u32 %%t, 0, 0;\nst.global.b32 [%%out+%u], %%t;\n",
                   (f->outputs - 1) * ROW_BYTES);
  if (f->operands[1].kind == CELL)
    write_cell_back(f, ptx);
  for (unsigned i = 0; i < f->count; i++)
    write_after(f, i, ptx);
  wc_text_printf(ptx, "ret;\n}\n");
}

void write_module(const form *forms, size_t count, wc_text *ptx) {
  wc_text_printf(ptx, ".version 8.7\n.target sm_90\n.address_size 64\n");
  for (size_t i = 0; i < count; i++)
    write_kernel(&forms[i], i, ptx);
}
