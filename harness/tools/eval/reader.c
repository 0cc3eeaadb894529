#include "tools/eval/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

size_t wc_input_bytes(wc_input_file *input, void *bytes, size_t length) {
  size_t got = input->start_length - input->start_used;
  got = got < length ? got : length;
  memcpy(bytes, input->start + input->start_used, got);
  input->start_used += got;
  if (!input->read_errno)
    got += fread((char *)bytes + got, 1, length - got, input->file);
  if (got < length && !input->read_errno && ferror(input->file))
    input->read_errno = errno;
  return got;
}

void wc_input_complain(const wc_input_file *input, uint64_t line, const char *format, ...) {
  wc_error message;
  va_list args;
  va_start(args, format);
  vsnprintf(message.text, sizeof message.text, format, args);
  va_end(args);
  if (line)
    wc_error_set(input->error, "%s, line %" PRIu64 ": %s", input->name, line, message.text);
  else
    wc_error_set(input->error, "%s: %s", input->name, message.text);
}

bool wc_kept_reserve(const wc_input_file *input, wc_kept *kept, uint64_t more) {
  const uint64_t needed = kept->numbers.count + more;
  if (needed <= kept->room)
    return true;
  const uint64_t room = needed + needed / 2 + 64;
  void *data = reallocarray(kept->numbers.data, room, wc_type_size(input->type));
  if (!data)
    return wc_input_refuse(input, 0, "out of memory after %" PRIu64 " numbers",
                           kept->numbers.count);
  kept->numbers.data = data;
  kept->room = room;
  return true;
}

bool wc_kept_add(const wc_input_file *input, wc_kept *kept, wc_scalar value) {
  if (!wc_kept_reserve(input, kept, 1))
    return false;
  wc_set_element(input->type, kept->numbers.data, kept->numbers.count++, value);
  return true;
}
