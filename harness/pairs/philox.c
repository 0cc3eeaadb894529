/* cuRAND's Philox against its C twin, on which every generated input rests. */
#include "ref/philox.h"
#include "pairs/pairs.h"

typedef wc_cuda_error philox_function(uint64_t seed, uint64_t first_block, uint32_t *out, size_t n,
                                      wc_stream stream);

typedef struct {
  uint64_t seed, first_block, n;
  wc_array *out;
} philox;

static wc_cuda_error launch(const wc_launch *l, const void *args) {
  const philox *p = args;
  return ((philox_function *)l->function)(p->seed, p->first_block, wc_device(l, p->out), p->n,
                                          l->stream);
}

static void judge(wc_test *t, uint64_t first, uint64_t count, void *state) {
  const philox *p = state;
  const uint64_t blocks = (first % 4 + count + 3) / 4;
  uint32_t *expected = wc_alloc(t, 4 * blocks, sizeof *expected);
  wc_model_begin(t);
  wck_ref_philox(p->seed, p->first_block + first / 4, blocks, expected);
  wc_model_end(t);
  wc_expect(t, p->out, first, count, expected + first % 4);
}

static void test(wc_test *t) {
  philox p = {.n = wc_size(t, "n", 0, WC_ANY)};
  p.seed = wc_value(t, "seed", WC_U64, NULL).u64;
  p.first_block = wc_value(t, "first-block", WC_U64, &(wc_domain){.below = UINT64_C(1) << 61}).u64;
  p.out = wc_output(t, "out", WC_U32, p.n);
  wc_call(t, &(wc_call_spec){.launch = launch, .args = &p});
  wc_in_chunks(t, p.n, judge, &p);
  wc_traffic(t, 4 * p.n);
}

const wc_pair wc_philox_pair = {.name = "philox",
                                .types = (const wc_suffix[]){{"u32", WC_U32}, {NULL, WC_U8}},
                                .test = test,
                                .bench = "n=2^28"};
