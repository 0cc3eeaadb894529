/* Pairs that add one to each element of a batch of matrices, and compare all, part or none of a
 * second copy of the result. */
#include <warpcheck/pair.h>

typedef struct {
  uint64_t n, rows, planes;
  wc_array *in, *out, *copy;
} call;

static wc_cuda_error launch(const wc_launch *l, const void *args) {
  typedef wc_cuda_error entry(const uint32_t *in, uint32_t *out, uint32_t *copy, size_t n,
                              size_t rows, size_t planes, wc_stream stream);
  const call *c = args;
  return ((entry *)l->function)(wc_device(l, c->in), wc_device(l, c->out),
                                c->copy ? wc_device(l, c->copy) : NULL, c->n, c->rows, c->planes,
                                l->stream);
}

/* Returns what `out` was found to hold. */
static const uint32_t *check(wc_test *t, call *c) {
  const uint64_t count = c->n * c->rows * c->planes;
  c->in = wc_input(t, "in", WC_U32, count, NULL);
  c->out = wc_output(t, "out", WC_U32, count);
  wc_call(t, &(wc_call_spec){.launch = launch, .args = c});
  const uint32_t *in = wc_before(t, c->in, 0, count);
  uint32_t *expected = wc_alloc(t, count, sizeof *expected);
  for (uint64_t i = 0; i < count; i++)
    expected[i] = in[i] + 1;
  wc_expect(t, c->out, 0, count, expected);
  return expected;
}

static call one_row(wc_test *t) {
  return (call){.n = wc_size(t, "n", 0, WC_ANY), .rows = 1, .planes = 1};
}

static void test_row(wc_test *t) {
  call c = one_row(t);
  check(t, &c);
}

static void test_batch(wc_test *t) {
  call c = {.n = wc_size(t, "n", 1, 64)};
  c.rows = wc_extent(t, "rows", 1, INT32_MAX, c.n);
  c.planes = wc_extent(t, "planes", 1, INT32_MAX, c.n * c.rows);
  check(t, &c);
}

static void test_copy(wc_test *t) {
  enum { WHOLE, HALF_TWICE, NOTHING, SCRATCH, UNSPECIFIED };
  const uint32_t compared =
      wc_choice(t, "compared", "whole half-twice nothing scratch unspecified");
  call c = one_row(t);
  c.copy = (compared == SCRATCH ? wc_scratch : wc_output)(t, "copy", WC_U32, c.n);
  const uint32_t *expected = check(t, &c);
  const uint64_t half = (c.n + 1) / 2, second = compared == WHOLE ? c.n - half : 0;
  if (compared == UNSPECIFIED)
    wc_unspecified(t, c.copy, 0, c.n);
  if (compared == WHOLE || compared == HALF_TWICE) {
    wc_expect(t, c.copy, 0, half, expected);
    wc_expect(t, c.copy, second, half, expected + second);
  }
}

WC_PAIR(row, .test = test_row);
WC_PAIR(batch, .test = test_batch);
WC_PAIR(copy, .test = test_copy);
