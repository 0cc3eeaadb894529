/* Printing a result for `eval`, once it is known to be right. */
#include "base/files.h"
#include "base/scalar.h"
#include "trial/draw/array.h"
#include "trial/judge/state.h"

#include <errno.h>
#include <string.h>

void wc_show(wc_test *t, uint64_t count, const wc_array *array, const wc_array *beside) {
  if (t->setup->mode.purpose == WC_PURPOSE_SHOW && !wc_failed(t))
    wc_show_values(t, count, array->type, wc_after(t, array, 0, count),
                   beside ? beside->type : WC_U8, beside ? wc_after(t, beside, 0, count) : NULL);
}

void wc_show_values(wc_test *t, uint64_t count, wc_type type, const void *values,
                    wc_type beside_type, const void *beside) {
  if (t->setup->mode.purpose != WC_PURPOSE_SHOW || wc_failed(t))
    return;
  t->judge->shown = true;
  wc_shared_state_enter(t->setup->shared_state, WC_PHASE_PRINTING);
  char block[16384], *end = block;
  for (uint64_t i = 0; i < count; i++) {
    end = stpcpy(end, wc_scalar_format(type, wc_element(type, values, i)).text);
    if (beside)
      end = stpcpy(stpcpy(end, " "),
                   wc_scalar_format(beside_type, wc_element(beside_type, beside, i)).text);
    *end++ = '\n';
    if (i + 1 < count && end + 4 * sizeof(wc_number_text) < block + sizeof block)
      continue;
    if (!wc_write_all(t->setup->output, block, (size_t)(end - block))) {
      if (errno == EPIPE) /* the reader has seen enough */
        break;
      wc_end(t, WC_UNABLE, "cannot write the result: %s", strerror(errno));
    }
    end = block;
  }
  wc_shared_state_enter(t->setup->shared_state, WC_PHASE_PAIR);
}
