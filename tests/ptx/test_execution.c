/* Hand-written PTX, for what nvcc rarely emits or would optimise away. */
#include "base/text.h"
#include "emu/core/guidance.h"
#include "emu/front/ptx/profile.h"
#include "tests/ptx/driver.h"
#include "tests/support/support.h"

#include <stdlib.h>

/* A body has the thread's index in %t, its lane in %lane, the words at %words and the kernel's
 * second parameter in %n. What it leaves in %x goes to the thread's word. */
static ptx_module *wrap(const char *outside, const char *body) {
  char *text =
      wc_format(".version 8.3\n.target sm_90\n.address_size 64\n.file 1 \"body.cu\"\n%s\n"
                ".visible .entry k(.param .u64 words, .param .u32 n) {\n"
                ".reg .pred %%p<4>; .reg .b16 %%h<4>; .reg .b32 %%r<8>, %%t, %%lane, %%n, %%x;\n"
                ".reg .b64 %%d<4>, %%words, %%own;\n"
                "ld.param.u64 %%words, [words]; ld.param.u32 %%n, [n]; mov.u32 %%t, %%tid.x;\n"
                "mov.u32 %%lane, %%laneid; mad.wide.u32 %%own, %%t, 4, %%words;\n"
                ".loc 1 7 0\n%s\n.loc 1 9 0\nst.global.u32 [%%own], %%x;\n}\n",
                outside ? outside : "", body);
  ptx_module *module = load_text(text);
  free(text);
  return module;
}

#define RESULT(name, value)                                                                        \
  static uint32_t name(uint32_t t) {                                                               \
    const uint32_t lane = t % 32;                                                                  \
    (void)lane;                                                                                    \
    return value;                                                                                  \
  }
RESULT(zero, 0)
RESULT(one, 1)
RESULT(own_index, t)
RESULT(all_lanes, UINT32_MAX)
RESULT(triangle, t *(t + 1) / 2)
RESULT(by_table, 10 * (t % 3 + 1))
RESULT(up_by_3_of_8, lane % 8 < 3 ? t : t - 3 + 1000)
RESULT(down_by_3_of_8, lane % 8 > 4 ? t : t + 3 + 1000)
RESULT(lane_5_of_8, t - t % 8 + 5)
RESULT(neighbour, t ^ 1)
RESULT(own_half, lane < 16 ? 0xAAAA : 0xAAAA0000)
RESULT(peers, 0xFU << (lane & 28))
RESULT(warp_sum, t < 32 ? 496 : 1520)
RESULT(elected, lane == 0)
RESULT(twenty, 20)
RESULT(lanes_below, (1U << lane) - 1)
RESULT(minus_two, 0xFFFFFFFE)
RESULT(reversed, 63 - t)
RESULT(count_of_64, 64)

