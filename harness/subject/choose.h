/* Choosing a subject's front end. */
#ifndef WC_SUBJECT_CHOOSE_H
#define WC_SUBJECT_CHOOSE_H

#include "subject/build.h"

typedef struct {
  wc_frontend frontend; /* AUTO on a GPU */
  char reason[256];     /* why it was taken, or which compiler it has; "" if that goes unsaid */
} wc_frontend_choice;

/* Builds the source as wc_build does, with the front end that the options name. If they leave that
 * open it takes ptx, unless there is no nvcc, the file tests __WARPCHECK_EMU__, or the caller
 * gives a reason to prefer the source front end and that can compile it. */
wc_build_status wc_choose_and_build(const char *source, const wc_build_options *options,
                                    const char *prefers_source, wc_frontend_choice *choice,
                                    char **library, wc_error *error);

#endif
