/* The heap behind the allocation shim, on host memory and with streams that the tests advance. */
#include "device/gpu/heap.h"
#include "tests/support/support.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static struct {
  bool stream_is_done;
  int waits, findings;
  size_t regions, most_regions;
} device;

static wc_cuda_error map(wc_region *region, size_t bytes) {
  if (device.regions == device.most_regions)
    return WC_CUDA_OUT_OF_MEMORY;
  device.regions++;
  region->bytes = (bytes + 255) / 256 * 256;
  region->base = aligned_alloc(256, region->bytes);
  return WC_CUDA_SUCCESS;
}

static wc_cuda_error unmap(const wc_region *region) {
  device.regions--;
  free(region->base);
  return WC_CUDA_SUCCESS;
}

static void expose(const wc_region *region, void *pointer, size_t bytes, const char *name) {
  (void)region, (void)pointer, (void)bytes, (void)name;
}

static wc_cuda_error copy(const wc_move *move) {
  if (move->from)
    memcpy(move->to, move->from, move->bytes);
  else
    memset(move->to, move->fill, move->bytes);
  return WC_CUDA_SUCCESS;
}

static wc_cuda_error record(wc_stream stream, void **mark) {
  (void)stream;
  *mark = &device.stream_is_done;
  return WC_CUDA_SUCCESS;
}

static bool is_reached(void *mark) { return *(bool *)mark; }
static void wait_and_destroy(void *mark) { device.waits += !is_reached(mark); }
static wc_cuda_error synchronize(void) { return device.waits++, WC_CUDA_SUCCESS; }

static void report(const wc_finding *finding) {
  assert_contains(finding->message, "past the end");
  device.findings++;
}

enum { BYTES = 100 };
static const wc_gpu_heap *heap;

static void set_up(void) {
  static const wc_backend backend = {.map = map, .unmap = unmap, .expose = expose, .copy = copy};
  static const wc_stream_marks marks = {record, is_reached, wait_and_destroy};
  device.most_regions = SIZE_MAX;
  heap = wc_heap_open(&backend, &marks, report);
}

static uint8_t *allocate(bool from_pool) {
  void *block = NULL;
  ck_assert_int_eq((from_pool ? heap->allocate_from_pool : heap->allocate)(&block, BYTES), 0);
  return block;
}

static uint8_t *allocate_and_free_in_order(void) {
  wc_cuda_error error = WC_CUDA_INVALID_VALUE;
  uint8_t *block = allocate(true);
  ck_assert(heap->free_in_order(block, NULL, &error) && !error);
  return block;
}

START_TEST(a_free_in_stream_order_neither_waits_nor_reuses_memory_too_soon) {
  const uint8_t *first = allocate_and_free_in_order();
  ck_assert_int_eq(wc_heap_balance(), 0);
  wc_heap_reclaim();
  ck_assert_ptr_ne(allocate(true), first);
  device.stream_is_done = true;
  ck_assert_ptr_eq(allocate(true), first);
  ck_assert_int_eq(device.waits, 0);
}
END_TEST

START_TEST(a_plain_free_waits_unless_the_memory_is_from_the_pool) {
  wc_cuda_error error = WC_CUDA_INVALID_VALUE;
  int foreign = 0;
  ck_assert(!heap->free_now(&foreign, synchronize, &error));
  ck_assert(heap->free_now(allocate(true), synchronize, &error) && !error);
  ck_assert_int_eq(device.waits, 0);
  ck_assert(heap->free_now(allocate(false), synchronize, &error) && !error);
  ck_assert_int_eq(device.waits, 1);
  ck_assert_int_eq(wc_heap_balance(), 0);
}
END_TEST

START_TEST(an_overrun_is_found_once_the_stream_has_reached_the_free) {
  uint8_t *block = allocate_and_free_in_order();
  block[BYTES - 1 + _i] ^= 1;
  device.stream_is_done = true;
  wc_heap_reclaim();
  ck_assert_int_eq(device.findings, _i);
}
END_TEST

START_TEST(a_full_device_waits_for_memory_that_was_freed) {
  device.most_regions = 1;
  const uint8_t *first = allocate_and_free_in_order();
  ck_assert_ptr_eq(allocate(true), first);
  ck_assert_int_eq(device.waits, 1);
  void *block = NULL;
  ck_assert_int_eq(heap->allocate(&block, BYTES), WC_CUDA_OUT_OF_MEMORY);
}
END_TEST

static void *overrun(void *barrier) {
  allocate_and_free_in_order()[BYTES] ^= 1;
  pthread_barrier_wait(barrier);
  pthread_barrier_wait(barrier);
  return NULL;
}

START_TEST(another_threads_overrun_is_left_to_it_until_it_ends) {
  pthread_t thread;
  pthread_barrier_t barrier;
  device.stream_is_done = true;
  ck_assert(!pthread_barrier_init(&barrier, NULL, 2));
  ck_assert(!pthread_create(&thread, NULL, overrun, &barrier));
  pthread_barrier_wait(&barrier);
  wc_heap_reclaim();
  ck_assert_int_eq(device.findings, 0);
  pthread_barrier_wait(&barrier);
  ck_assert(!pthread_join(thread, NULL));
  wc_heap_reclaim();
  ck_assert_int_eq(device.findings, 1);
}
END_TEST

Suite *test_suite(void) {
  TCase *tests = NULL;
  Suite *suite = new_suite("the GPU's heap", &tests);
  tcase_add_checked_fixture(tests, set_up, NULL);
  tcase_add_test(tests, a_free_in_stream_order_neither_waits_nor_reuses_memory_too_soon);
  tcase_add_test(tests, a_plain_free_waits_unless_the_memory_is_from_the_pool);
  tcase_add_loop_test(tests, an_overrun_is_found_once_the_stream_has_reached_the_free, 0, 2);
  tcase_add_test(tests, a_full_device_waits_for_memory_that_was_freed);
  tcase_add_test(tests, another_threads_overrun_is_left_to_it_until_it_ends);
  return suite;
}
