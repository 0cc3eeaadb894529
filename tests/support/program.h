/* Runs the built program as a user would. */
#ifndef WC_TESTS_PROGRAM_H
#define WC_TESTS_PROGRAM_H

#include <jansson.h>

/* The texts stay valid until the next run. */
typedef struct {
  int code;
  const char *out, *err;
} ran;

ran run_warpcheck(const char *const *arguments);
#define warpcheck(...) run_warpcheck((const char *const[]){__VA_ARGS__, NULL})

#define assert_exit(result, expected)                                                              \
  ck_assert_msg((result).code == (expected), "exit %d, not %d:\n%.1500s%.1500s", (result).code,    \
                (expected), (result).out, (result).err)

/* FOLDER/report.json; valid until the next one is read. */
json_t *read_report(const char *folder);
json_t *result_of(json_t *report, const char *entry);
/* "failure.kind" */
const char *text_at(json_t *object, const char *path);
json_int_t number_at(json_t *object, const char *path);
/* The path of an entry's case file, valid until the next call. */
const char *case_file_of(const char *folder, const char *entry);

#endif