static const struct {
  const char *body;
  uint32_t (*expected)(uint32_t);
  const char *outside;
} programs[] = {
    /* Lanes leave a loop at different times, and meet again though its exit is written first. */
    {"bra LOOP; DONE: activemask.b32 %x; bra END;"
     "LOOP: setp.ge.u32 %p0, %r0, %t; @%p0 bra DONE; add.u32 %r0, %r0, 1; bra LOOP; END:",
     all_lanes, NULL},
    {"L: add.u32 %x, %x, %r0; add.u32 %r0, %r0, 1; setp.le.u32 %p0, %r0, %t; @%p0 bra L;", triangle,
     NULL},
    /* A loop with two entries. */
    {"and.b32 %r1, %t, 1; setp.eq.u32 %p1, %r1, 0; @%p1 bra B;"
     "A: add.u32 %x, %x, 1; B: setp.lt.u32 %p0, %x, %t; @%p0 bra A;",
     own_index, NULL},
    {"rem.u32 %r0, %t, 3; T: .branchtargets A, B, C; brx.idx %r0, T;"
     "C: add.u32 %x, %x, 10; B: add.u32 %x, %x, 10; A: add.u32 %x, %x, 10;",
     by_table, NULL},
    /* Labels and registers belong to their braces. */
    {"mov.u32 %x, 1; { .reg .b32 %x; bra L; trap; L: mov.u32 %x, 5; } { bra L; trap; L: }", one,
     NULL},
    {"mov.u32 %x, ((1 << 4) | 0x3) * 2 - 0b100101 + (WARP_SZ >> 5) - 1;", one, NULL},
    {"shfl.sync.up.b32 %x|%p0, %t, 3, 0x1800, -1; @%p0 add.u32 %x, %x, 1000;", up_by_3_of_8, NULL},
    {"mov.u32 %x, %t; shfl.sync.down.b32 %x|%p0, %x, 3, 0x181f, -1; @%p0 add.u32 %x, %x, 1000;",
     down_by_3_of_8, NULL},
    {"shfl.sync.idx.b32 %x, %t, 13, 0x181f, -1;", lane_5_of_8, NULL},
    /* One shuffle, which odd and even lanes reach at different instructions. */
    {"and.b32 %r0, %t, 1; setp.eq.u32 %p0, %r0, 0; mov.u32 %r1, %t;"
     "@%p0 shfl.sync.bfly.b32 %x, %t, 1, 31, -1; @!%p0 shfl.sync.bfly.b32 %x, %r1, 1, 31, -1;",
     neighbour, NULL},
    {"setp.lt.u32 %p0, %lane, 16; selp.b32 %r0, 0xffff, 0xffff0000, %p0; and.b32 %r1, %t, 1;"
     "setp.eq.u32 %p1, %r1, 0; vote.sync.ballot.b32 %x, !%p1, %r0;",
     own_half, NULL},
    /* Lanes that have ended do not take part. */
    {"setp.gt.u32 %p0, %lane, 3; @!%p0 bra V; st.global.u32 [%own], 1; exit;"
     "V: vote.sync.all.pred %p1, !%p0, -1; vote.sync.uni.pred %p2, %p0, -1;"
     "vote.sync.any.pred %p3, %p0, -1; and.pred %p1, %p1, %p2; selp.u32 %x, 1, 0, %p1; @%p3 trap;",
     one, NULL},
    {"shr.u32 %r0, %t, 2; cvt.u64.u32 %d0, %r0; shl.b64 %d0, %d0, 40;"
     "match.any.sync.b64 %x, %d0, -1;",
     peers, NULL},
    {"match.all.sync.b32 %x|%p0, %n, -1; match.all.sync.b32 %r0|%p1, %t, -1; xor.b32 %x, %x, %r0;"
     "@!%p0 trap; @%p1 trap;",
     all_lanes, NULL},
    {"redux.sync.add.u32 %x, %t, -1;", warp_sum, NULL},
    {"sub.s32 %r0, %lane, 2; redux.sync.min.s32 %x, %r0, -1;", minus_two, NULL},
    {"elect.sync _|%p0, -1; selp.u32 %x, 1, 0, %p0;", elected, NULL},
    {"setp.lt.u32 %p0, %t, 20; bar.red.popc.u32 %x, 0, %p0; barrier.red.and.pred %p1, 0, %p0;"
     "bar.red.or.pred %p2, 0, 64, !%p0; @%p1 trap; @!%p2 trap;",
     twenty, NULL},
    {"mov.u32 %x, %lanemask_lt;", lanes_below, NULL},
    /* Whole warps may meet at one barrier from different places. */
    {".shared .b32 s[64]; mov.u32 %r0, s; mad.lo.u32 %r1, %t, 4, %r0; st.shared.u32 [%r1], %t;"
     "setp.lt.u32 %p0, %t, 32; @%p0 bar.sync 0; @!%p0 bar.sync 0;"
     "mad.lo.s32 %r1, %t, -4, %r0; ld.shared.u32 %x, [%r1+252];",
     reversed, NULL},
    {"st.global.u8 [%own], 254; ld.global.s8 %h0, [%own]; cvt.u32.u16 %r0, %h0;"
     "setp.ne.u32 %p0, %r0, 0xfffe; @%p0 trap; ld.s8 %x, [%own];",
     minus_two, NULL},
    {".local .align 16 .b8 f[16]; .reg .v4 .b32 v; st.local.v4.u32 [f], {1, 2, %t, 4};"
     "cvta.local.u64 %d0, f; ld.v4.u32 v, [%d0]; mov.u32 %x, v.z; isspacep.local %p0, %d0;"
     "isspacep.global %p1, %d0; isspacep.global %p2, %own; @!%p0 trap; @%p1 trap; @!%p2 trap;",
     own_index, NULL},
    {"mov.u64 %d0, n; cvta.param.u64 %d0, %d0; ld.u32 %x, [%d0];", twenty, NULL},
    {"ld.const.u64 %d0, [p]; ld.u32 %x, [%d0];", twenty,
     ".const .u64 p = generic(g)+4; .global .u32 g[] = {10, 20};"},
    /* Each thread adds one to both halves of a 128-bit word. */
    {".reg .b128 old, new, seen; ld.relaxed.gpu.b128 old, [%words+1024];"
     "L: mov.b128 {%d0, %d1}, old; add.u64 %d2, %d0, 1; add.u64 %d3, %d1, 1;"
     "mov.b128 new, {%d2, %d3}; atom.cas.b128 seen, [%words+1024], old, new;"
     "mov.b128 {%d2, %d3}, seen; mov.b128 old, seen; setp.ne.u64 %p0, %d2, %d0; @%p0 bra L;"
     "bar.sync 0; ld.global.u32 %x, [%words+1032];",
     count_of_64, NULL},
    {"red.global.add.v2.f32 [%words+1024], {2.0, 0f3F800000}; bar.sync 0;"
     "ld.global.f32 %r0, [%words+1028]; cvt.rzi.u32.f32 %x, %r0;",
     count_of_64, NULL},
    /* A lock that the lanes of one warp contend for. */
    {"L: atom.acquire.gpu.cas.b32 %r0, [%words+1024], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra L;"
     "ld.global.u32 %r1, [%words+1028]; add.u32 %r1, %r1, 1; st.global.u32 [%words+1028], %r1;"
     "st.release.gpu.u32 [%words+1024], 0; bar.sync 0; ld.global.u32 %x, [%words+1028];",
     count_of_64, NULL},
    {"stacksave.u64 %d1; alloca.u64 %d0, 8, 8; st.local.u32 [%d0+4], %t; ld.local.u32 %x, [%d0+4];"
     "stackrestore.u64 %d1; alloca.u64 %d2, 8; setp.ne.u64 %p0, %d0, %d2; @%p0 trap;",
     own_index, NULL},
    /* What is unsupported matters only once it is executed. */
    {"setp.eq.u32 %p0, %n, 0; @%p0 tex.1d.v4.s32.s32 {%r0, %r1, %r2, %r3}, [%d0, {%t}];"
     "@%p0 call missing; prefetch.global.L2 [%d0]; nanosleep.u32 5;",
     zero, ".extern .func missing();"},
    /* A racing value that a false condition masks. */
    {".shared .b32 s; setp.eq.u32 %p0, %t, 0; @%p0 st.shared.u32 [s], 1; bar.warp.sync -1;"
     "ld.shared.u32 %r0, [s]; setp.ne.u32 %p1, %r0, 1; setp.lt.u32 %p2, %t, 32;"
     "and.pred %p3, %p1, %p2; @%p3 trap;",
     zero, NULL},
};

