#include "emu/front/ptx/arith/fragments.h"

#include <stdlib.h>

ptx_shape ptx_shape_of(const ptx_spelling *spelling) {
  unsigned at = 1;
  while (spelling->words[at].text[0] != 'm' || spelling->words[at].text[1] > '9')
    at++;
  uint16_t sizes[3];
  char *end = (char *)spelling->words[at].text;
  for (unsigned i = 0; i < 3; i++)
    sizes[i] = (uint16_t)strtoul(end + 1, &end, 10);
  return (ptx_shape){sizes[0], sizes[1], sizes[2]};
}

ptx_fragment ptx_fragment_of(ptx_shape shape, ptx_matrix_role role, ptx_type type, bool is_wmma) {
  unsigned per_register = ptx_register_bits(type) / ptx_type_bits(type);
  ptx_fragment f = {
      .type = (uint8_t)type, .run = (uint8_t)per_register, .outer = shape.m, .inner = shape.k};
  /* The hardware computes m8n32 as the transposed product, in which B plays the part of A. */
  bool swapped = shape.n == 32;
  if (role == PTX_MATRIX_B) {
    f.transposed = true;
    f.outer = shape.n;
  } else if (role != PTX_MATRIX_A) {
    f.transposed = swapped;
    f.outer = swapped ? shape.n : shape.m;
    f.inner = swapped ? shape.m : shape.n;
    f.run = 2;
  }
  f.lead = f.outer > 8 && (role != PTX_MATRIX_B || swapped) ? 2 : 1;
  bool repeats = is_wmma && type == PTX_F16 && (role == PTX_MATRIX_A || role == PTX_MATRIX_B);
  f.registers = (uint8_t)(repeats ? 8 : ptx_fragment_elements(&f) / per_register);
  return f;
}

static ptx_position position(const ptx_fragment *f, unsigned line, unsigned along) {
  return f->transposed ? (ptx_position){along, line} : (ptx_position){line, along};
}

ptx_position ptx_lane_position(const ptx_fragment *f, unsigned lane) {
  unsigned quad_line = lane / 4 % 4 * 8 + lane / 16 * 4;
  switch (f->layout) {
  case PTX_QUAD_ALONG:
    return position(f, quad_line + lane % 4, 0);
  case PTX_QUAD_ACROSS:
    return position(f, quad_line, lane % 4);
  case PTX_QUAD_F32:
    return position(f, quad_line + (lane & 1), lane & 2);
  default:
    return position(f, lane / 4, lane % 4 * f->run);
  }
}

ptx_position ptx_element_position(const ptx_fragment *f, unsigned element) {
  switch (f->layout) {
  case PTX_QUAD_ALONG:
    return position(f, 0, element);
  case PTX_QUAD_ACROSS:
    return position(f, element, 0);
  case PTX_QUAD_F32:
    return position(f, element & 2, element & 5);
  default: {
    unsigned tile = element % ptx_fragment_elements(f) / f->run, across = f->inner / 4U / f->run;
    unsigned down = tile % f->lead + tile / f->lead / across * f->lead;
    return position(f, 8 * down, tile / f->lead % across * 4 * f->run + element % f->run);
  }
  }
}
