/* The general loops over a warp's lanes, which call a form's function for each. */
#include "emu/front/ptx/arith/rules.h"

/* Operands that a form lacks repeat its first. */
static void source_rows(const ptx_arith *self, const ptx_arith_rows *rows, const uint64_t *s[4]) {
  for (unsigned i = 0; i < 4; i++)
    s[i] = rows->s[i < self->sources ? i : 0];
}

void ptx_run_lanes(const ptx_arith *self, uint32_t lanes, const ptx_arith_rows *rows) {
  const uint64_t *s[4];
  source_rows(self, rows, s);
  PTX_EACH_LANE (i, lanes)
    rows->d[0][i] = self->lane(self, s[0][i], s[1][i], s[2][i], s[3][i]) & self->mask;
}

void ptx_run_pairs(const ptx_arith *self, uint32_t lanes, const ptx_arith_rows *rows) {
  const uint64_t *s[4];
  source_rows(self, rows, s);
  PTX_EACH_LANE (i, lanes) {
    uint64_t a = s[0][i], b = s[1][i], c = s[2][i];
    uint16_t low = (uint16_t)self->lane(self, a & 0xffff, b & 0xffff, c & 0xffff, 0);
    uint16_t high = (uint16_t)self->lane(self, a >> 16, b >> 16, c >> 16, 0);
    rows->d[0][i] = (uint64_t)high << 16 | low;
  }
}

void ptx_run_negated(const ptx_arith *self, uint32_t lanes, const ptx_arith_rows *rows) {
  const uint64_t *s[4];
  source_rows(self, rows, s);
  uint64_t n = self->negated;
  PTX_EACH_LANE (i, lanes)
    rows->d[0][i] =
        self->lane(self, s[0][i] ^ (n & 1), s[1][i] ^ (n >> 1 & 1), s[2][i] ^ (n >> 2 & 1), 0) &
        self->mask;
}
