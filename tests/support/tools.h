/* Tools that some tests need, and that a machine may lack. Ask while the suite is put together.
 * A lack draws a note, and the caller leaves those tests out. With WARPCHECK_TEST_ALL set, as in
 * CI, it fails the suite instead. */
#ifndef WC_TESTS_TOOLS_H
#define WC_TESTS_TOOLS_H

#include <stdbool.h>

bool has_nvcc(void);
bool has_clang(void);
bool has_libfuzzer(void);

#endif
