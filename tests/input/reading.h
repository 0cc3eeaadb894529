/* Shared by the suites that read users' files. */
#ifndef WC_TESTS_INPUT_READING_H
#define WC_TESTS_INPUT_READING_H

#include "base/scalar.h"
#include "base/text.h"
#include "tests/support/support.h"
#include "tools/eval/input.h"

#include <stdlib.h>

/* `expected` is the numbers with a blank between them, or "!" and a part of the error. */
static inline void assert_reads(const char *path, wc_type type, wc_input_options options,
                                const char *expected) {
  wc_numbers numbers;
  wc_error error = {""};
  const bool read = wc_input_read(path, type, &options, &numbers, &error);
  wc_text got = {0};
  for (uint64_t i = 0; i < numbers.count; i++)
    wc_text_printf(&got, "%s%s", i ? " " : "",
                   wc_scalar_format(type, wc_element(type, numbers.data, i)).text);
  free(numbers.data);
  const bool right = *expected == '!' ? !read && strstr(error.text, expected + 1)
                                      : read && strcmp(wc_text_str(&got), expected) == 0;
  ck_assert_msg(right, "expected %s, got %.1000s", expected, read ? wc_text_str(&got) : error.text);
  wc_text_free(&got);
}

#endif
