/* NumPy's .npy: a magic string, a version, a length, a Python dictionary, then the elements. */
#include "base/scalar.h"
#include "tools/eval/reader.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = 65535, BLOCK_BYTES = 65536 };

typedef struct {
  char kind; /* b, i, u or f */
  size_t size;
  bool big_endian, fortran_order;
  uint64_t rows, columns;
} array;

static uint64_t load(const uint8_t *bytes, size_t size, bool big_endian) {
  uint64_t bits = 0;
  for (size_t i = 0; i < size; i++)
    bits = bits << 8 | bytes[big_endian ? i : size - 1 - i];
  return bits;
}

static bool read_header(wc_input_file *input, char header[HEADER_BYTES + 1]) {
  uint8_t start[8], field[4];
  if (wc_input_bytes(input, start, sizeof start) < sizeof start ||
      memcmp(start, WC_NPY_MAGIC, strlen(WC_NPY_MAGIC)) != 0)
    return wc_input_refuse(input, 0, "this is no .npy file; give format=text or format=raw");
  if (start[6] < 1 || start[6] > 3)
    return wc_input_refuse(input, 0, ".npy version %d is unknown; 1 to 3 can be read", start[6]);
  const size_t size = start[6] == 1 ? 2 : 4;
  const size_t length = wc_input_bytes(input, field, size) == size ? load(field, size, false) : 0;
  if (length > HEADER_BYTES)
    return wc_input_refuse(input, 0, "the .npy header is over the limit of %d bytes", HEADER_BYTES);
  if (!length || wc_input_bytes(input, header, length) < length)
    return wc_input_refuse(input, 0, "the .npy header is cut short; save the array again");
  header[length] = '\0';
  return true;
}

