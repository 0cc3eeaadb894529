#include "emu/front/ptx/arith/matrix.h"
#include "tests/support/support.h"

#include <math.h>
#include <string.h>

static const struct {
  const char *spelling;
  ptx_arith_syntax syntax;
} refusals[] = {
#define OPERANDS(d, s) .destinations = (d), .sources = (s)
    {"", {OPERANDS(1, 1)}},
    {"add", {OPERANDS(1, 2)}},
    {"add.s32.", {OPERANDS(1, 2)}},
    {"add..s32", {OPERANDS(1, 2)}},
    {"ad.s32", {OPERANDS(1, 2)}},
    {"addx.s32", {OPERANDS(1, 2)}},
    {"add.s16|s32", {OPERANDS(1, 2)}},
    {"add.s32", {OPERANDS(1, 3)}},
    {"add.s32", {OPERANDS(2, 2)}},
    {"add.s32", {OPERANDS(1, 2), .negated = 1}},
    {"add.s32", {OPERANDS(1, 2), .source_selectors = {"b0"}}},
    {"add.sat.u32", {OPERANDS(1, 2)}},
    {"add.fast.f32", {OPERANDS(1, 2)}},
    {"add.rn.rz.f32", {OPERANDS(1, 2)}},
    {"add.ftz.ftz.f32", {OPERANDS(1, 2)}},
    {"add.f32.f32.f32.f32.f32", {OPERANDS(1, 2)}},
    {"add.a.b.c.d.e.f.g.h.i.j.k.l.m.n.o.p.f32", {OPERANDS(1, 2)}},
    {"mul.s32", {OPERANDS(1, 2)}},
    {"mul.wide.s64", {OPERANDS(1, 2)}},
    {"fma.f32", {OPERANDS(1, 3)}},
    {"fma.rn.oob.f16", {OPERANDS(1, 3)}},
    {"cvt.f32.f64", {OPERANDS(1, 1)}},
    {"cvt.rn.s32.f32", {OPERANDS(1, 1)}},
    {"cvt.rn.e4m3x2.f32", {OPERANDS(1, 2)}},
    {"setp.lt.b32", {OPERANDS(1, 2)}},
    {"setp.lt.s32", {OPERANDS(1, 3)}},
    {"mov.b128", {OPERANDS(1, 1)}},
    {"ld.global.u32", {OPERANDS(1, 1)}},
    {"vadd.u32.u32.u32.min", {OPERANDS(1, 3)}},
    {"vadd.u32.u32.u32", {OPERANDS(1, 3), .destination_selector = "h1"}},
    {"vadd.u32.u32.u32", {OPERANDS(1, 2), .source_selectors = {"h2"}}},
    {"vadd.u32.u32.u32", {OPERANDS(1, 2), .negated = 1}},
    {"vadd4.u32.u32.u32", {OPERANDS(1, 3), .source_selectors = {"b8210"}}},
    {"vadd4.u32.u32.u32", {OPERANDS(1, 3), .source_selectors = {"b10"}}},
    {"vadd2.u32.u32.u32", {OPERANDS(1, 3), .destination_selector = "b10"}},
};

START_TEST(what_is_not_known_is_refused) {
  ptx_arith op;
  ck_assert_msg(!ptx_arith_decode(refusals[_i].spelling, &refusals[_i].syntax, &op),
                "%s is accepted", refusals[_i].spelling);
}
END_TEST

START_TEST(matrix_forms_that_are_not_known_are_refused) {
  ptx_mma mma;
  ck_assert(!ptx_mma_decode("mma.sync.aligned.m16n8k16.col.row.f32.f16.f16.f32", &mma));
  ck_assert(!ptx_mma_decode("mma.sp.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32", &mma));
  ck_assert(!ptx_mma_decode("mma.sync.aligned.m16n8k32.row.col.f32.f16.f16.f32", &mma));
  ptx_matrix_transfer transfer;
  ck_assert(!ptx_matrix_transfer_decode("ldmatrix.sync.aligned.m8n8.x3.shared.b16", &transfer));
  ck_assert(!ptx_matrix_transfer_decode("wmma.load.a.sync.aligned.col.m8n8k32.s4", &transfer));
  ck_assert(ptx_matrix_transfer_decode("ldmatrix.sync.aligned.x4.m8n8.shared::cta.b16", &transfer));
}
END_TEST

