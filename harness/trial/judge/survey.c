#include "trial/judge/survey.h"

#include "base/mix.h"
#include "case/probe.h"
#include "trial/frame/frame.h"

#include <string.h>

enum { MOST_SURVEYED = 1 << 22 };

static void survey(wc_test *t, const wc_array *array, uint64_t from) {
  const size_t size = wc_type_size(array->type);
  const uint64_t count = wc_min(array->n - from, MOST_SURVEYED);
  const uint64_t poison = UINT64_C(0x0101010101010101) * array->poison;
  const uint8_t *bytes = wc_after(t, array, from, count);
  wc_survey found = {.surveyed = count, .whole = count == array->n, .shape = array->shape};
  for (uint64_t i = 0; i < count; i++)
    if (memcmp(bytes + i * size, &poison, size) == 0 && found.count++ == 0)
      found.first = from + i;
  t->outcome->survey = found;
}

void wc_survey_output(wc_test *t) {
  const char *name = wc_case_setting(t->setup->overrides, WC_PROBE_SURVEY);
  const wc_frame *frame = wc_latest_frame(t);
  if (!name || !frame || t->outcome->fatal || !wc_verdicts[t->outcome->verdict].is_judgement)
    return;
  const uint64_t from = wc_probe_number(t->setup->overrides, WC_PROBE_SURVEY_FROM);
  for (size_t i = 0; i < frame->count; i++) {
    const wc_array *array = frame->arrays[i];
    if (!array->input && array != &frame->scratch && from < array->n && !strcmp(array->name, name))
      survey(t, array, from);
  }
}
