/* mma.sync and wmma.mma: the fragments are gathered into matrices, multiplied, and spread again. */
#include "base/error.h"
#include "emu/front/ptx/arith/doubles.h"
#include "emu/front/ptx/arith/fragments.h"
#include "emu/front/ptx/arith/tensor_core.h"

#define MMA(words) "mma sync aligned row col " words
#define WMMA(words) "wmma mma sync aligned row|col row|col " words
#define TILES "m16n16k16|m32n8k16|m8n32k16 "

static const char *const forms[] = {
    "mma sync aligned row|col row|col m8n8k4 f16 f16 f16 f16",
    "mma sync aligned row|col row|col m8n8k4 f32 f16 f16 f16|f32",
    MMA("m16n8k8|m16n8k16 f16 f16 f16 f16"),
    MMA("m16n8k8|m16n8k16 f32 f16 f16 f32"),
    MMA("m16n8k8|m16n8k16 f32 bf16 bf16 f32"),
    MMA("m16n8k4|m16n8k8 f32 tf32 tf32 f32"),
    MMA("m16n8k16|m16n8k32 f16 e4m3|e5m2 e4m3|e5m2 f16"),
    MMA("m16n8k16|m16n8k32 f32 e4m3|e5m2 e4m3|e5m2 f32"),
    MMA("m8n8k4|m16n8k4|m16n8k8|m16n8k16 rn|rz|rm|rp? f64 f64 f64 f64"),
    MMA("m8n8k16|m16n8k16|m16n8k32 satfinite? s32 u8|s8 u8|s8 s32"),
    MMA("m8n8k32|m16n8k32|m16n8k64 satfinite? s32 u4|s4 u4|s4 s32"),
    MMA("m8n8k128|m16n8k128|m16n8k256 and|xor popc s32 b1 b1 s32"),
    WMMA(TILES "f16|f32 f16|f32"),
    WMMA(TILES "f32 bf16 bf16 f32"),
    WMMA(TILES "satfinite? s32 u8 u8 s32"),
    WMMA(TILES "satfinite? s32 s8 s8 s32"),
    WMMA("m16n16k8 f32 tf32 tf32 f32"),
    WMMA("m8n8k4 rn|rz|rm|rp? f64 f64 f64 f64"),
    WMMA("m8n8k32 satfinite? s32 u4 u4 s32"),
    WMMA("m8n8k32 satfinite? s32 s4 s4 s32"),
    WMMA("m8n8k128 and|xor popc s32 b1 b1 s32"),
};

static void use_quad_layouts(const ptx_spelling *spelling, ptx_fragment *fragments) {
  unsigned first = ptx_spelling_find(spelling, 1, "row|col"),
           second = ptx_spelling_find(spelling, first + 1, "row|col");
  for (ptx_fragment *f = fragments; f < fragments + PTX_MATRICES; f++) {
    f->outer *= 4;
    f->registers = (uint8_t)(ptx_fragment_elements(f) * ptx_type_bits(f->type) / 32);
    f->layout = f->type == PTX_F32 ? PTX_QUAD_F32 : PTX_QUAD_ALONG;
  }
  if (spelling->words[first].text[0] == 'c')
    fragments[PTX_MATRIX_A].layout = PTX_QUAD_ACROSS;
  if (spelling->words[second].text[0] == 'r')
    fragments[PTX_MATRIX_B].layout = PTX_QUAD_ACROSS;
}

bool ptx_mma_decode(const char *spelling, ptx_mma *out) {
  ptx_spelling words;
  if (!ptx_spelling_split(spelling, &words))
    return false;
  bool known = false;
  for (unsigned i = 0; i < WC_COUNT(forms); i++)
    known = known || ptx_spelling_matches(&words, forms[i]);
  if (!known)
    return false;
  ptx_shape shape = ptx_shape_of(&words);
  *out = (ptx_mma){.m = shape.m,
                   .n = shape.n,
                   .k = shape.k,
                   .is_wmma = *spelling == 'w',
                   .modifiers = words.modifiers};
  /* wmma on f16 names only the types of D and C. */
  ptx_type short_form[] = {words.types[0], PTX_F16, PTX_F16, words.types[1]};
  const ptx_type *types = words.types[PTX_MATRIX_C] ? words.types : short_form;
  for (ptx_matrix_role role = 0; role < PTX_MATRICES; role++)
    out->fragments[role] = ptx_fragment_of(shape, role, types[role], out->is_wmma);
  if (shape.k == 4 && types[PTX_MATRIX_A] == PTX_F16) {
    use_quad_layouts(&words, out->fragments);
    out->m *= 4;
  } else if (!out->is_wmma || ptx_type_bits(types[PTX_MATRIX_A]) < 8) {
    unsigned row = ptx_spelling_find(&words, 1, "row");
    return row && row < ptx_spelling_find(&words, 1, "col");
  }
  return true;
}