START_TEST(atomics_that_ptx_lacks_have_no_combiner) {
  ck_assert(!ptx_atom_combiner(PTX_ATOM_MIN, PTX_F32, false));
  ck_assert(!ptx_atom_combiner(PTX_ATOM_INC, PTX_U64, true));
}
END_TEST

static ptx_arith decoded(const char *spelling, unsigned sources) {
  ptx_arith op;
  ck_assert(ptx_arith_decode(spelling, &(ptx_arith_syntax){OPERANDS(1, sources)}, &op));
  return op;
}

static uint64_t result_of(const char *spelling, unsigned sources, uint64_t a, uint64_t b) {
  uint64_t d[PTX_LANES] = {0}, first[PTX_LANES] = {a}, second[PTX_LANES] = {b};
  ptx_arith op = decoded(spelling, sources);
  op.run(&op, 1, &(ptx_arith_rows){.d = {d}, .s = {first, second}});
  return d[0];
}

START_TEST(modifiers_come_in_any_order) {
  ck_assert_uint_eq(result_of("add.f32.sat.rp.ftz", 2, 0x3f000000, 0x00800000), 0x3f000001);
  ck_assert_uint_eq(result_of("add.f32.sat.rp.ftz", 2, 0x3f000000, 0x007fffff), 0x3f000000);
}
END_TEST

START_TEST(each_operand_has_its_type) {
  ptx_arith op = decoded("mad.wide.s32", 3);
  ck_assert_int_eq(op.destination_types[0], PTX_S64);
  ck_assert_mem_eq(op.source_types, ((uint8_t[]){PTX_S32, PTX_S32, PTX_S64}), 3);
  op = decoded("shl.b64", 2);
  ck_assert_mem_eq(op.source_types, ((uint8_t[]){PTX_B64, PTX_U32}), 2);
  op = decoded("selp.f64", 3);
  ck_assert_mem_eq(op.source_types, ((uint8_t[]){PTX_F64, PTX_F64, PTX_PRED}), 3);
}
END_TEST

/* An H100 misses each of these correctly rounded results by more than 16 ulp. */
START_TEST(approximations_lose_what_the_card_loses) {
  static const struct {
    const char *spelling;
    uint32_t a, b, rounded;
  } cases[] = {
      {"div.approx.f32", 0x7f000000, 0x7f000000, 0x3f800000},
      {"sin.approx.f32", 0xb4c80000, 0, 0xb4c80000},
      {"lg2.approx.f32", 0x3f7fffff, 0, 0xb3b8aa3c},
      {"tanh.approx.f32", 0x3f9b9572, 0, 0x3f569c38},
  };
  for (size_t i = 0; i < WC_COUNT(cases); i++) {
    uint64_t result = result_of(cases[i].spelling, cases[i].b ? 2 : 1, cases[i].a, cases[i].b);
    ck_assert_double_gt(fabs((double)result - cases[i].rounded), 16);
  }
}
END_TEST

/* Few operands tell one order of this sum from another. These are an H100's operands and result. */
START_TEST(m8n8k4_on_f16_adds_its_products_in_pairs) {
  uint64_t registers[PTX_MATRICES][4][PTX_LANES] = {[PTX_MATRIX_A] = {{0xbbe73981}, {0x41f2b6d2}},
                                                    [PTX_MATRIX_B] = {{0x402b342d}, {0x34403f57}},
                                                    [PTX_MATRIX_C] = {{0x3f7f}}};
  ptx_mma_rows rows;
  for (unsigned i = 0; i < 4 * PTX_MATRICES; i++)
    rows.registers[i / 4][i % 4] = registers[i / 4][i % 4];
  ptx_mma mma;
  ck_assert(ptx_mma_decode("mma.sync.aligned.m8n8k4.row.col.f16.f16.f16.f16", &mma));
  ptx_mma_run(&mma, &rows);
  ck_assert_uint_eq(registers[PTX_MATRIX_D][0][0], 0x1909);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("ptx_arith/decode", &tests);
  tcase_add_loop_test(tests, what_is_not_known_is_refused, 0, WC_COUNT(refusals));
  tcase_add_test(tests, matrix_forms_that_are_not_known_are_refused);
  tcase_add_test(tests, atomics_that_ptx_lacks_have_no_combiner);
  tcase_add_test(tests, modifiers_come_in_any_order);
  tcase_add_test(tests, each_operand_has_its_type);
  tcase_add_test(tests, approximations_lose_what_the_card_loses);
  tcase_add_test(tests, m8n8k4_on_f16_adds_its_products_in_pairs);
  return suite;
}
