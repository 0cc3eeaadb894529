#include "model/poison.h"

#include "base/scalar.h"
#include "model/arrays.h"
#include "model/reference.h"

/* A result may also vary with the order of atomic operations. So an element counts only if it
 * follows the poison through this many changes of it. */
enum { CONFIRMING_RUNS = 16 };

/* Makes the call again. A poison of 0 to 255 replaces the case's own. */
static void repeat(const wc_model_case *c, int poison, wc_reference_run *run) {
  wc_prepare_reference(c, false, run);
  wc_call_again(c, WC_CALL, run->arguments, poison);
}

static bool follows_poison(const wc_model_case *c, size_t index, uint64_t i, int poison,
                           const wc_scalar results[2]) {
  for (uint32_t round = 0; round < CONFIRMING_RUNS; round++) {
    wc_reference_run run;
    repeat(c, round % 2 ? poison : -1, &run);
    const wc_argument *output = &run.arguments[index];
    if (wc_element(output->type, output->data, i).bits != results[round % 2].bits)
      return false;
  }
  return true;
}

void wc_check_without_model(const wc_model_case *c) {
  int poison = -1;
  for (size_t index = c->model->count; index-- > 0;)
    if (c->arrays[index] && wc_is_poisoned(c->arrays[index]))
      poison = c->arrays[index]->poison == 0xff ? 0x55 : 0xff;
  if (poison < 0)
    return;
  wc_reference_run run;
  repeat(c, poison, &run);
  for (size_t index = 0; index < c->model->count; index++)
    for (uint64_t i = 0; c->after[index] && i < c->arrays[index]->n; i++) {
      const wc_array *array = c->arrays[index];
      const wc_scalar results[2] = {wc_element(array->type, c->after[index], i),
                                    wc_element(array->type, run.arguments[index].data, i)};
      if (results[0].bits == results[1].bits)
        continue;
      if (!follows_poison(c, index, i, poison, results))
        return;
      const bool unwritten = results[0].bits == wc_element(array->type, c->before[index], i).bits;
      wc_fault(c->t, WC_FAULT_DIRTY_MEMORY,
               "%s%s %s: it is %s, or %s if the outputs start with other bytes; if that is meant, "
               "declare %s.start=input, %s.start=0 or %s.scratch=yes",
               array->name, wc_shape_subscripts(&array->shape, i).text,
               unwritten ? "is not written" : "depends on memory that was not written",
               wc_scalar_format(array->type, results[0]).text,
               wc_scalar_format(array->type, results[1]).text, array->name, array->name,
               array->name);
    }
}
