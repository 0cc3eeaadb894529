#include "base/scalar.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const type_names[WC_TYPE_COUNT] = {"u8",  "i32", "u32", "i64", "u64", "f32",
                                                      "f64", "i8",  "i16", "u16", "f16", "bf16"};

const char *wc_type_name(wc_type type) { return type_names[type]; }

bool wc_type_from_name(const char *name, wc_type *type) {
  for (size_t i = 0; i < WC_TYPE_COUNT; i++)
    if (strcmp(name, type_names[i]) == 0) {
      *type = (wc_type)i;
      return true;
    }
  return false;
}

static uint64_t sign_bit(wc_type type) { return UINT64_C(1) << (8 * wc_type_size(type) - 1); }
static uint64_t fraction_mask(wc_type type) { return (UINT64_C(1) << wc_fraction_width(type)) - 1; }

static void format_float(wc_type type, wc_scalar value, wc_number_text *out) {
  const double number = wc_to_real(type, value);
  if (isnan(number)) {
    const uint64_t payload = value.bits & fraction_mask(type);
    const char *sign = value.bits & sign_bit(type) ? "-" : "";
    if (payload == fraction_mask(type) / 2 + 1)
      snprintf(out->text, sizeof out->text, "%snan", sign);
    else
      snprintf(out->text, sizeof out->text, "%snan(0x%" PRIx64 ")", sign, payload);
    return;
  }
  /* %g drops trailing zeros, so starting at the digits that always survive loses no short form. */
  const bool subnormal = (value.bits & ~sign_bit(type)) <= fraction_mask(type);
  const int surviving = type == WC_F64 ? 15 : (type == WC_F32 ? 6 : 3);
  for (int digits = subnormal ? 1 : surviving; digits <= 17; digits++) {
    wc_scalar back;
    snprintf(out->text, sizeof out->text, "%.*g", digits, number);
    if (wc_scalar_parse(type, out->text, &back) == WC_NUMBER_OK && back.bits == value.bits)
      return;
  }
}

wc_number_text wc_scalar_format(wc_type type, wc_scalar value) {
  wc_number_text out;
  if (wc_type_is_float(type))
    format_float(type, value, &out);
  else if (wc_type_is_signed(type))
    snprintf(out.text, sizeof out.text, "%" PRId64,
             (int64_t)((value.bits ^ sign_bit(type)) - sign_bit(type)));
  else
    snprintf(out.text, sizeof out.text, "%" PRIu64, value.bits);
  return out;
}

wc_number_text wc_count_format(uint64_t count) {
  char digits[24];
  const int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
  wc_number_text out = {{0}};
  for (int i = 0, at = 0; i < length; i++) {
    if (i > 0 && (length - i) % 3 == 0)
      out.text[at++] = ',';
    out.text[at++] = digits[i];
  }
  return out;
}

static wc_number_status parse_float(wc_type type, const char *text, wc_scalar *value) {
  char *end = NULL;
  errno = 0;
  const double read = type == WC_F32 ? strtof(text, &end) : strtod(text, &end);
  *value = wc_from_real(type, read);
  if (end == text || *end || isspace((unsigned char)*text))
    return WC_NUMBER_MALFORMED;
  const double number = wc_to_real(type, *value);
  if ((errno == ERANGE || number != read) && (isinf(number) || number == 0))
    return WC_NUMBER_OUT_OF_RANGE;
  const char *payload_text = isnan(number) ? strchr(text, '(') : NULL;
  if (payload_text) { /* strtod would quiet a signalling NaN */
    const uint64_t payload = strtoull(payload_text + 1, NULL, 0) & fraction_mask(type);
    if (payload)
      value->bits = (value->bits & ~fraction_mask(type)) | payload;
  }
  return WC_NUMBER_OK;
}

