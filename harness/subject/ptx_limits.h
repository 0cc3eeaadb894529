/* A quick look at whether ptxas has anything to say about well-formed PTX. */
#ifndef WC_SUBJECT_PTX_LIMITS_H
#define WC_SUBJECT_PTX_LIMITS_H

#include <stdbool.h>

/* For text in nvcc's layout. It errs towards true: if a kernel may have too much static shared
 * memory, the module too much constant memory, or a function no definition. */
bool wc_ptxas_may_refuse(const char *ptx);

#endif
