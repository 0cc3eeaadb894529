/* Which combinations of a pair's options a subject has declined. */
#ifndef WC_CASE_OPTIONS_H
#define WC_CASE_OPTIONS_H

#include "case/case.h"

enum { WC_MAX_OPTIONS = 4, WC_MAX_COMBINATIONS = 1024 };

/* Zeroed, nothing is declined. A combination's number has a digit for each option's label, and the
 * first option's is the lowest. */
typedef struct {
  uint32_t count;
  char names[WC_MAX_OPTIONS][WC_NAME_SIZE];
  uint32_t labels[WC_MAX_OPTIONS]; /* how many each has */
  uint32_t combinations;
  bool declined[WC_MAX_COMBINATIONS];
} wc_options;

uint32_t wc_option_label(const wc_options *options, uint32_t combination, uint32_t option);

/* False only if `name` is an option, and the subject has declined every combination of that label
 * with the options that `record` has drawn so far. */
bool wc_options_allow(const wc_options *options, const wc_record *record, const char *name,
                      uint32_t label);

#endif