/* Reads digits[.digits][e[sign]digits] exactly, with no detour through a float. */
static wc_number_status parse_decimal(const char *text, uint64_t *magnitude) {
  enum { EXPONENT_LIMIT = 1000000000 };
  static const char digits[] = "0123456789";
  const size_t whole = strspn(text, digits);
  const size_t fraction = text[whole] == '.' ? strspn(text + whole + 1, digits) : 0;
  const char *rest = text + whole + (text[whole] == '.') + fraction;
  long exponent = 0;
  if (*rest == 'e' || *rest == 'E') {
    char *end = NULL;
    if (!isdigit((unsigned char)rest[1 + (rest[1] == '-' || rest[1] == '+')]))
      return WC_NUMBER_MALFORMED;
    exponent = strtol(rest + 1, &end, 10);
    exponent = exponent > EXPONENT_LIMIT ? EXPONENT_LIMIT : exponent;
    rest = end;
  }
  if (whole + fraction == 0 || *rest)
    return WC_NUMBER_MALFORMED;

  const long point = (long)whole + exponent, count = (long)(whole + fraction);
  *magnitude = 0;
  for (long i = 0; i < count || (i < point && *magnitude); i++) {
    const uint64_t digit = i < count ? (uint64_t)(text[i + (i >= (long)whole)] - '0') : 0;
    if (i >= point && digit)
      return WC_NUMBER_NOT_WHOLE;
    if (i < point && (__builtin_mul_overflow(*magnitude, 10U, magnitude) ||
                      __builtin_add_overflow(*magnitude, digit, magnitude)))
      return WC_NUMBER_OUT_OF_RANGE;
  }
  return WC_NUMBER_OK;
}

static wc_number_status parse_hexadecimal(const char *digits, uint64_t *magnitude) {
  if (!*digits || digits[strspn(digits, "0123456789abcdefABCDEF")])
    return WC_NUMBER_MALFORMED;
  errno = 0;
  *magnitude = strtoull(digits, NULL, 16);
  return errno ? WC_NUMBER_OUT_OF_RANGE : WC_NUMBER_OK;
}

wc_number_status wc_scalar_parse(wc_type type, const char *text, wc_scalar *value) {
  value->bits = 0;
  if (wc_type_is_float(type))
    return parse_float(type, text, value);
  const bool negative = *text == '-';
  text += negative || *text == '+';
  uint64_t magnitude = 0;
  const wc_number_status status = strncasecmp(text, "0x", 2) == 0
                                      ? parse_hexadecimal(text + 2, &magnitude)
                                      : parse_decimal(text, &magnitude);
  if (status != WC_NUMBER_OK)
    return status;
  const uint64_t all = sign_bit(type) * 2 - 1;
  const uint64_t most = wc_type_is_signed(type) ? sign_bit(type) - !negative : (negative ? 0 : all);
  if (magnitude > most)
    return WC_NUMBER_OUT_OF_RANGE;
  value->bits = (negative ? 0 - magnitude : magnitude) & all;
  return WC_NUMBER_OK;
}

const char *wc_number_problem(wc_number_status status) {
  static const char *const problems[] = {"is a number", "is not a number", "is not a whole number",
                                         "is out of range"};
  return problems[status];
}

wc_number_status wc_count_parse(const char *text, uint64_t *count) {
  const bool power = strncmp(text, "2^", 2) == 0;
  wc_scalar value;
  const wc_number_status status = wc_scalar_parse(WC_U64, text + (power ? 2 : 0), &value);
  if (status != WC_NUMBER_OK)
    return status;
  if (power && value.u64 > 63)
    return WC_NUMBER_OUT_OF_RANGE;
  *count = power ? UINT64_C(1) << value.u64 : value.u64;
  return WC_NUMBER_OK;
}

long double wc_scalar_value(wc_type type, wc_scalar value) {
  if (type == WC_I64)
    return value.i64;
  return type == WC_U64 ? (long double)value.u64 : wc_to_real(type, value);
}

wc_scalar wc_scalar_of(wc_type type, long double number) {
  if (wc_type_is_float(type))
    return wc_from_real(type, (double)number);
  const uint64_t bits = number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number;
  return wc_element(type, &bits, 0);
}
