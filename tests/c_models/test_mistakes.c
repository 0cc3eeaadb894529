/* A mistake in a model is exit 2, with its line and its fix. It is never blamed on the kernel. */
#include "tests/support/program.h"
#include "tests/support/support.h"

#include <string.h>

#define CALL "// warpcheck: call twice<<<1, 32, 0, stream>>>(in, out, n)\n"
#define HEAD "void twice_ref(int n, const float in[n], float out[n])"
#define LOOP(range, statement) " {\n  for (int i = " range "; i++)\n    " statement ";\n}\n"
#define BODY LOOP("0; i < n", "out[i] = 2 * in[i]")
#define WITH(directive) CALL "// warpcheck: " directive "\n" HEAD BODY

static const struct {
  const char *source, *place, *words;
} mistakes[] = {
    {CALL "void twice_ref(int n, const float *in, float out[n]);", "m.c:2:", "const float in[n]"},
    {CALL "void twice_ref(int n, const float in[], float out[n]);", "m.c:2:", "in has no extent"},
    {CALL "void twice_ref(const float in[n], float out[n], int n);",
     "m.c:2:", "earlier in the list"},
    {CALL "void twice_ref(int n, const float in[m], float out[n]);", "m.c:2:", "undeclared"},
    {CALL "float twice_ref(int n, const float in[n]);", "m.c:2:", "no output"},
    {"struct s { int a; };\nvoid f_ref(int n, struct s out[n]);", "m.c:2:", "`struct s` of out"},
    {CALL "void twice_reff(int n, const float in[n], float out[n]);", "m.c:1:", "NAME_ref"},
    {"// warpcheck call twice(n)\n" HEAD BODY, "m.c:1:", "add the colon"},
    {"\n" HEAD BODY, "m.c:2:", "call twice<<<blocks, threads, 0, stream>>>(in, out, n)"},
    {"void absent_ref(int n, float out[n]);", "m.c:1:", "no `call` directive"},
    {WITH("cal twice(n)"), "m.c:2:", "did you mean call?"},
    {WITH("nn=1..5"), "m.c:2:", "no parameter \"nn\""},
    {WITH("n=10..1"), "m.c:2:", "the range is empty"},
    {WITH("in=n..n-1"), "m.c:2:", "the range is empty"},
    {WITH("n=1..100,000"), "m.c:2:", "without separators"},
    {WITH("n=1..2^40"), "m.c:2:", "2147483647"},
    {WITH("n=1..MOST"), "m.c:2:", "\"MOST\" is neither"},
    {WITH("types=f32,fp16"), "m.c:2:", "none of f32, f16"},
    {WITH("in.start=0"), "m.c:2:", "in is no output"},
    {WITH("traits algin=16"), "m.c:2:", "did you mean align?"},
    {"\n// warpcheck: call twice<<<1, 32>>>(in, out)\n" HEAD BODY, "m.c:2:", "argument"},
    {"// warpcheck: call twice<<<1, 32>>>(out, in, n)\n" HEAD BODY, "m.c:1:", "reorder"},
    {"// warpcheck: call twice(in, out, n)\n" HEAD BODY, "m.c:1:", "needs <<<"},
    {CALL HEAD LOOP("0; i <= n", "out[i] = i < n ? 2 * in[i] : 0"), "m.c:4:", "of out, which has"},
    {CALL HEAD LOOP("0; i < n", "out[i] = in[i] + in[i - 1]"), "m.c:4:", "element -1 of in"},
    {CALL HEAD LOOP("0; i < n", "out[i] += 2 * in[i]"), "m.c:2:", "out.start=0"},
    /* On an output's poison, each of these agrees with the kernel. */
    {"// warpcheck: call twice<<<1, 32, 0, stream>>>(out, out, n)\n" HEAD LOOP("0; i < n",
                                                                               "out[i] *= 2"),
     "m.c:2:", "out.start=input"},
    {"// warpcheck: call twice<<<1, 32, 0, stream>>>(in, out, 0)\n" HEAD LOOP(
         "1; i < n", "out[i - 1] = out[i]"),
     "m.c:2:", "out.start=input"},
    {CALL HEAD LOOP("0; i < n", "out[i] = 2 * in[i] + (float)(n / i)"), "m.c:", "not the kernel"},
    {CALL HEAD LOOP("0; i < n", "__builtin_abort()"), "m.c:", "aborted"},
    {CALL HEAD LOOP("0;", "((volatile float *)out)[0] = 0, i = 0"), "m.c:2:", "did not end"}};

START_TEST(a_mistake_is_the_users_error) {
  const ran r =
      warpcheck("run", "tests/c_models/kernels.cu", scratch_file("m.c", mistakes[_i].source),
                "--backend=emu", "--frontend=source", "--seed=1", "--cases=40", "--timeout=3");
  const char *said = strstr(r.err, "m.c") ? r.err : r.out;
  assert_exit(r, 2);
  assert_contains(said, mistakes[_i].place);
  assert_contains(said, mistakes[_i].words);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("mistakes in models", &tests);
  tcase_add_loop_test(tests, a_mistake_is_the_users_error, 0, (int)WC_COUNT(mistakes));
  return suite;
}