/* A's rows and B's columns each have k elements in a row. `sums` starts as C, and ends as D. */
enum { MOST_FACTORS = 16 * 256, MOST_SUMS = 256, MOST_LINES = 32 };
typedef struct {
  uint64_t a[MOST_FACTORS], b[MOST_FACTORS / 2], sums[MOST_SUMS];
} matrices;

static unsigned index_of(const ptx_mma *mma, ptx_matrix_role role, ptx_position at) {
  return role == PTX_MATRIX_A   ? at.row * mma->k + at.column
         : role == PTX_MATRIX_B ? at.column * mma->k + at.row
                                : at.row * mma->n + at.column;
}

/* Copies D out of the matrix, or another operand into it. */
static void exchange(const ptx_mma *mma, const ptx_mma_rows *rows, ptx_matrix_role role,
                     uint64_t *matrix) {
  const ptx_fragment *f = &mma->fragments[role];
  unsigned starts[PTX_LANES], bits = ptx_type_bits(f->type),
                              register_bits = ptx_register_bits(f->type);
  uint64_t mask = ptx_mask(f->type);
  for (unsigned lane = 0; lane < PTX_LANES; lane++)
    starts[lane] = index_of(mma, role, ptx_lane_position(f, lane));
  for (unsigned element = 0; element < ptx_fragment_elements(f); element++) {
    uint64_t *row = rows->registers[role][element * bits / register_bits];
    uint64_t *cells = matrix + index_of(mma, role, ptx_element_position(f, element));
    unsigned shift = element * bits % register_bits;
    for (unsigned lane = 0; lane < PTX_LANES; lane++)
      if (role == PTX_MATRIX_D)
        row[lane] = (shift ? row[lane] : 0) | cells[starts[lane]] << shift;
      else
        cells[starts[lane]] = row[lane] >> shift & mask;
  }
}

static ptx_type type_of(const ptx_mma *mma, ptx_matrix_role role) {
  return mma->fragments[role].type;
}

static uint64_t converted(ptx_type to, ptx_type from, uint64_t bits) {
  return to == from ? bits : ptx_pack(to, ptx_unpack(from, bits, 0), (ptx_modifiers){0});
}

typedef uint64_t dot_product(const ptx_mma *mma, const uint64_t *a, const uint64_t *b, uint64_t c);

static uint64_t dot_integers(const ptx_mma *mma, const uint64_t *a, const uint64_t *b, uint64_t c) {
  ptx_type a_type = type_of(mma, PTX_MATRIX_A), b_type = type_of(mma, PTX_MATRIX_B);
  uint64_t a_sign = ptx_type_is_signed(a_type) ? ptx_sign_bit(a_type) : 0;
  uint64_t b_sign = ptx_type_is_signed(b_type) ? ptx_sign_bit(b_type) : 0;
  uint64_t sum = (uint64_t)(int32_t)c;
  for (unsigned i = 0; i < mma->k; i++)
    sum += mma->modifiers.combine == PTX_WITH_XOR
               ? a[i] ^ b[i]
               : ((a[i] ^ a_sign) - a_sign) * ((b[i] ^ b_sign) - b_sign);
  return (uint32_t)(mma->modifiers.flags & PTX_SATFINITE
                        ? (uint64_t)ptx_saturate(PTX_S32, (int64_t)sum)
                        : sum);
}

static uint64_t dot_doubles(const ptx_mma *mma, const uint64_t *a, const uint64_t *b, uint64_t c) {
  for (unsigned i = 0; i < mma->k; i++)
    c = ptx_double_operation(PTX_FUSED, a[i], b[i], c, mma->modifiers.rounding);
  return c;
}

/* An H100 has no tensor-core instruction for m8n8k4 on f16. It computes in f32, in an order that
 * depends on the type of D. */
static uint64_t dot_singles(const ptx_mma *mma, const uint64_t *a, const uint64_t *b, uint64_t c) {
  ptx_type type = type_of(mma, PTX_MATRIX_D);
  float addend = (float)ptx_unpack(type_of(mma, PTX_MATRIX_C), c, 0), p[4];
  for (unsigned i = 0; i < 4; i++)
    p[i] = (float)(ptx_unpack(PTX_F16, a[i], 0) * ptx_unpack(PTX_F16, b[i], 0));
  float sum = type == PTX_F16 ? (addend + (p[0] + p[1])) + (p[2] + p[3])
                              : 0 + p[0] + p[1] + p[2] + p[3] + addend;
  return ptx_pack(type, sum, (ptx_modifiers){0});
}

