/* A copy of floats, for the faults in copies.cu. */
#include <warpcheck/pair.h>

typedef struct {
  uint64_t n;
  wc_array *in, *out;
} call;

static wc_cuda_error launch(const wc_launch *l, const void *args) {
  typedef wc_cuda_error entry(const float *, float *, size_t, wc_stream);
  const call *c = args;
  return ((entry *)l->function)(wc_device(l, c->in), wc_device(l, c->out), c->n, l->stream);
}

static void test(wc_test *t) {
  call c = {.n = wc_size(t, "n", 0, WC_ANY)};
  c.in = wc_input(t, "in", WC_F32, c.n, NULL);
  c.out = wc_output(t, "out", WC_F32, c.n);
  wc_call(t, &(wc_call_spec){.launch = launch, .args = &c});
  wc_expect_ulps(t, c.out, 0, c.n, wc_reals_before(t, c.in, 0, c.n), 0);
}

WC_PAIR(copy, .test = test);