START_TEST(a_right_program_gives_its_result) {
  expect_words(wrap(programs[_i].outside, programs[_i].body), (launch){"k", .n = 20},
               programs[_i].expected, 64);
}
END_TEST

static const struct {
  const char *body;
  wc_fault_kind kind;
  const char *message, *outside;
} faults[] = {
    {"ld.global.u32 %x, [%own+-4];", WC_FAULT_OUT_OF_BOUNDS, "offset -4 of the words", NULL},
    {"ld.global.u32 %x, [%own+2];", WC_FAULT_MISALIGNED, "4-byte alignment", NULL},
    {"ld.u32 %x, [%d0];", WC_FAULT_BAD_POINTER, "null pointer", NULL},
    {".shared .b32 a[4], b[4]; st.shared.u32 [b], 0; st.shared.u32 [a+16], 0;",
     WC_FAULT_OUT_OF_BOUNDS, "offset 16 of __shared__ a", NULL},
    {"ld.shared.u32 %x, [d+8];", WC_FAULT_OUT_OF_BOUNDS, "dynamic memory, which has 8 bytes",
     ".extern .shared .b8 d[];"},
    {"mov.u32 %r0, 0x7000000; ld.shared.u32 %x, [%r0];", WC_FAULT_OUT_OF_BOUNDS, "outside shared",
     NULL},
    {".shared .b32 a[1], b[4]; st.shared.u32 [a], 0; st.shared.v2.u32 [b], {0, 0};",
     WC_FAULT_MISALIGNED, "__shared__ b needs 8-byte", NULL},
    {".local .b32 f[4]; ld.local.u32 %x, [f+16];", WC_FAULT_OUT_OF_BOUNDS, "offset 16 of its local",
     NULL},
    {"alloca.u64 %d0, 8; st.local.u32 [%d0+8], 0;", WC_FAULT_OUT_OF_BOUNDS, "alloca", NULL},
    {".local .b32 f; cvta.local.u64 %d0, f; red.add.u32 [%d0], 1;", WC_FAULT_BAD_POINTER, "local",
     NULL},
    {".shared .b32 s; cvta.shared.u64 %d0, s; ld.global.u32 %x, [%d0];", WC_FAULT_BAD_POINTER,
     "given shared", NULL},
    {"cvta.const.u64 %d0, c; st.u32 [%d0], 1;", WC_FAULT_BAD_POINTER, "constant", ".const .b32 c;"},
    {"st.global.u32 [%words+1024], %t;", WC_FAULT_RACE, "byte 1024 of the words", NULL},
    {"shfl.sync.idx.b32 %x, %t, 0, 31, 1;", WC_FAULT_WRONG_MASK, "leaves it out", NULL},
    {"setp.lt.u32 %p0, %lane, 5; @%p0 bar.warp.sync -1; bar.sync 0;", WC_FAULT_WRONG_MASK,
     "deadlock", NULL},
    {"setp.lt.u32 %p0, %lane, 5; @%p0 bar.sync 0; @!%p0 bar.sync 0;", WC_FAULT_DIVERGENT_BARRIER,
     "different barriers", NULL},
    {"setp.eq.u32 %p0, %t, 3; L: xor.b32 %r0, %r0, 1; @%p0 bra L; add.u32 %x, %r0, 1;",
     WC_FAULT_HANG, "livelock", NULL},
    {"L: ld.volatile.u32 %x, [%words+1024]; setp.eq.u32 %p0, %x, 0; @%p0 bra L;", WC_FAULT_HANG,
     "livelock", NULL},
    {"T: .branchtargets A; brx.idx %t, T; A:", WC_FAULT_CRASH, "its table", NULL},
    {"P: .callprototype _ (); call %own, P;", WC_FAULT_BAD_POINTER, "no device function", NULL},
    {"call f;", WC_FAULT_CRASH, "stack overflow", ".func f() { call f; }"},
    {"trap;", WC_FAULT_CRASH, "trapped", NULL},
};

