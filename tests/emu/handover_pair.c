/* The pair of handover.cu: whatever the size, the result is 7. */
#include <warpcheck/pair.h>

typedef struct {
  wc_array *words, *out;
} call;

static wc_cuda_error launch(const wc_launch *l, const void *args) {
  typedef wc_cuda_error entry(int32_t * words, int32_t * out, wc_stream stream);
  const call *c = args;
  return ((entry *)l->function)(wc_device(l, c->words), wc_device(l, c->out), l->stream);
}

static void test(wc_test *t) {
  wc_size(t, "n", 1, 2);
  const call c = {wc_scratch(t, "words", WC_I32, 4), wc_output(t, "out", WC_I32, 1)};
  wc_call(t, &(wc_call_spec){.launch = launch, .args = &c});
  wc_expect(t, c.out, 0, 1, &(int32_t){7});
}

WC_PAIR(handover, .test = test);
