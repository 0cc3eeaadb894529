/* The values that a parameter may take, given the numbers before it. */
#ifndef WC_MODEL_VALUES_H
#define WC_MODEL_VALUES_H

#include "case/range.h"
#include "model/model.h"

/* Floats lie within this of zero unless a directive says otherwise. */
#define WC_USUAL_FLOAT_LIMIT 100

/* Whether the parameter takes every value of its type. */
bool wc_takes_any_value(const wc_parameter *parameter);

/* The numbers before the parameter `index`, for an expression. It fills `room`. */
wc_variables wc_earlier_numbers(const wc_model *model, size_t index, const wc_argument *arguments,
                                wc_variable room[WC_MAX_PARAMETERS]);

/* The parameter's range, which may be empty, with ends that are values of `type`. `arguments` may
 * be NULL if its values name no other parameter. */
bool wc_parameter_range(const wc_model *model, size_t index, wc_type type,
                        const wc_argument *arguments, wc_range *range, wc_error *error);

/* The limits of an array, from a range that is not empty. */
bool wc_limits_of(const wc_range *range, wc_type type, wc_limits *limits, wc_error *error);

/* Checks the text, and makes it the parameter's `values`. */
bool wc_model_set_values(wc_model *model, size_t index, const char *text, wc_error *error);

/* Checks the parameter's values for one of its types. A range that depends on other numbers is
 * tried with several values of them, and must not be empty for all. */
bool wc_check_values(const wc_model *model, size_t index, wc_type type, wc_error *error);

#endif
