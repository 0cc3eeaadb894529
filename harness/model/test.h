/* The generic pair's test. It draws a case (numbers.c, sizes.c), calls the subject (arrays.c), runs
 * the model (reference.c) and compares (judge.c, tolerance.c; poison.c where there is no model). */
#ifndef WC_MODEL_TEST_H
#define WC_MODEL_TEST_H

#include "model/case.h"

void wc_model_test(wc_test *t);

#endif
