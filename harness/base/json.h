/* Jansson, made safe for text that users wrote. */
#ifndef WC_BASE_JSON_H
#define WC_BASE_JSON_H

#include "base/text.h"

#include <jansson.h>
#include <stdint.h>

/* From here on Jansson ends the program when memory runs out, so no value is silently dropped. */
void wc_json_start(void);

/* Bytes that are not UTF-8 become U+FFFD. */
json_t *wc_json_text(const char *text);
json_t *wc_json_texts(const wc_strings *texts);
json_t *wc_json_count(uint64_t count);
/* Null unless it is finite. */
json_t *wc_json_real(double value);
/* A 64-bit number as a string, since many readers keep only 53 bits. */
json_t *wc_json_digits(uint64_t number);

/* Writes the file atomically, and releases `value`. */
bool wc_json_save(json_t *value, const char *path, wc_error *error);

#endif
