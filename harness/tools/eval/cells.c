#include "tools/eval/cells.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

static const char *const blanks[] = {" ",      "\t",     "\u00a0", "\u2009", "\u202f",
                                     "\u200b", "\u200e", "\ufeff", NULL};
static const char *const minus_signs[] = {"-", "\u2212", "\u2013", "\u2011", NULL};
/* The lone A0 is the no-break space of Windows' code pages. */
static const char *const group_marks[] = {" ",      "'",      "_",    "\u00a0", "\u2009",
                                          "\u202f", "\u2019", "\xa0", NULL};

/* The length of the one of `choices` that `text` starts with, or 0. */
static size_t prefix(const char *text, size_t length, const char *const choices[]) {
  for (; length && *choices; choices++)
    if (**choices == *text && strlen(*choices) <= length &&
        memcmp(text, *choices, strlen(*choices)) == 0)
      return strlen(*choices);
  return 0;
}

void wc_cell_trim(const char **cell, size_t *length) {
  for (size_t blank; (blank = prefix(*cell, *length, blanks)); *length -= blank)
    *cell += blank;
  for (size_t back = 1;
       back <= 3 && back <= *length && !isgraph((unsigned char)(*cell)[*length - 1]);)
    if (prefix(*cell + *length - back, back, blanks) == back) {
      *length -= back;
      back = 1;
    } else
      back++;
}