/* Where the key's value starts, or "". */
static const char *value_of(const char *header, const char *key) {
  const char *at = strstr(header, key);
  return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool parse_type(const wc_input_file *input, const char *text, array *layout) {
  static const char known[] = " b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 ";
  if (*text == '[')
    return wc_input_refuse(input, 0, "the array has named fields; save just one: a['NAME']");
  layout->big_endian = *text == '>';
  const char *code = text + (*text && strchr("<>|=", *text));
  const size_t length = strcspn(code, "'\"");
  if (length != 2 || !strstr(known, (char[]){' ', code[0], code[1], ' ', '\0'}))
    return wc_input_refuse(input, 0,
                           "the dtype '%.*s' cannot be read; save integers or floats of up to 64 "
                           "bits, with astype()",
                           (int)(length < 20 ? length : 20), code);
  layout->kind = code[0];
  layout->size = code[1] == '1' ? 1 : (code[1] == '2' ? 2 : (code[1] == '4' ? 4 : 8));
  return true;
}

static bool parse_shape(const wc_input_file *input, const char *text, array *layout) {
  uint64_t sizes[2] = {1, 1}, bytes = 0;
  const bool opened = *text == '(';
  text += opened;
  for (size_t i = 0; opened && *(text += strspn(text, " ,L")) >= '0' && *text <= '9'; i++) {
    char *end = NULL;
    const uint64_t size = strtoull(text, &end, 10);
    text = end;
    if (i < 2)
      sizes[i] = size;
    else if (size != 1)
      return wc_input_refuse(input, 0, "the array has over two dimensions; save a.ravel()");
  }
  if (!opened || *text != ')' || __builtin_mul_overflow(sizes[0], sizes[1], &bytes) ||
      __builtin_mul_overflow(bytes, layout->size, &bytes))
    return wc_input_refuse(input, 0, "the .npy header has no valid shape; save the array again");
  const bool one_row = sizes[0] == 1 && !input->column_name; /* as plain a list as one column */
  layout->rows = sizes[one_row];
  layout->columns = sizes[!one_row];
  return true;
}

static bool read_layout(wc_input_file *input, array *layout) {
  char header[HEADER_BYTES + 1];
  if (!read_header(input, header) || !parse_type(input, value_of(header, "descr"), layout) ||
      !parse_shape(input, value_of(header, "shape"), layout))
    return false;
  const char *order = value_of(header, "fortran_order");
  layout->fortran_order = strncmp(order, "True", 4) == 0;
  if (!layout->fortran_order && strncmp(order, "False", 5) != 0)
    return wc_input_refuse(input, 0, "the .npy header has no fortran_order; save the array again");
  if (input->column_name ? input->column_number - 1 < layout->columns : layout->columns == 1)
    return true;
  return wc_input_refuse(input, 0,
                         "the array has %" PRIu64 " unnamed column%s; give column=N, from 1",
                         layout->columns, layout->columns == 1 ? "" : "s");
}

/* Exact, since a long double holds every 64-bit integer. */
static long double exact_value(const array *layout, uint64_t bits) {
  if (layout->kind == 'f' && layout->size == 2)
    return wc_to_real(WC_F16, (wc_scalar){bits});
  if (layout->kind == 'f')
    return wc_to_real(layout->size == 4 ? WC_F32 : WC_F64, (wc_scalar){bits});
  const uint64_t sign = UINT64_C(1) << (8 * layout->size - 1);
  return layout->kind == 'i' ? (long double)(int64_t)((bits ^ sign) - sign) : (long double)bits;
}

/* By the same rules as text: floats round to nearest, and integers must be exact. */
static wc_number_status convert(long double exact, wc_type type, wc_scalar *value) {
  value->bits = 0;
  if (wc_type_is_float(type)) {
    if (type == WC_F32)
      value->f32 = (float)exact;
    else
      *value = wc_from_real(type, (double)exact);
    const double got = wc_to_real(type, *value);
    const bool lost = (isinf(got) && !isinf(exact)) || (got == 0 && exact != 0);
    return lost ? WC_NUMBER_OUT_OF_RANGE : WC_NUMBER_OK;
  }
  if (exact != truncl(exact))
    return WC_NUMBER_NOT_WHOLE;
  const bool is_signed = wc_type_is_signed(type);
  const long double limit = ldexpl(1, 8 * (int)wc_type_size(type) - is_signed);
  if (exact >= limit || exact < (is_signed ? -limit : 0))
    return WC_NUMBER_OUT_OF_RANGE;
  value->bits = is_signed ? (uint64_t)(int64_t)exact : (uint64_t)exact;
  value->bits &= UINT64_MAX >> (64 - 8 * wc_type_size(type));
  return WC_NUMBER_OK;
}

static bool keep(const wc_input_file *input, const array *layout, uint64_t bits, wc_kept *kept) {
  const wc_type type = input->type;
  const char *kind = wc_type_name(type); /* its first letter is NumPy's too, but for bf16 */
  wc_scalar value = {bits};              /* the same type keeps its bits, a NaN's included */
  if (layout->kind != kind[0] || layout->size != wc_type_size(type)) {
    const long double exact = exact_value(layout, bits);
    const wc_number_status status = convert(exact, type, &value);
    if (status != WC_NUMBER_OK)
      return wc_input_refuse(
          input, 0, "%.20Lg, at index %" PRIu64 ", %s for %s; use an entry of another type", exact,
          kept->numbers.count, wc_number_problem(status), kind);
  }
  return wc_kept_add(input, kept, value);
}

bool wc_read_npy(wc_input_file *input, wc_kept *kept) {
  array layout = {0};
  if (!read_layout(input, &layout))
    return false;
  const uint64_t total = layout.rows * layout.columns;
  const uint64_t column = input->column_name ? input->column_number - 1 : 0;
  const uint64_t stride = layout.fortran_order ? 1 : layout.columns;
  uint64_t wanted = layout.fortran_order ? column * layout.rows : column;
  uint8_t block[BLOCK_BYTES];
  for (uint64_t done = 0; done < total;) {
    const size_t most = sizeof block / layout.size;
    const size_t asked = total - done < most ? total - done : most;
    const size_t got = wc_input_bytes(input, block, asked * layout.size) / layout.size;
    if (got < asked)
      return wc_input_refuse(
          input, 0, "it ends after %" PRIu64 " of its %" PRIu64 " elements; save the array again",
          done + got, total);
    for (; wanted < done + got && kept->numbers.count < layout.rows; wanted += stride) {
      const uint8_t *element = block + (wanted - done) * layout.size;
      if (!keep(input, &layout, load(element, layout.size, layout.big_endian), kept))
        return false;
    }
    done += got;
  }
  return wc_input_bytes(input, block, 1) == 0 ||
         wc_input_refuse(input, 0, "more follows the array; save one array to a file");
}
