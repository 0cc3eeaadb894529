/* Which numbers a campaign tries. All are proposed before any is recorded, since only all of them
 * together say how large the arrays are. */
#ifndef WC_MODEL_PROPOSAL_H
#define WC_MODEL_PROPOSAL_H

#include "case/range.h"
#include "model/case.h"

/* The range of a parameter in this case, within the entry's traits. It may be empty. */
void wc_range_in_case(const wc_model_case *c, size_t index, wc_range *range);

/* Gives each number of the arguments a random member of its range. */
void wc_propose_numbers(wc_model_case *c);

#endif
