/* The one decoder: every value of a case passes through it, set or drawn, and is recorded. */
#ifndef WC_TRIAL_DRAW_DRAW_H
#define WC_TRIAL_DRAW_DRAW_H

#include "trial/test.h"

uint64_t wc_case_seed(const wc_setup *setup, uint64_t index, uint64_t attempt);

/* Gives the test its drawing state. */
void wc_draw_open(wc_test *t);
void wc_draw_open_chunk(wc_test *chunk, const wc_test *whole);

/* These are not recorded. They propose the `drawn` values below. */
uint64_t wc_random(wc_test *t);
uint64_t wc_random_between(wc_test *t, uint64_t least, uint64_t most);
bool wc_one_in(wc_test *t, uint64_t count);
uint32_t wc_random_label(wc_test *t, const char *labels);

typedef struct {
  char text[WC_NAME_SIZE];
} wc_draw_name;
/* "OWNER.FIELD" */
wc_draw_name wc_field(wc_test *t, const char *owner, const char *field);
/* "STEP:NAME" within a step of a history, else "NAME". */
wc_draw_name wc_in_step(wc_test *t, const char *name);

/* Each records and returns a value. That is the override of this name if there is one, else a
 * fuzzer's choice, else `drawn` in a random case, else the simplest value. A draw of the context is
 * made for the first call, and later calls get the same value. */
uint64_t wc_resolve_number(wc_test *t, const char *name, wc_draw_kind kind, wc_role role,
                           uint64_t least, uint64_t most, uint64_t drawn);
uint32_t wc_resolve_label(wc_test *t, const char *name, wc_role role, const char *labels,
                          uint32_t drawn);
bool wc_resolve_flag(wc_test *t, const char *name, wc_role role, bool drawn);
wc_scalar wc_resolve_scalar(wc_test *t, const char *name, wc_type type, wc_scalar drawn);

/* The byte that fills `owner` before the call. */
uint8_t wc_draw_poison(wc_test *t, const char *owner);

#endif
