#include "tests/ptx_arith/emulate.h"

#include "base/error.h"
#include "base/memory.h"
#include "emu/front/ptx/arith/rules.h"
#include "tests/ptx_arith/emulate_matrix.h"
#include "tests/ptx_arith/operands.h"

#include <stdlib.h>
#include <string.h>

static bool decode(const form *f, manner how, ptx_arith *op) {
  const operand *first = &f->operands[0];
  ptx_arith_syntax syntax = {.destination_bits = register_bits(f, first),
                             .destination_selector = *first->selector ? first->selector : NULL};
  for (const operand *o = first; o < first + f->count; o++)
    if (o->written) {
      syntax.destinations += o->rows;
    } else {
      syntax.negated |= (unsigned)(o->sign != 0) << syntax.sources;
      if (*o->selector)
        syntax.source_selectors[syntax.sources] = o->selector;
      syntax.sources += o->kind == LITERAL ? 1 : o->rows;
    }
  return (how == GENERAL_LOOPS ? ptx_decode_general : ptx_arith_decode)(f->spelling, &syntax, op) &&
         op->uses_carry == f->carries;
}

static void load_sources(const form *f, const ptx_arith *op, const row *in, row *sources) {
  unsigned n = 0;
  for (const operand *o = f->operands; o < f->operands + f->count; o++)
    if (o->kind == LITERAL) {
      for (unsigned lane = 0; lane < PTX_LANES; lane++)
        sources[n][lane] = (uint64_t)o->literal & ptx_mask(op->source_types[n]);
      n++;
    } else if (!o->written) {
      memcpy(sources[n], in[o->first], o->rows * sizeof(row));
      n += o->rows;
    }
}

static void run_trial(const form *f, const ptx_arith *op, manner how, unsigned trial, const row *in,
                      row *out) {
  row sources[PTX_ARITH_SOURCES] = {{0}};
  load_sources(f, op, in, sources);
  ptx_arith_rows rows = {0};
  for (unsigned i = 0; i < op->sources; i++)
    rows.s[i] = sources[i];
  for (unsigned i = 0; i < op->destinations; i++)
    rows.d[i] = how == IN_PLACE ? sources[(i + trial) % PTX_ARITH_SOURCES] : out[i];
  if (f->carries)
    rows.carry = memcpy(out[f->outputs - 1], in[f->inputs - 1], sizeof(row));
  if (how != IN_PLACE) {
    op->run(op, UINT32_MAX, &rows);
    return;
  }
  /* A lane that is written out of turn has lost an operand, or its result. */
  uint32_t some = (uint32_t)wc_mix(trial), one = 1U << trial % 32;
  const uint32_t turns[] = {some & ~one, 0, one, ~some & ~one};
  for (unsigned i = 0; i < WC_COUNT(turns); i++)
    op->run(op, turns[i], &rows);
  for (unsigned i = 0; i < op->destinations; i++)
    memcpy(out[i], rows.d[i], sizeof(row));
}

static bool run_instruction(const form *f, manner how, const row *in, row *out) {
  ptx_arith op;
  if (!decode(f, how, &op))
    return false;
  for (unsigned trial = 0; trial < f->trials; trial++, in += f->inputs, out += f->outputs)
    run_trial(f, &op, how, trial, in, out);
  return true;
}

static bool run_atomic(const form *f, const row *in, row *out) {
  static const char *const names[] = {".add.", ".min.", ".max.", ".inc.", ".dec.",
                                      ".and.", ".or.",  ".xor.", ".exch."};
  ptx_atom_combine combine = NULL;
  for (ptx_atom_op op = 0; op < WC_COUNT(names); op++)
    if (strstr(f->spelling, names[op]))
      combine = ptx_atom_combiner(op, f->operands[0].type, strstr(f->spelling, ".shared"));
  for (unsigned trial = 0; combine && trial < f->trials;
       trial++, in += f->inputs, out += f->outputs)
    for (unsigned k = 0; k < f->outputs; k++)
      for (unsigned lane = 0; lane < PTX_LANES; lane++)
        out[k][lane] = combine(in[k][lane], in[f->outputs + k][lane]);
  return combine;
}

uint64_t *emulate(const form *f, manner how) {
  const row *in = (const row *)form_inputs(f);
  row *out = wc_zalloc(output_words(f), sizeof(uint64_t));
  if (f->matrix                     ? emulate_matrix(f, how == IN_PLACE, in, out)
      : f->operands[1].kind == CELL ? run_atomic(f, in, out)
                                    : run_instruction(f, how, in, out))
    return *out;
  free(out);
  return NULL;
}
