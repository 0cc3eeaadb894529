/* Numbers as text, such that every value, each NaN included, reads back to the same bits. */
#ifndef WC_BASE_SCALAR_H
#define WC_BASE_SCALAR_H

#include <warpcheck/types.h>

typedef struct {
  char text[40];
} wc_number_text;

const char *wc_type_name(wc_type type);
bool wc_type_from_name(const char *name, wc_type *type);

/* The shortest decimal that reads back exactly; "inf", "-nan", or "nan(0x1f)" with a payload. */
wc_number_text wc_scalar_format(wc_type type, wc_scalar value);

/* A value as a number, exactly, and the nearest value to a number that is in the type's range. */
long double wc_scalar_value(wc_type type, wc_scalar value);
wc_scalar wc_scalar_of(wc_type type, long double number);

/* With thousands separators: "73,411". */
wc_number_text wc_count_format(uint64_t count);

typedef enum {
  WC_NUMBER_OK,
  WC_NUMBER_MALFORMED,
  WC_NUMBER_NOT_WHOLE,
  WC_NUMBER_OUT_OF_RANGE /* a float that would become infinite or lose everything, too */
} wc_number_status;

/* Reads all of `text`, in C's notation. An integer may be hexadecimal, or be written "12.0" or
 * "1e6" if that is exactly whole. Nothing is ever wrapped or truncated. */
wc_number_status wc_scalar_parse(wc_type type, const char *text, wc_scalar *value);

/* The end of a sentence that starts with the text: "is out of range". */
const char *wc_number_problem(wc_number_status status);

/* Reads a u64, or a power written "2^28". */
wc_number_status wc_count_parse(const char *text, uint64_t *count);

#endif
