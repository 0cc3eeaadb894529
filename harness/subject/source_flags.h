/* What nvcc's flags mean to the source front end, which compiles with the host's compiler. */
#ifndef WC_SUBJECT_SOURCE_FLAGS_H
#define WC_SUBJECT_SOURCE_FLAGS_H

#include "subject/build_job.h"

/* Adds the job's flags for the preprocessor. False, with the flag's name, if the job has one that
 * would change the code in a way that this front end cannot follow. */
bool wc_add_source_flags(const wc_build_job *job, wc_strings *preprocess);

#endif
