#include "model/shapes.h"

#include "base/mix.h"
#include "model/values.h"
#include "trial/draw/draw.h"

#include <math.h>
#include <string.h>

bool wc_evaluate_extents(const wc_model *model, size_t index, const wc_argument *arguments,
                         int64_t extents[WC_MAX_RANK], wc_error *error) {
  const wc_parameter *p = &model->parameters[index];
  wc_variable room[WC_MAX_PARAMETERS];
  const wc_variables numbers = wc_earlier_numbers(model, index, arguments, room);
  for (uint32_t axis = 0; axis < p->rank; axis++) {
    long double extent = 0;
    if (!wc_evaluate(p->extents[axis], strchr(p->extents[axis], '\0'), numbers, &extent, error))
      return wc_refuse(error, "%s: an extent of %s: %s", model->place, p->name, error->text);
    extents[axis] = (int64_t)fminl(fmaxl(extent, -1), INT64_MAX);
  }
  return true;
}

bool wc_find_shape(wc_model_case *c, size_t index) {
  const wc_model *model = c->model;
  int64_t extents[WC_MAX_RANK] = {0};
  wc_error error;
  if (!(model->callbacks.extents ? model->callbacks.extents : wc_evaluate_extents)(
          model, index, c->arguments, extents, &error))
    wc_end(c->t, WC_PAIR_ERROR, "%.500s", error.text);
  wc_shape *shape = &c->arguments[index].shape;
  shape->rank = model->parameters[index].rank;
  uint64_t stride = 1;
  for (uint32_t axis = shape->rank; axis-- > 0;) {
    if (extents[axis] < 0)
      return false;
    shape->extents[axis] = (uint64_t)extents[axis];
    shape->strides[axis] = stride;
    if (__builtin_mul_overflow(stride, wc_max(shape->extents[axis], 1), &stride))
      stride = UINT64_MAX;
  }
  return true;
}

/* The layouts are those of x[..., :n], of a transpose of the last two axes, and of x[..., ::2]. */
void wc_draw_layout(wc_model_case *c, size_t index) {
  static const char layouts[] = "dense:3 padded:1 transposed:1 stepped:1";
  enum { DENSE, PADDED, TRANSPOSED, STEPPED, PADDING = 3, LARGEST = 1 << 22 };
  wc_shape *shape = &c->arguments[index].shape;
  const uint32_t layout =
      wc_resolve_label(c->t, wc_field(c->t, c->model->parameters[index].name, "layout").text,
                       WC_ROLE_LAYOUT, layouts, wc_random_label(c->t, layouts));
  const uint64_t count = wc_shape_count(shape);
  if (layout == DENSE || count == 0 || count > LARGEST)
    return;
  const uint32_t last = shape->rank - 1;
  if (layout == TRANSPOSED && last > 0) {
    shape->strides[last] = shape->extents[last - 1];
    shape->strides[last - 1] = 1;
    return;
  }
  shape->strides[last] = layout == PADDED && last > 0 ? 1 : 2;
  uint64_t stride = shape->strides[last] * shape->extents[last] + (layout == PADDED ? PADDING : 0);
  for (uint32_t axis = last; axis-- > 0; stride *= shape->extents[axis])
    shape->strides[axis] = stride;
}

uint64_t wc_largest_array(wc_model_case *c) {
  uint32_t arrays = 0;
  uint64_t largest = 0;
  for (size_t i = 0; i < c->model->count; i++) {
    const wc_parameter *p = &c->model->parameters[i];
    if (p->extent_uses && !(p->extent_uses & arrays) && wc_find_shape(c, i))
      largest = wc_max(largest, wc_shape_count(&c->arguments[i].shape));
    arrays |= (uint32_t)wc_is_array(p) << i;
  }
  return largest;
}