static void multiply_by(dot_product *dot, const ptx_mma *mma, matrices *x) {
  for (size_t row = 0; row < mma->m; row++) {
    size_t first_column = dot == dot_singles ? row / 8 * 8 : 0;
    for (size_t column = 0; column < mma->n; column++) {
      uint64_t *sum = &x->sums[row * mma->n + column];
      *sum = dot(mma, x->a + row * mma->k, x->b + (first_column + column) * mma->k, *sum);
    }
  }
}

/* Adds `count` products to each sum, from the factors at `first` onward. */
static void tensor_step(const ptx_mma *mma, matrices *x, ptx_type factors, ptx_type sums,
                        unsigned first, unsigned count) {
  ptx_factors a, b[MOST_LINES];
  for (size_t column = 0; column < mma->n; column++)
    ptx_factors_set(&b[column], factors, x->b + column * mma->k + first, count);
  for (size_t row = 0; row < mma->m; row++) {
    ptx_factors_set(&a, factors, x->a + row * mma->k + first, count);
    uint64_t *sum = x->sums + row * mma->n;
    for (size_t column = 0; column < mma->n; column++)
      sum[column] = ptx_tensor_step(&a, &b[column], sum[column], sums);
  }
}

static void convert_sums(const ptx_mma *mma, matrices *x, ptx_type to, ptx_type from) {
  for (unsigned i = 0; i < (unsigned)mma->m * mma->n; i++)
    x->sums[i] = converted(to, from, x->sums[i]);
}

static void multiply_floats(const ptx_mma *mma, matrices *x) {
  ptx_type factors = type_of(mma, PTX_MATRIX_A), c = type_of(mma, PTX_MATRIX_C),
           d = type_of(mma, PTX_MATRIX_D);
  ptx_type sums = c == d ? c : PTX_F32;
  unsigned step = mma->is_wmma && factors == PTX_TF32 ? 4 : mma->k;
  convert_sums(mma, x, sums, c);
  for (unsigned first = 0; first < mma->k; first += step)
    tensor_step(mma, x, factors, sums, first, step);
  convert_sums(mma, x, d, sums);
}

/* Converts to f16, and moves the lower half of each register into the first half of its line. */
static void widen(uint64_t *matrix, ptx_type type, unsigned lines, unsigned k) {
  for (; lines--; matrix += k) {
    uint64_t line[2 * PTX_STEP_PRODUCTS];
    for (unsigned i = 0; i < k; i++)
      line[i / 2 % 2 * (k / 2) + i / 4 * 2 + i % 2] = converted(PTX_F16, type, matrix[i]);
    memcpy(matrix, line, k * sizeof *line);
  }
}

/* On an H100 these are two steps on f16, starting from zero, and then an ordinary addition of C. */
static void multiply_fp8(const ptx_mma *mma, matrices *x) {
  ptx_type sums = type_of(mma, PTX_MATRIX_D);
  uint64_t c[MOST_SUMS];
  size_t count = (size_t)mma->m * mma->n;
  memcpy(c, x->sums, count * sizeof *c);
  memset(x->sums, 0, count * sizeof *c);
  widen(x->a, type_of(mma, PTX_MATRIX_A), mma->m, mma->k);
  widen(x->b, type_of(mma, PTX_MATRIX_B), mma->n, mma->k);
  for (unsigned first = 0; first < mma->k; first += mma->k / 2U)
    tensor_step(mma, x, PTX_F16, sums, first, mma->k / 2U);
  for (size_t i = 0; i < count; i++)
    x->sums[i] = ptx_pack(sums, ptx_unpack(sums, x->sums[i], 0) + ptx_unpack(sums, c[i], 0),
                          (ptx_modifiers){0});
}

void ptx_mma_run(const ptx_mma *mma, const ptx_mma_rows *rows) {
  matrices x;
  exchange(mma, rows, PTX_MATRIX_A, x.a);
  exchange(mma, rows, PTX_MATRIX_B, x.b);
  exchange(mma, rows, PTX_MATRIX_C, x.sums);
  ptx_type factors = type_of(mma, PTX_MATRIX_A);
  if (!ptx_type_is_float(factors))
    multiply_by(dot_integers, mma, &x);
  else if (factors == PTX_F64)
    multiply_by(dot_doubles, mma, &x);
  else if (mma->fragments[PTX_MATRIX_A].layout != PTX_TILES)
    multiply_by(dot_singles, mma, &x);
  else if (ptx_type_bits(factors) == 8)
    multiply_fp8(mma, &x);
  else
    multiply_floats(mma, &x);
  exchange(mma, rows, PTX_MATRIX_D, x.sums);
}
