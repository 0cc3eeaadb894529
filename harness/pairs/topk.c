/* The top k of an array, and of each of some rows. */
#include "pairs/decoys.h"
#include "pairs/pairs.h"
#include "pairs/top.h"

static wc_cuda_error launch(const wc_launch *l, const void *args) {
  typedef wc_cuda_error entry(void *, size_t *, const void *, size_t, size_t, void *, uint64_t *,
                              wc_stream);
  const wc_top *p = args;
  return ((entry *)l->function)(l->tmp, l->tmp_bytes, wc_device(l, p->in), p->cols, p->k,
                                wc_device(l, p->values), wc_device(l, p->indices), l->stream);
}

static wc_cuda_error launch_rows(const wc_launch *l, const void *args) {
  typedef wc_cuda_error entry(void *, size_t *, const void *, size_t, size_t, size_t, size_t, int,
                              void *, uint32_t *, wc_stream);
  const wc_top *p = args;
  return ((entry *)l->function)(l->tmp, l->tmp_bytes, wc_device(l, p->in), p->rows, p->cols,
                                p->stride, p->k, p->sorted, wc_device(l, p->values),
                                wc_device(l, p->indices), l->stream);
}

static void call_and_judge(wc_test *t, wc_top *p, wc_call_spec spec) {
  p->values = wc_output(t, "values", p->type, p->rows * p->k);
  p->indices = wc_output(t, "indices", p->index_type, p->rows * p->k);
  spec.args = p;
  spec.scratch = true;
  spec.invalid = p->k > p->cols;
  wc_call(t, &spec);
  p->sorted &= !wc_entry_traits(t)->unordered;
  wc_top_judge(t, p);
}

static void test(wc_test *t) {
  wc_top p = {.type = wc_entry_type(t), .index_type = WC_U64, .rows = 1, .sorted = true};
  p.stride = p.cols = wc_size(t, "n", 0, WC_ANY);
  p.k = wc_top_draw_k(t, p.cols);
  p.in = wc_input_with_decoys(t, p.cols, &wc_topk_sampling);
  call_and_judge(t, &p, (wc_call_spec){.launch = launch, .size = &p.cols});
}

/* The gaps between rows hold values like any others, which must not appear in a result. The
 * trait `align` holds for the start of every row. */
static uint64_t draw_stride(wc_test *t, const wc_top *p) {
  const uint64_t gap = wc_chance(t, "padded", 2) ? wc_integer(t, "gap", 1, 40) : 0;
  const uint64_t unit = (wc_entry_traits(t)->align - 1) / wc_type_size(p->type) + 1;
  return (p->cols + gap + unit - 1) / unit * unit;
}

static void test_rows(wc_test *t) {
  wc_top p = {.type = wc_entry_type(t), .index_type = WC_U32};
  p.cols = wc_size(t, "cols", 0, UINT32_MAX);
  p.rows = wc_extent(t, "rows", 0, INT32_MAX, p.cols);
  p.stride = draw_stride(t, &p);
  p.k = wc_top_draw_k(t, p.cols);
  p.sorted = wc_choice(t, "sorted", "no yes");
  p.in = wc_input(t, "in", p.type, wc_top_input_length(&p), &(wc_domain){.ranked = true});
  call_and_judge(t, &p, (wc_call_spec){.launch = launch_rows});
}

const wc_pair wc_topk_pair = {.name = "topk",
                              .types = wc_number_types,
                              .test = test,
                              .eval = (const wc_eval_input[]){{"in", WC_FROM_FILE, "n", NULL},
                                                              {"k", WC_FROM_SETTING, NULL, NULL},
                                                              {0}},
                              .bench = "n=2^28 k=1024,2^20 pattern=uniform,normal"};

const wc_pair wc_topk_rows_pair = {
    .name = "topk_rows",
    .types = WC_TYPES({"f32", WC_F32}, {"f16", WC_F16}, {"bf16", WC_BF16}),
    .test = test_rows,
    .bench = "rows=8,64,1024 cols=131072 k=50,2048 pattern=normal"};
