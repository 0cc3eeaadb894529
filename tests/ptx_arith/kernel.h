/* A form as a PTX kernel `name(inputs, outputs)`, which runs one trial in each block of one warp.
 */
#ifndef TESTS_PTX_ARITH_KERNEL_H
#define TESTS_PTX_ARITH_KERNEL_H

#include "base/text.h"
#include "tests/ptx_arith/forms.h"

/* Form i of the `count` becomes the kernel "form<i>". */
void write_module(const form *forms, size_t count, wc_text *ptx);

#endif
