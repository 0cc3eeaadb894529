/* Checks the options, opens the file and picks its reader. */
#include "base/scalar.h"
#include "tools/eval/reader.h"
#include "tools/eval/rows.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum { FORMAT_TEXT, FORMAT_NPY, FORMAT_RAW, FORMAT_UNKNOWN } file_format;

/* `*index` is the place of `value` among `choices`, or their count if there is no value. */
static bool choose(const char *option, const char *value, const char *const choices[],
                   size_t *index, wc_error *error) {
  for (*index = 0; choices[*index]; ++*index)
    if (value && strcasecmp(value, choices[*index]) == 0)
      return true;
  if (!value)
    return true;
  wc_error_set(error, "%s=%s is unknown; use %s", option, value, choices[0]);
  for (size_t i = 1; choices[i]; i++)
    wc_error_set(error, "%s%s%s", error->text, choices[i + 1] ? ", " : " or ", choices[i]);
  return false;
}

static bool take_options(const wc_input_options *options, wc_input_file *input,
                         file_format *format) {
  static const char *const formats[] = {"text", "npy", "raw", NULL};
  static const char *const decimals[] = {"point", "comma", NULL};
  static const char *const headers[] = {"yes", "no", NULL};
  size_t kind, decimal, header, delimiter;
  if (!choose("format", options->format, formats, &kind, input->error) ||
      !choose("decimal", options->decimal, decimals, &decimal, input->error) ||
      !choose("header", options->header, headers, &header, input->error) ||
      !choose("delimiter", options->delimiter, wc_delimiter_names, &delimiter, input->error))
    return false;
  *format = (file_format)kind;
  input->decimal = (wc_decimal)decimal;
  input->header = (wc_header)header;
  input->delimiter = WC_DELIMITERS[delimiter];

  const char *column = input->column_name = options->column;
  if (!column || column[strspn(column, "0123456789")])
    return true;
  input->column_number = strtoull(column, NULL, 10);
  return input->column_number > 0 ||
         wc_refuse(input->error, "column=%s is no column: give a name, or a number from 1", column);
}

static file_format format_of(const char *path, const wc_input_file *input) {
  const char *dot = strrchr(path, '.'), *extension = dot ? dot : "";
  if (strcasecmp(extension, ".npy") == 0 ||
      memcmp(input->start, WC_NPY_MAGIC, strlen(WC_NPY_MAGIC)) == 0)
    return FORMAT_NPY;
  const bool raw = strcasecmp(extension, ".bin") == 0 || strcasecmp(extension, ".raw") == 0;
  return raw ? FORMAT_RAW : FORMAT_TEXT;
}

static bool read_raw(wc_input_file *input, wc_kept *kept) {
  enum { BLOCK = 65536 };
  const size_t size = wc_type_size(input->type);
  if (input->column_name && input->column_number != 1)
    return wc_input_refuse(input, 0, "raw binary has no columns; leave out column=");
  size_t got = 0;
  do {
    if (!wc_kept_reserve(input, kept, BLOCK))
      return false;
    got = wc_input_bytes(input, (char *)kept->numbers.data + kept->numbers.count * size,
                         BLOCK * size);
    kept->numbers.count += got / size;
  } while (got == BLOCK * size);
  if (got % size)
    return wc_input_refuse(input, 0,
                           "its %" PRIu64 " bytes are no whole number of %s values of %zu bytes; "
                           "check the type, or give format=text",
                           kept->numbers.count * size + got % size, wc_type_name(input->type),
                           size);
  return kept->numbers.count || wc_input_refuse(input, 0, "there are no numbers in it");
}

static bool read_as(file_format format, wc_input_file *input, wc_kept *kept) {
  if (format == FORMAT_TEXT)
    return wc_read_table(input, kept);
  if (input->delimiter || input->decimal != WC_DECIMAL_UNKNOWN || input->header == WC_HEADER_YES)
    return wc_input_refuse(input, 0, "delimiter=, decimal= and header= are only for format=text");
  return format == FORMAT_NPY ? wc_read_npy(input, kept) : read_raw(input, kept);
}

bool wc_input_read(const char *path, wc_type type, const wc_input_options *options,
                   wc_numbers *numbers, wc_error *error) {
  const bool piped = strcmp(path, "-") == 0;
  wc_input_file input = {.name = piped ? "standard input" : path, .type = type, .error = error};
  file_format format = FORMAT_UNKNOWN;
  *numbers = (wc_numbers){0};
  if (!take_options(options, &input, &format))
    return false;
  if (!(input.file = piped ? stdin : fopen(path, "rbe")))
    return wc_refuse(error, "cannot read %s: %s", path, strerror(errno));
  char start[sizeof input.start] = {0};
  input.start_length = wc_input_bytes(&input, start, sizeof start);
  memcpy(input.start, start, sizeof start);

  wc_kept kept = {0};
  bool read = wc_check_no_container(&input, format == FORMAT_RAW) &&
              read_as(format == FORMAT_UNKNOWN ? format_of(path, &input) : format, &input, &kept) &&
              wc_kept_reserve(&input, &kept, !kept.numbers.count);
  if (input.read_errno) /* outranks whatever the reader made of the early end */
    read = wc_refuse(error, "cannot read %s: %s", input.name, strerror(input.read_errno));
  if (!piped)
    fclose(input.file);
  if (read)
    *numbers = kept.numbers;
  else
    free(kept.numbers.data);
  return read;
}
