/* Comparing the subject's outputs with the reference's. */
#ifndef WC_MODEL_JUDGE_H
#define WC_MODEL_JUDGE_H

#include "model/case.h"

void wc_judge_outputs(const wc_model_case *c);

#endif
