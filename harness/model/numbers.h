/* Drawing a model's sizes and scalars. */
#ifndef WC_MODEL_NUMBERS_H
#define WC_MODEL_NUMBERS_H

#include "model/case.h"

/* Sets the type of every argument, and the value of each that is a number. */
void wc_draw_numbers(wc_model_case *c);

#endif