START_TEST(a_fault_is_found) {
  expect_finding(wrap(faults[_i].outside, faults[_i].body), (launch){"k", .dynamic_bytes = 8},
                 faults[_i].kind, faults[_i].message);
}
END_TEST

static const struct {
  const char *body, *named, *outside;
} refusals[] = {
    {"tex.1d.v4.s32.s32 {%r0, %r1, %r2, %r3}, [%d0, {%t}];", "tex.1d.v4.s32.s32 (textures)", NULL},
    {"mov.u32 %x, %cluster_ctarank;", "%cluster_ctarank (clusters)", NULL},
    {"mapa.shared::cluster.u32 %x, %r0, 0;", "mapa.shared::cluster.u32 (clusters)", NULL},
    {"wgmma.fence.sync.aligned;", "wgmma.fence", NULL},
    {"ld.global.sideways.u32 %x, [%own];", "ld.global.sideways.u32", NULL},
    {"frobnicate.u32 %x, %t;", "frobnicate.u32", NULL},
    {"call missing;", "function missing", ".extern .func missing();"},
    {"ld.global.u32 %x, [absent];", "variable absent", ".extern .global .b32 absent;"},
};

START_TEST(what_is_lacking_is_refused_by_name_and_line) {
  ptx_module *module = wrap(refusals[_i].outside, refusals[_i].body);
  const wc_finding refusal = run_until_refused(module, (launch){.kernel = "k"});
  assert_contains(refusal.message, refusals[_i].named);
  ck_assert_str_eq(refusal.sites[0].file, "body.cu");
  ck_assert_uint_eq(refusal.sites[0].line, 7);
  ptx_module_free(module);
}
END_TEST

/* With these factors the product rounds to c, so only a fused one leaves a difference. Each
 * expectation is what ptxas 13.0 makes of such code for sm_90. */
