/* Arrays with extents and strides, through a whole case on a device made of host memory. */
#include "subject/traits.h"
#include "tests/support/support.h"
#include "trial/draw/declare.h"
#include "trial/run/execute.h"

#include <stdlib.h>
#include <string.h>

enum { ROWS = 5, COLUMNS = 20, ELEMENTS = ROWS * COLUMNS, PITCH = 24 };

static const struct {
  wc_shape shape;
  bool valid, contiguous;
  uint64_t count, span;
} shapes[] = {
    {{1, {7}, {1}}, true, true, 7, 7},
    {{1, {7}, {3}}, true, false, 7, 19},
    {{2, {5, 20}, {24, 1}}, true, false, 100, 116},
    {{2, {5, 20}, {1, 5}}, true, false, 100, 100},
    {{4, {2, 3, 4, 5}, {60, 20, 5, 1}}, true, true, 120, 120},
    {{3, {4, 1, 5}, {5, 0, 1}}, true, true, 20, 20},
    {{2, {0, 20}, {3, 2}}, true, true, 0, 0},
    {{2, {1ULL << 40, 1ULL << 40}, {1ULL << 40, 1}}, true, true, UINT64_MAX, UINT64_MAX},
    {{2, {5, 20}, {19, 1}}, false, false, 100, 96},
    {{2, {2, 2}, {1, 1}}, false, false, 4, 3},
    {{1, {2}, {0}}, false, false, 2, 1},
};

START_TEST(a_shape_knows_its_elements) {
  const wc_shape *shape = &shapes[_i].shape;
  ck_assert_int_eq(wc_shape_is_valid(shape), shapes[_i].valid);
  ck_assert_int_eq(wc_shape_is_contiguous(shape), shapes[_i].contiguous);
  ck_assert_uint_eq(wc_shape_count(shape), shapes[_i].count);
  ck_assert_uint_eq(wc_shape_span(shape), shapes[_i].span);
}
END_TEST

static wc_cuda_error map(wc_region *region, size_t bytes) {
  *region = (wc_region){.base = calloc(bytes, 1), .bytes = bytes};
  return region->base ? WC_CUDA_SUCCESS : WC_CUDA_OUT_OF_MEMORY;
}

static wc_cuda_error unmap(const wc_region *region) {
  free(region->base);
  return WC_CUDA_SUCCESS;
}

static void expose(const wc_region *region, void *pointer, size_t bytes, const char *name) {
  (void)region, (void)pointer, (void)bytes, (void)name;
}

static wc_cuda_error move(wc_stream stream, const wc_move *moves, size_t count) {
  (void)stream;
  for (const wc_move *one = moves; one < moves + count; one++)
    if (one->from)
      memcpy(one->to, one->from, one->bytes);
    else
      memset(one->to, one->fill, one->bytes);
  return WC_CUDA_SUCCESS;
}

static wc_cuda_error prepare(wc_stream stream, const wc_conditions *conditions) {
  (void)stream, (void)conditions;
  return WC_CUDA_SUCCESS;
}

static wc_cuda_error wait_all(void) { return WC_CUDA_SUCCESS; }
static wc_cuda_error wait_for(wc_stream stream) { return (void)stream, WC_CUDA_SUCCESS; }
static wc_cuda_error last_error(void *module) { return (void)module, WC_CUDA_SUCCESS; }

/* The subject allocates nothing. */
static void heap_poison(uint8_t byte) { (void)byte; }
static void heap_fail(uint64_t nth) { (void)nth; }
static bool heap_has_failed(void) { return false; }
static int64_t heap_balance(void) { return 0; }

static const wc_backend host = {.heap_poison = heap_poison,
                                .heap_fail = heap_fail,
                                .heap_has_failed = heap_has_failed,
                                .heap_balance = heap_balance,
                                .map = map,
                                .unmap = unmap,
                                .expose = expose,
                                .move = move,
                                .prepare = prepare,
                                .wait = wait_for,
                                .wait_all = wait_all,
                                .last_error = last_error};

static enum {
  CORRECT,
  WRONG_ELEMENT,
  WRITES_OUTPUT_PADDING,
  WRITES_INPUT_PADDING,
  CHANGES_INPUT
} planted;
static wc_shape output_shape = {2, {ROWS, COLUMNS}, {PITCH, 1}};

/* The subject copies a matrix from every other word in column-major order to padded rows. */
static wc_cuda_error copy_matrix(uint32_t *in, uint32_t *out) {
  for (size_t row = 0; row < ROWS; row++)
    for (size_t column = 0; column < COLUMNS; column++)
      out[row * PITCH + column] = in[2 * (column * ROWS + row)];
  out[3 * PITCH + 17] ^= planted == WRONG_ELEMENT;
  out[COLUMNS] ^= planted == WRITES_OUTPUT_PADDING;
  in[1] ^= planted == WRITES_INPUT_PADDING;
  in[2] ^= planted == CHANGES_INPUT;
  return WC_CUDA_SUCCESS;
}

static wc_cuda_error launch(const wc_launch *l, const void *args) {
  wc_array *const *arrays = args;
  return ((wc_cuda_error(*)(uint32_t *, uint32_t *))l->function)(wc_device(l, arrays[0]),
                                                                 wc_device(l, arrays[1]));
}

