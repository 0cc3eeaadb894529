#include "known.h"

#include <emu_math.h>
#include <vector_functions.h>

#include <limits.h>

template <typename T> constexpr bool laid_out(size_t size, size_t alignment) {
  return sizeof(T) == size && alignof(T) == alignment;
}

START_TEST(vectors_have_the_devices_layout) {
  ck_assert(laid_out<char3>(3, 1) && laid_out<uchar4>(4, 4) && laid_out<short4>(8, 8));
  ck_assert(laid_out<int2>(8, 8) && laid_out<float3>(12, 4) && laid_out<float4>(16, 16));
  ck_assert(laid_out<double2>(16, 16) && laid_out<ulonglong4>(32, 16));
  ck_assert(laid_out<double4_32a>(32, 32) && laid_out<dim3>(12, 4));
  KNOWN(make_char4(1, 2, 3, -4).w, (signed char)-4);
  KNOWN(uint3(dim3(7)), make_uint3(7, 1, 1));
}
END_TEST

START_TEST(min_and_max_convert_as_on_the_device) {
  KNOWN(min(-1, 2), -1);
  KNOWN(min(-1, 2U), 2U);
  KNOWN(max(1UL, -1L), ULONG_MAX);
  KNOWN(min((short)-3, (short)2), -3);
  KNOWN(ullmax(1, -1ULL), ULLONG_MAX);
  KNOWN(llmin(1, LLONG_MIN), LLONG_MIN);
  KNOWN(max(1.0F, 0.5), 1.0);
  KNOWN(min(NAN, 2.0F), 2.0F);
  KNOWN(max(2.0F, NAN), 2.0F);
  KNOWN(fminf(opaque(0.0F), opaque(-0.0F)), -0.0F);
  KNOWN(fminf(opaque(-0.0F), opaque(0.0F)), -0.0F);
  KNOWN(fmax(opaque(0.0), opaque(-0.0)), 0.0);
  KNOWN(fmax(opaque(-0.0), opaque(0.0)), 0.0);
  KNOWN(fmaxf(opaque(__uint_as_float(0x7f800001)), 1.0F), 1.0F);
}
END_TEST

START_TEST(bits_are_counted_found_and_moved) {
  KNOWN(__popc(0xf00f0001), 9);
  KNOWN(__popcll(~0ULL), 64);
  KNOWN(__clz(0), 32);
  KNOWN(__clz(-1), 0);
  KNOWN(__clzll(0), 64);
  KNOWN(__clzll(1), 63);
  KNOWN(__ffs(0), 0);
  KNOWN(__ffsll(LLONG_MIN), 64);
  KNOWN(__brev(0x12345678), 0x1e6a2c48U);
  KNOWN(__brevll(0x12345678), 0x1e6a2c4800000000ULL);
  KNOWN(__fns(0xaaaaaaaa, 3, 1), 3U);
  KNOWN(__fns(0xaaaaaaaa, 2, 2), 5U);
  KNOWN(__fns(0xaaaaaaaa, 2, -1), 1U);
  KNOWN(__fns(0xaaaaaaaa, 2, 0), ~0U);
  KNOWN(__fns(0xaaaaaaaa, 0, 17), ~0U);
  KNOWN(__byte_perm(0x33221100, 0xf7665544, 0x0f41), 0x00f74411U);
  KNOWN(__funnelshift_l(0x89abcdef, 0x01234567, 36), 0x12345678U);
  KNOWN(__funnelshift_lc(0x89abcdef, 0x01234567, 36), 0x89abcdefU);
  KNOWN(__funnelshift_r(0x89abcdef, 0x01234567, 36), 0x789abcdeU);
  KNOWN(__funnelshift_rc(0x89abcdef, 0x01234567, 36), 0x01234567U);
}
END_TEST

