/* Reading a compiler's messages. Only the first error counts: later ones often follow from it. */
#ifndef WC_SUBJECT_DIAGNOSIS_H
#define WC_SUBJECT_DIAGNOSIS_H

#include "subject/build_job.h"

/* A copy of the first match's numbered group, or NULL. ^ and $ match at every line. */
char *wc_regex_group(const char *text, const char *pattern, size_t group);
/* A copy of the line that holds the first error. */
char *wc_first_error(const char *output);

/* Sets the job's error to say that the source does not compile. */
wc_build_status wc_blame_source(const wc_build_job *job, const char *line, const char *output);

/* Sets the job's error from nvcc's output. NOT_RUN if the machine is at fault, and not the source.
 */
wc_build_status wc_diagnose_nvcc(wc_build_job *job);

#endif
