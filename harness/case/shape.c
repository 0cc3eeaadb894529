#include "case/shape.h"

#include "base/mix.h"

#include <inttypes.h>
#include <stdio.h>

static uint64_t saturated_product(uint64_t a, uint64_t b) {
  uint64_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

uint64_t wc_shape_count(const wc_shape *shape) {
  uint64_t count = 1;
  for (uint32_t axis = 0; axis < shape->rank; axis++)
    count = saturated_product(count, shape->extents[axis]);
  return count;
}

/* The span of the axes other than `skipped` whose strides are at most `widest`. */
static uint64_t span_of_axes(const wc_shape *shape, uint64_t widest, uint32_t skipped) {
  uint64_t span = 1;
  for (uint32_t axis = 0; axis < shape->rank; axis++) {
    const uint64_t reach = saturated_product(shape->extents[axis] - 1, shape->strides[axis]);
    if (axis != skipped && shape->strides[axis] <= widest &&
        __builtin_add_overflow(span, reach, &span))
      return UINT64_MAX;
  }
  return span;
}

uint64_t wc_shape_span(const wc_shape *shape) {
  return wc_shape_count(shape) ? span_of_axes(shape, UINT64_MAX, shape->rank) : 0;
}

bool wc_shape_is_valid(const wc_shape *shape) {
  if (shape->rank < 1 || shape->rank > WC_MAX_RANK)
    return false;
  for (uint32_t axis = 0; wc_shape_count(shape) && axis < shape->rank; axis++)
    if (shape->extents[axis] > 1 &&
        shape->strides[axis] < span_of_axes(shape, shape->strides[axis], axis))
      return false;
  return true;
}

bool wc_shape_is_contiguous(const wc_shape *shape) {
  uint64_t inner = 1;
  for (uint32_t axis = shape->rank; axis-- > 0; inner *= shape->extents[axis])
    if (shape->extents[axis] > 1 && shape->strides[axis] != inner)
      return wc_shape_count(shape) == 0;
  return true;
}

static void split_index(const wc_shape *shape, uint64_t index, uint64_t subscripts[WC_MAX_RANK]) {
  for (uint32_t axis = shape->rank; axis-- > 1;) {
    const uint64_t extent = wc_max(shape->extents[axis], 1);
    subscripts[axis] = index % extent;
    index /= extent;
  }
  subscripts[0] = index;
}

uint64_t wc_shape_offset(const wc_shape *shape, uint64_t index) {
  uint64_t subscripts[WC_MAX_RANK] = {0}, offset = 0;
  split_index(shape, index, subscripts);
  for (uint32_t axis = 0; axis < shape->rank; axis++)
    offset += subscripts[axis] * shape->strides[axis];
  return offset;
}

wc_subscripts wc_shape_subscripts(const wc_shape *shape, uint64_t index) {
  uint64_t subscripts[WC_MAX_RANK] = {0};
  split_index(shape, index, subscripts);
  wc_subscripts all = {""};
  char *end = all.text;
  for (uint32_t axis = 0; axis < shape->rank; axis++)
    end += sprintf(end, "[%" PRIu64 "]", subscripts[axis]);
  return all;
}