START_TEST(integer_arithmetic_keeps_the_bits_that_the_device_keeps) {
  KNOWN(__mul24(0x01ffffff, 5), -5);
  KNOWN(__umul24(0x01ffffff, 0x1000), 0xfffff000U);
  KNOWN(__mulhi(-2, 3), -1);
  KNOWN(__umulhi(~0U, ~0U), 0xfffffffeU);
  KNOWN(__mul64hi(LLONG_MIN, 4), -2LL);
  KNOWN(__umul64hi(~0ULL, 10), 9ULL);
  KNOWN(__sad(INT_MIN, INT_MAX, 2), 1U);
  KNOWN(__usad(3, 10, 1), 8U);
  KNOWN(__hadd(INT_MAX, INT_MAX), INT_MAX);
  KNOWN(__hadd(-1, 0), -1);
  KNOWN(__rhadd(-1, 0), 0);
  KNOWN(__uhadd(~0U, 2), 0x80000000U);
  KNOWN(__urhadd(~0U, 2), 0x80000001U);
  KNOWN(__dp4a(0x01ff0203, 0x04050607, 100), 132);
  KNOWN(__dp4a(0x01ff0203U, 0x04050607U, 100U), 1412U);
  KNOWN(__vadd4(0x01ff0203, 0x01010101), 0x02000304U);
  KNOWN(__vcmpeq2(0x12340000, 0x12340001), 0xffff0000U);
  KNOWN(__vcmplts4(0x80017f00, 0), 0xff000000U);
  KNOWN(__vmaxu2(0x80000001, 0x00020002), 0x80000002U);
}
END_TEST

START_TEST(floats_round_and_saturate_to_integers) {
  KNOWN(__float2int_rn(2.5F), 2);
  KNOWN(__float2int_rn(3.5F), 4);
  KNOWN(__float2int_rz(-2.9F), -2);
  KNOWN(__float2int_ru(2.1F), 3);
  KNOWN(__float2int_rd(-2.1F), -3);
  KNOWN(__float2int_rz(0x1p31F), INT_MAX);
  KNOWN(__float2int_rz(-INFINITY), INT_MIN);
  KNOWN(__float2uint_rd(-0.5F), 0U);
  KNOWN(__double2uint_ru(4294967295.5), UINT_MAX);
  KNOWN(__double2ull_rz(0x1p63), 1ULL << 63);
  KNOWN(__double2ull_rz(0x1p64), ULLONG_MAX);
  KNOWN(__float2int_rn(NAN), 0);
  KNOWN(__double2int_rn(NAN), INT_MIN);
  KNOWN(__float2ull_rn(NAN), 1ULL << 63);
}
END_TEST

START_TEST(conversions_to_floats_round_as_named) {
  KNOWN(__int2float_rn(16777217), 16777216.0F);
  KNOWN(__int2float_ru(16777217), 16777218.0F);
  KNOWN(__int2float_rd(-16777217), -16777218.0F);
  KNOWN(__int2float_rz(-16777219), -16777218.0F);
  KNOWN(__ull2double_rz(ULLONG_MAX), 0x1.fffffffffffffp63);
  KNOWN(__double2float_rz(1e300), 0x1.fffffep127F);
  KNOWN(__double2float_ru(1e-300), 0x1p-149F);
  KNOWN(__float_as_uint(-0.0F), 0x80000000U);
  KNOWN(__double2hiint(-2.0), (int)0xc0000000);
  KNOWN(__double2loint(1 + 0x1p-52), 1);
  KNOWN(__hiloint2double(0x3ff00000, -1), 0x1.00000ffffffffp0);
}
END_TEST

START_TEST(fast_math_keeps_its_special_cases) {
  KNOWN(__fmaf_rn(1 + 0x1p-12F, 1 + 0x1p-12F, -1), 0x1.0008p-11F);
  KNOWN(__saturatef(NAN), 0.0F);
  KNOWN(__saturatef(0.25F), 0.25F);
  KNOWN(__saturatef(7), 1.0F);
  KNOWN(__fdividef(6, 3), 2.0F);
  KNOWN(__fdividef(0x1p127F, 0x1p127F), 0.0F);
  KNOWN(rsqrtf(opaque(4.0F)), 0.5F);
  KNOWN(rsqrt(-0.0), -HUGE_VAL);
  KNOWN(__expf(opaque(0.0F)), 1.0F);
  KNOWN(__log2f(opaque(8.0F)), 3.0F);
  KNOWN(__powf(opaque(2.0F), 10), 1024.0F);
  KNOWN(abs(-1.5F), 1.5F);
  ck_assert(isnan(__powf(-2, 2)) && isinf(__logf(0)) && isfinite(__sinf(1)) && signbit(-0.0F));
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = nullptr;
  Suite *suite = new_suite("device math", &tests);
  tcase_add_test(tests, vectors_have_the_devices_layout);
  tcase_add_test(tests, min_and_max_convert_as_on_the_device);
  tcase_add_test(tests, bits_are_counted_found_and_moved);
  tcase_add_test(tests, integer_arithmetic_keeps_the_bits_that_the_device_keeps);
  tcase_add_test(tests, floats_round_and_saturate_to_integers);
  tcase_add_test(tests, conversions_to_floats_round_as_named);
  tcase_add_test(tests, fast_math_keeps_its_special_cases);
  return suite;
}
