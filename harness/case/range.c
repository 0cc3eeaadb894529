#include "case/range.h"

#include "base/mix.h"

#include <math.h>
#include <string.h>

enum { CHEAP_SIZE = 4096, ANY_ITEM_ODDS = 32 };

typedef struct {
  const char *start, *end;
} span;

/* The first `mark` outside brackets, or the end. */
static const char *find(span text, const char *mark) {
  const size_t length = strlen(mark);
  int depth = 0;
  for (const char *at = text.start; at + length <= text.end; at++) {
    depth += (*at == '(') - (*at == ')');
    if (depth == 0 && memcmp(at, mark, length) == 0)
      return at;
  }
  return text.end;
}

static span trimmed(span text) {
  while (text.start < text.end && strchr(" \t", *text.start))
    text.start++;
  return text;
}

static bool is_power_of_two(span text) {
  text = trimmed(text);
  return text.end - text.start > 2 && memcmp(text.start, "2^", 2) == 0 &&
         find(text, "+") == text.end && find(text, "-") == text.end && find(text, "*") == text.end;
}

typedef struct {
  wc_interval whole;
  wc_variables variables;
  wc_range *range;
  wc_error *error;
} reader;

/* Leaves `value` as it is if the text is blank and `optional`. */
static bool read_number(const reader *r, span text, bool optional, long double *value) {
  text = trimmed(text);
  if (optional && text.start == text.end)
    return true;
  return wc_evaluate(text.start, text.end, r->variables, value, r->error) &&
         (r->whole.step == 0 || *value == floorl(*value) ||
          wc_refuse(r->error, "\"%.*s\" is not a whole number", (int)(text.end - text.start),
                    text.start));
}

static long double step_down(wc_interval item, long double x) {
  x = fminl(x, item.high);
  return item.step > 0 ? x - fmodl(x - item.low, item.step) : x;
}

static bool add(const reader *r, wc_interval item) {
  if (item.low > item.high)
    return true;
  if (r->range->count == WC_MAX_INTERVALS)
    return wc_refuse(r->error, "a list has at most %d items", WC_MAX_INTERVALS);
  item.high = step_down(item, item.high);
  r->range->items[r->range->count++] = item;
  return true;
}

static bool read_item(const reader *r, span text) {
  const char *dots = find(text, ".."), *colon = find((span){dots, text.end}, ":");
  wc_interval item = r->whole;
  if (dots == text.end)
    return read_number(r, text, false, &item.low) &&
           add(r, (wc_interval){item.low, item.low, item.step});
  const span low = {text.start, dots}, high = {dots + 2, colon};
  if (!read_number(r, low, true, &item.low) || !read_number(r, high, true, &item.high))
    return false;
  if (colon < text.end)
    return (r->whole.step > 0 || wc_refuse(r->error, "only a range of integers has a step")) &&
           read_number(r, (span){colon + 1, text.end}, false, &item.step) &&
           (item.step > 0 || wc_refuse(r->error, "the step must be 1 or more")) && add(r, item);
  if (r->whole.step == 0 || item.low < 1 || !is_power_of_two(low) || !is_power_of_two(high))
    return add(r, item);
  bool ok = true;
  for (; ok && item.low <= item.high; item.low *= 2)
    ok = add(r, (wc_interval){item.low, item.low, item.step});
  return ok;
}

bool wc_range_parse(const char *text, wc_interval whole, wc_variables variables, wc_range *range,
                    wc_error *error) {
  const reader r = {whole, variables, range, error};
  range->count = 0;
  for (span rest = {text, text + strlen(text)};; rest.start++) {
    const span item = {rest.start, find(rest, ",")};
    if (!read_item(&r, item))
      return false;
    if ((rest.start = item.end) == rest.end)
      return true;
  }
}

bool wc_is_range_text(const char *text) { return strchr(text, ',') || strstr(text, ".."); }

void wc_range_clip(wc_range *range, long double least, long double most) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < range->count; i++) {
    wc_interval item = range->items[i];
    if (item.low < least)
      item.low =
          item.step > 0 ? item.low + item.step * ceill((least - item.low) / item.step) : least;
    if (item.low > fminl(item.high, most))
      continue;
    item.high = step_down(item, most);
    range->items[kept++] = item;
  }
  range->count = kept;
}

bool wc_range_contains(const wc_range *range, long double x) {
  return range->count && wc_range_floor(range, x) == x;
}

long double wc_range_least(const wc_range *range) {
  long double least = INFINITY;
  for (uint32_t i = 0; i < range->count; i++)
    least = fminl(least, range->items[i].low);
  return least;
}

long double wc_range_most(const wc_range *range) { return wc_range_floor(range, INFINITY); }

long double wc_range_floor(const wc_range *range, long double x) {
  long double best = wc_range_least(range);
  for (uint32_t i = 0; i < range->count; i++)
    if (range->items[i].low <= x)
      best = fmaxl(best, step_down(range->items[i], x));
  return best;
}

static wc_interval pick_item(const wc_range *range, uint64_t wanted, uint64_t index,
                             uint64_t random) {
  if (index < range->count)
    return range->items[index];
  const long double limit = random % ANY_ITEM_ODDS == 0
                                ? INFINITY
                                : fmaxl(wc_range_least(range), wc_max(wanted, CHEAP_SIZE));
  uint32_t cheap[WC_MAX_INTERVALS] = {0}, count = 0;
  for (uint32_t i = 0; i < range->count; i++)
    if (range->items[i].low <= limit)
      cheap[count++] = i;
  return range->items[cheap[random / ANY_ITEM_ODDS % wc_max(count, 1)]];
}

uint64_t wc_range_pick(const wc_range *range, uint64_t wanted, uint64_t index, uint64_t random) {
  const wc_interval item = pick_item(range, wanted, index, random);
  long double size = wanted;
  if (size < item.low)
    size = item.low + fmaxl(size - 1, 0);
  if (size > 2 * item.high) /* a size that is only a little too large becomes the upper end */
    size = item.low + fmodl(size, item.high - item.low + item.step);
  return (uint64_t)step_down(item, size);
}
