#include "model/test.h"

#include "model/arrays.h"
#include "model/judge.h"
#include "model/numbers.h"
#include "model/poison.h"

/* Prints the outputs one after another, or two of the same length side by side. */
static void show(const wc_model_case *c) {
  size_t outputs[WC_MAX_PARAMETERS], count = 0;
  for (size_t i = 0; i < c->model->count; i++)
    if (wc_is_compared(&c->model->parameters[i]))
      outputs[count++] = i;
  if (count == 2 && c->arrays[outputs[0]]->n == c->arrays[outputs[1]]->n) {
    wc_show_values(c->t, c->arrays[outputs[0]]->n, c->arrays[outputs[0]]->type,
                   c->after[outputs[0]], c->arrays[outputs[1]]->type, c->after[outputs[1]]);
    return;
  }
  for (size_t k = 0; k < count; k++)
    wc_show_values(c->t, c->arrays[outputs[k]]->n, c->arrays[outputs[k]]->type,
                   c->after[outputs[k]], WC_U8, NULL);
}

void wc_model_test(wc_test *t) {
  wc_model_case *c = wc_alloc(t, 1, sizeof *c);
  c->t = t;
  c->model = (const wc_model *)t->setup->entry->pair;
  wc_draw_numbers(c);
  wc_call_subject(c);
  if (c->model->callbacks.compute || c->model->against)
    wc_judge_outputs(c);
  else
    wc_check_without_model(c);
  show(c);
}
