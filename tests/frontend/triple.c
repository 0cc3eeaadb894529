/* The pair of this folder's subjects: out[i] = 3 * in[i]. */
#include <warpcheck/pair.h>

typedef wc_cuda_error triple_function(const uint32_t *in, uint32_t *out, size_t n,
                                      wc_stream stream);

typedef struct {
  uint64_t n;
  wc_array *in, *out;
} call;

static wc_cuda_error launch(const wc_launch *l, const void *args) {
  const call *c = args;
  return ((triple_function *)l->function)(wc_device(l, c->in), wc_device(l, c->out), c->n,
                                          l->stream);
}

static void test(wc_test *t) {
  call c = {.n = wc_size(t, "n", 1, 64)};
  c.in = wc_input(t, "in", WC_U32, c.n, NULL);
  c.out = wc_output(t, "out", WC_U32, c.n);
  wc_call(t, &(wc_call_spec){.launch = launch, .args = &c});
  const uint32_t *in = wc_before(t, c.in, 0, c.n);
  uint32_t *expected = wc_alloc(t, c.n, sizeof *expected);
  for (uint64_t i = 0; i < c.n; i++)
    expected[i] = 3 * in[i];
  wc_expect(t, c.out, 0, c.n, expected);
  wc_show(t, c.n, c.out, NULL);
}

static const wc_eval_input inputs[] = {{"in", WC_FROM_FILE, "n", "u32"}, {0}};

WC_PAIR(triple, .test = test, .eval = inputs);
