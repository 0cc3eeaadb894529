/* The subject must leave 1 in its only output. */
#include <warpcheck/pair.h>

typedef wc_cuda_error one_function(uint32_t *out, wc_stream stream);

static wc_cuda_error launch(const wc_launch *call, const void *out) {
  return ((one_function *)call->function)(wc_device(call, out), call->stream);
}

static void test(wc_test *t) {
  const wc_array *out = wc_output(t, "out", WC_U32, 1);
  wc_call(t, &(wc_call_spec){.launch = launch, .args = out});
  wc_expect(t, out, 0, 1, &(uint32_t){1});
}

WC_PAIR(one, .test = test);
