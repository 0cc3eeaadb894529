/* Memory for a model's arrays, in which an overrun faults. Each thread has a place for each
 * parameter, which lasts until the next array is put there. */
#ifndef WC_MODEL_HOST_ARRAYS_H
#define WC_MODEL_HOST_ARRAYS_H

#include "model/model.h"

/* The array ends at inaccessible memory, or starts at some if `at_start`. NULL if there is no
 * memory. */
void *wc_host_array(size_t parameter, size_t bytes, bool at_start);

/* The parameter in whose inaccessible memory `address` lies, or WC_MAX_PARAMETERS. */
size_t wc_host_array_near(const void *address);

#endif