static const struct {
  const char *body;
  int sign; /* of the result */
} contractions[] = {
    {"mul.f32 m, a, a; sub.f32 %x, m, c;", 1},
    {"mul.f32 m, a, a; sub.f32 %x, c, m;", -1},
    {"mul.f32 k, a, a; mul.f32 m, a, a; sub.f32 %x, m, k;", 1},
    {"mul.f32 m, a, a; neg.f32 k, m; mov.f32 a, 0.0; bar.sync 0; add.f32 %x, k, c;", -1},
    {"mul.f32 m, a, a; add.f32 %r0, m, a; sub.f32 %x, m, c;", 1},
    {"mul.f32 m, a, a; mul.f32 k, a, a; add.f32 %r0, m, a; sub.f32 %x, m, k;", -1},
    {"mul.f32 m, a, a; abs.f32 k, m; sub.f32 %x, m, c;", 0},
    {"mul.rn.f32 m, a, a; sub.f32 %x, m, c;", 0},
    {"mul.f32 m, a, a; sub.rn.f32 %x, m, c;", 0},
    {"mul.ftz.f32 m, a, a; sub.f32 %x, m, c;", 0},
};

START_TEST(a_product_is_fused_where_the_assembler_fuses_it) {
  char *body = wc_format(".reg .f32 a, c, k, m; mov.f32 a, 0f3F800001; mov.f32 c, 0f3F800002; %s",
                         contractions[_i].body);
  const uint32_t bits = run_kernel(wrap(NULL, body), (launch){.kernel = "k"})->words[0];
  const uint32_t two_to_minus_46 = (127 - 46) << 23;
  const int sign = contractions[_i].sign;
  ck_assert_uint_eq(bits, sign ? two_to_minus_46 | (uint32_t)(sign < 0) << 31 : 0);
  free(body);
}
END_TEST

START_TEST(a_long_loop_is_no_livelock) {
  ptx_module *module = wrap(NULL, "L: add.u32 %x, %x, 1; setp.lt.u32 %p0, %x, %n; @%p0 bra L;");
  const outcome *ran = run_kernel(module, (launch){"k", .threads = 2, .n = 300000});
  ck_assert_uint_eq(ran->findings, 0);
  ck_assert_uint_eq(ran->words[1], 300000);
}
END_TEST

START_TEST(an_unwritten_value_is_a_fault_only_where_it_is_used) {
  ptx_module *module =
      wrap(NULL, ".shared .b32 s[64]; mov.u32 %r0, s; mad.lo.u32 %r0, %t, 4, %r0;"
                 "setp.lt.u32 %p0, %t, 40; @%p0 st.shared.u32 [%r0], 0; ld.shared.u32 %r1, [%r0];"
                 "add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %t, %n; selp.u32 %x, %r1, 1, %p1;");
  expect_words(module, (launch){"k", .n = 40, .strict = true}, one, 64);
  expect_finding(module, (launch){"k", .n = 41, .strict = true}, WC_FAULT_UNINITIALIZED_READ,
                 "byte 160 of __shared__ s");
}
END_TEST

static void keep_branch(const ptx_count *count, void *kept) {
  if (count->is_conditional && count->lines[0].line == 7)
    *(ptx_count *)kept = *count;
}

START_TEST(a_profile_has_branch_directions_and_compared_values) {
  ptx_module *module = wrap(NULL, "setp.eq.u32 %p1, %n, 123456; setp.lt.u32 %p0, %t, 5;"
                                  "@%p0 bra L; bar.warp.sync 0xffffffe0; L:");
  ptx_set_profiling((ptx_profiling){.counts = true, .guides = true});
  run_kernel(module, (launch){"k", .threads = 32, .n = 77});
  ptx_count branch = {0};
  ptx_error error;
  ck_assert(ptx_module_counts(module, keep_branch, &branch, &error));
  ck_assert_uint_eq(branch.executed, 32);
  ck_assert_uint_eq(branch.taken, 5);
  const wc_comparison *compared =
      &wc_emu_guidance.constants[emu_guidance_index(123456, WC_COMPARISON_BITS)];
  ck_assert(compared->wanted == 123456 && compared->seen == 77);
  ck_assert_uint_ge(wc_emu_guidance.work, 64);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("PTX execution", &tests);
  tcase_add_loop_test(tests, a_right_program_gives_its_result, 0, WC_COUNT(programs));
  tcase_add_loop_test(tests, a_fault_is_found, 0, WC_COUNT(faults));
  tcase_add_loop_test(tests, what_is_lacking_is_refused_by_name_and_line, 0, WC_COUNT(refusals));
  tcase_add_loop_test(tests, a_product_is_fused_where_the_assembler_fuses_it, 0,
                      WC_COUNT(contractions));
  tcase_add_test(tests, a_long_loop_is_no_livelock);
  tcase_add_test(tests, an_unwritten_value_is_a_fault_only_where_it_is_used);
  tcase_add_test(tests, a_profile_has_branch_directions_and_compared_values);
  return suite;
}