static bool matches(const char *pattern, const char *text) {
  return fnmatch(pattern, text, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

/* Copies the cell less a trailing remark and the wrappings that keep a number as text. */
static bool unwrap(const char *cell, char out[WC_NUMBER_BYTES + 1]) {
  const char *hash = strchr(cell, '#');
  size_t length = hash && hash > cell && isblank((unsigned char)hash[-1]) ? (size_t)(hash - cell)
                                                                          : strlen(cell);
  wc_cell_trim(&cell, &length);
  if (length > 3 && strncmp(cell, "=\"", 2) == 0 && cell[length - 1] == '"') {
    cell += 2;
    length -= 3;
  } else if (length > 1 && *cell == '\'') {
    length -= 1 + (size_t)(cell[length - 1] == '\'');
    cell++;
  }
  if (length > WC_NUMBER_BYTES)
    return false;
  for (const unsigned char *at = (const unsigned char *)cell, *end = at + length; at < end; at++)
    if (end - at >= 3 && at[0] == 0xef && at[1] == 0xbc && at[2] > 0x80 && at[2] < 0xc0) {
      *out++ = (char)(at[2] - 0x60); /* full-width digits and signs, from U+FF01 on */
      at += 2;
    } else
      *out++ = (char)*at;
  *out = '\0';
  return true;
}

static const char *copy_sign(const char *at, char **out) {
  const size_t minus = prefix(at, strlen(at), minus_signs);
  if (minus)
    *(*out)++ = '-';
  return at + (minus ? minus : *at == '+');
}

static const char *copy_digits(const char *at, char **out) {
  while (isdigit((unsigned char)*at))
    *(*out)++ = *at++;
  return at;
}

/* Copies whole digits without their thousands separators. The groups are threes, or in the Indian
 * way twos and a last three. Returns the end, or NULL if they are neither. */
static const char *copy_whole(const char *at, char other_mark, char **out) {
  const char *mark = copy_digits(at, out), *end = mark;
  const size_t first = (size_t)(mark - at);
  const size_t size = *mark == other_mark ? 1 : prefix(mark, strlen(mark), group_marks);
  if (!size)
    return end;
  const size_t middle = strspn(mark + size, DIGITS);
  if (first < 1 || first > middle || *at == '0' || (middle != 3 && (middle != 2 || *mark != ',')))
    return NULL;
  for (;;) {
    const char *group = end + size;
    end = copy_digits(group, out);
    const bool last = strncmp(end, mark, size) != 0;
    if ((size_t)(end - group) != (last ? 3 : middle))
      return NULL;
    if (last)
      return end;
  }
}

/* C's spelling of the NaNs and infinities of other languages and libraries, or NULL. */
static const char *special(const char *text) {
  if (isdigit((unsigned char)*text) && !strchr(text, '#'))
    return NULL;
  if (matches("@(inf|infinity|.inf|1[.,]#INF*(0))", text) || strcmp(text, "\u221e") == 0)
    return "inf";
  if (matches("@([qs]nan|nan[qs]|.nan|1[.,]#@(IND|[QS]NAN)*(0))", text))
    return "nan";
  return strncasecmp(text, "nan", 3) == 0 ? text : NULL;
}

/* Writes the cell in C's notation, which is never longer. False if it cannot be a number. */
static bool respell(const char *cell, wc_decimal decimal, char *out) {
  char bare[WC_NUMBER_BYTES + 1];
  if (!unwrap(cell, bare))
    return false;
  const char *at = copy_sign(bare, &out);
  const char *whole = strncasecmp(at, "0x", 2) == 0 ? at : special(at);
  if (whole) {
    memcpy(out, whole, strlen(whole) + 1);
    return true;
  }
  const bool comma = decimal == WC_DECIMAL_COMMA;
  if (!(at = copy_whole(at, comma ? '.' : ',', &out)))
    return false;
  if (*at == (comma ? ',' : '.')) {
    *out++ = '.';
    at = copy_digits(at + 1, &out);
  }
  /* Fortran writes 1.0D+03; without the sign, 1d3 is likelier a slip or hexadecimal. */
  if (tolower(*at) == 'e' || (tolower(*at) == 'd' && (at[1] == '+' || at[1] == '-'))) {
    *out++ = 'e';
    at = copy_digits(copy_sign(at + 1, &out), &out);
  }
  *out = '\0';
  return !*at;
}

wc_number_status wc_cell_parse(const char *cell, wc_decimal decimal, wc_type type,
                               wc_scalar *value) {
  char text[WC_NUMBER_BYTES + 1];
  if (!respell(cell, decimal, text))
    return WC_NUMBER_MALFORMED;
  const wc_number_status status = wc_scalar_parse(type, text, value);
  if (status == WC_NUMBER_MALFORMED && wc_scalar_parse(WC_F64, text, value) == WC_NUMBER_OK)
    return WC_NUMBER_NOT_WHOLE; /* a NaN or an infinity */
  return status;
}

bool wc_cell_fits(const char *cell, wc_decimal decimal) {
  wc_scalar ignored;
  return wc_cell_parse(cell, decimal, WC_F64, &ignored) != WC_NUMBER_MALFORMED;
}

bool wc_cell_is_number(const char *cell) {
  return wc_cell_fits(cell, WC_DECIMAL_POINT) || wc_cell_fits(cell, WC_DECIMAL_COMMA);
}

bool wc_cell_is_sheet_error(const char *text) {
  static const char *const errors[] = {"#N/A", "#NV", "#NAME?", "#DIV/0!", NULL};
  if (*text != '#')
    return false;
  const size_t letters = strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  return prefix(text, strlen(text), errors) || (letters && text[1 + letters] == '!');
}

bool wc_cell_is_missing(const char *cell) {
  return !*cell || wc_cell_is_sheet_error(cell) ||
         prefix(cell, strlen(cell), minus_signs) == strlen(cell) ||
         (strlen(cell) < 12 &&
          matches("@(na|n/a|n.a.|<na>|null|nil|none|missing|unknown|undefined|\\\\N|"
                  "[?.]|--|\u2014)",
                  cell));
}

bool wc_cell_is_value(const char *cell) {
  if (wc_cell_is_number(cell) || wc_cell_is_missing(cell))
    return true;
  size_t letters = 0;
  for (const char *at = cell; *at; at++)
    letters += isalpha((unsigned char)*at) != 0;
  const char *digit = strpbrk(cell, DIGITS), *first = cell;
  if (!digit)
    return false;
  while (!isalnum((unsigned char)*first))
    first++;
  const char *blank = strchr(cell, ' '); /* "reading 5.2" and "about 5", but not "Column 1" */
  if (blank && wc_cell_is_number(blank + 1) &&
      (strpbrk(blank, ".,") || matches("@(about|approx*|around|ca|ca.|circa|over|under) *", cell)))
    return true;
  if (first == digit) /* 12abc, 1.2.3 and $5, but not the title "2024 results" */
    return digit - cell <= 4 && (letters <= 3 || !strchr(cell, ' '));
  return letters == 1 && (strchr("lIOo", *first) || strpbrk(cell, ".,")); /* O.5, but not x1 */
}

wc_cell_text wc_cell_show(const char *cell) {
  enum { SHOWN_BYTES = 60 };
  wc_cell_text shown;
  size_t length = strnlen(cell, SHOWN_BYTES);
  while (length && (cell[length] & 0xc0) == 0x80) /* not within a character */
    length--;
  snprintf(shown.text, sizeof shown.text, "\"%.*s%s\"", (int)length, cell,
           cell[length] ? "..." : "");
  for (char *at = shown.text; *at; at++)
    if (iscntrl((unsigned char)*at))
      *at = '?';
  return shown;
}
