/* Shared by the Check suites. Each test program defines test_suite(); main() is here. */
#ifndef WC_TESTS_SUPPORT_H
#define WC_TESTS_SUPPORT_H

#include "base/error.h"

#include <check.h>
#include <stddef.h>

Suite *test_suite(void);

/* A suite with one test case, `*tests`, to add tests to. */
Suite *new_suite(const char *name, TCase **tests);

/* Paths stay valid until the program ends. The scratch folder is new for each test. */
const char *build_path(const char *name);
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *content);
const char *scratch_bytes(const char *name, const void *content, size_t length);

#define assert_contains(text, part)                                                                \
  ck_assert_msg(strstr((text), (part)), "\"%s\" is not in: %.3000s", (part), (text))

#endif
