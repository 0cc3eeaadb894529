/* The check that is left when there is nothing to compare with. */
#ifndef WC_MODEL_POISON_H
#define WC_MODEL_POISON_H

#include "model/case.h"

/* Ends the test if an output depends on what the outputs held before the call. An element that is
 * never written does. */
void wc_check_without_model(const wc_model_case *c);

#endif