static void test_copy(wc_test *t) {
  const wc_shape input_shape = {2, {ROWS, COLUMNS}, {2, UINT64_C(2) * ROWS}};
  wc_array *arrays[2];
  arrays[0] = wc_shaped_input(t, "in", WC_U32, input_shape, NULL);
  arrays[1] = wc_shaped_output(t, "out", WC_U32, output_shape);
  wc_call(t, &(wc_call_spec){.launch = launch, .args = arrays});
  for (uint64_t first = 0; first < ELEMENTS; first += COLUMNS)
    wc_expect(t, arrays[1], first, COLUMNS, wc_before(t, arrays[0], first, COLUMNS));
}

static void test_without_looking(wc_test *t) {
  wc_array *arrays[2];
  arrays[0] = wc_input(t, "in", WC_U32, UINT64_C(2) * ELEMENTS, NULL);
  arrays[1] = wc_shaped_output(t, "out", WC_U32, output_shape);
  wc_call(t, &(wc_call_spec){.launch = launch, .args = arrays});
}

static const wc_outcome *run(void (*test)(wc_test *)) {
  static const wc_plan plan;
  static wc_shared_state shared_state;
  static wc_slot slot = {.backend = &host};
  const wc_pair pair = {.name = "copy", .test = test};
  const wc_entry entry = {.name = "copy", .pair = &pair, .traits = wc_default_traits()};
  const wc_loaded_entry code = {.functions = {(wc_function)copy_matrix}};
  wc_case overrides = {0};
  wc_case_set(&overrides, "pattern", "ascending");
  wc_execute(&(wc_setup){.plan = &plan,
                         .entry = &entry,
                         .code = &code,
                         .overrides = &overrides,
                         .mode = WC_MODE_EXACT,
                         .shared_state = &shared_state},
             &slot, 0);
  wc_case_free(&overrides);
  return &shared_state.outcome;
}

START_TEST(a_correct_copy_between_strided_arrays_passes) {
  const wc_outcome *outcome = run(test_copy);
  ck_assert_msg(outcome->verdict == WC_PASSED, "%s", outcome->message);
}
END_TEST

START_TEST(a_wrong_element_is_named_by_its_subscripts) {
  planted = WRONG_ELEMENT;
  const wc_diff *diff = &run(test_copy)->diff;
  ck_assert(diff->count == 1 && diff->length == ELEMENTS);
  ck_assert_str_eq(diff->array, "out");
  const wc_subscripts subscripts = wc_shape_subscripts(&diff->shape, diff->items[0].index);
  ck_assert_str_eq(subscripts.text, "[3][17]");
  ck_assert_uint_eq(diff->items[0].expected.u32, 3 * COLUMNS + 17 + 1);
}
END_TEST

START_TEST(a_write_to_padding_is_out_of_bounds) {
  planted = _i ? WRITES_INPUT_PADDING : WRITES_OUTPUT_PADDING;
  const wc_outcome *outcome = run(test_copy);
  ck_assert(outcome->verdict == WC_FAILED && outcome->kind == WC_FAULT_OUT_OF_BOUNDS);
  assert_contains(outcome->message, _i ? "padding of in, 4 bytes" : "padding of out, 80 bytes");
}
END_TEST

START_TEST(a_changed_strided_input_is_found) {
  planted = CHANGES_INPUT;
  const wc_outcome *outcome = run(test_copy);
  ck_assert(outcome->verdict == WC_FAILED && outcome->kind == WC_FAULT_INPUT_CHANGED);
  ck_assert_uint_eq(outcome->diff.items[0].index, COLUMNS);
}
END_TEST

START_TEST(overlapping_rows_are_the_pairs_error) {
  output_shape.strides[0] = COLUMNS - 1;
  const wc_outcome *outcome = run(test_copy);
  ck_assert_int_eq(outcome->verdict, WC_PAIR_ERROR);
  assert_contains(outcome->message, "keep its elements apart");
}
END_TEST

START_TEST(a_pair_that_is_linked_in_must_look_at_an_output_too) {
  const wc_outcome *outcome = run(test_without_looking);
  ck_assert_int_eq(outcome->verdict, WC_PAIR_ERROR);
  assert_contains(outcome->message, "looks at no output");
}
END_TEST

Suite *test_suite(void) {
  TCase *tests;
  Suite *suite = new_suite("shapes", &tests);
  tcase_add_loop_test(tests, a_shape_knows_its_elements, 0, WC_COUNT(shapes));
  tcase_add_test(tests, a_correct_copy_between_strided_arrays_passes);
  tcase_add_test(tests, a_wrong_element_is_named_by_its_subscripts);
  tcase_add_loop_test(tests, a_write_to_padding_is_out_of_bounds, 0, 2);
  tcase_add_test(tests, a_changed_strided_input_is_found);
  tcase_add_test(tests, overlapping_rows_are_the_pairs_error);
  tcase_add_test(tests, a_pair_that_is_linked_in_must_look_at_an_output_too);
  return suite;
}
