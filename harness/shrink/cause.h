/* What a shrunk case still needs, and what that says about the fault. */
#ifndef WC_SHRINK_CAUSE_H
#define WC_SHRINK_CAUSE_H

#include "base/text.h"
#include "shrink/failure.h"

/* Sets the failure's kind to its cause, where the case shows one. */
void wc_name_cause(wc_failure *failure);

typedef struct {
  bool (*is)(wc_type type, uint64_t bits);
  const char *need, *remedy;
} wc_special_float;

enum { WC_SPECIAL_FLOATS = 3 };
extern const wc_special_float wc_special_floats[WC_SPECIAL_FLOATS];

bool wc_needs_role(const wc_failure *failure, wc_role role);
bool wc_needs_special(const wc_failure *failure, const wc_special_float *special);
/* Whether a trait without a value to find, unlike align=N, rules out that role's draws. */
bool wc_role_has_remedy(wc_role role);

/* Whether the draw is the poison of an output. If so, it sets `array` to the output's name. */
bool wc_poisoned_output(const wc_draw *draw, char array[WC_NAME_SIZE]);

/* Appends a phrase for each need, with a trait if the case has been seen to pass under it. */
void wc_list_needs(const wc_failure *failure, wc_strings *needs);

#endif
