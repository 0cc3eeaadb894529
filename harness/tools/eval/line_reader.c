#include "tools/eval/line_reader.h"

#include <errno.h>
#include <string.h>

enum { BLOCK_BYTES = 32768 };

static bool starts_with(const wc_input_file *input, const char *bytes, size_t length) {
  return input->start_length >= length && memcmp(input->start, bytes, length) == 0;
}

bool wc_lines_open(wc_line_reader *lines, wc_input_file *input) {
  *lines = (wc_line_reader){.input = input};
  wc_text_add(&lines->buffer, "", 0);
  if (starts_with(input, "\x1f\x8b", 2))
    return wc_input_refuse(input, 0, "it is compressed with gzip; unpack it");
  if (!starts_with(input, "\xff\xfe", 2) && !starts_with(input, "\xfe\xff", 2))
    return true;
  iconv_t decoder = iconv_open("UTF-8", "UTF-16");
  if (decoder == (iconv_t)-1)
    return wc_input_refuse(input, 0, "this system cannot decode UTF-16; save the file as UTF-8");
  lines->decoder = decoder;
  return true;
}

void wc_lines_close(wc_line_reader *lines) {
  if (lines->decoder)
    iconv_close(lines->decoder);
  wc_text_free(&lines->buffer);
}

void wc_lines_rewind(wc_line_reader *lines) { lines->number = lines->next = 0; }

static void fill(wc_line_reader *lines) {
  wc_text *buffer = &lines->buffer;
  if (lines->streaming) {
    buffer->length -= lines->next;
    memmove(buffer->data, buffer->data + lines->next, buffer->length);
    lines->next = 0;
  }
  char block[BLOCK_BYTES], decoded[2 * BLOCK_BYTES];
  size_t left = lines->undecoded_length;
  memcpy(block, lines->undecoded, left);
  left += wc_input_bytes(lines->input, block + left, sizeof block - left);
  lines->ended = left < sizeof block;
  if (!lines->decoder) {
    wc_text_add(buffer, block, left);
    return;
  }
  char *from = block, *to = decoded;
  size_t room = sizeof decoded;
  if (iconv(lines->decoder, &from, &left, &to, &room) == (size_t)-1 &&
      (errno != EINVAL || lines->ended || left > sizeof lines->undecoded))
    lines->damaged = lines->ended = true;
  else
    memcpy(lines->undecoded, from, lines->undecoded_length = left);
  wc_text_add(buffer, decoded, (size_t)(to - decoded));
}

wc_read_status wc_lines_next(wc_line_reader *lines, wc_text *line) {
  const char *start = NULL;
  size_t length = 0, available = 0;
  for (;; fill(lines)) { /* until the line's end is in sight, with the LF that may follow a CR */
    start = lines->buffer.data + lines->next;
    available = lines->buffer.length - lines->next;
    length += strcspn(start + length, "\r\n");
    if (lines->ended || length + 1 < available || length > WC_LINE_BYTES)
      break;
  }
  const wc_input_file *input = lines->input;
  const uint64_t number = lines->number + 1;
  if (length > WC_LINE_BYTES)
    wc_input_complain(input, number, "it is over the limit of %d bytes; write one row a line",
                      WC_LINE_BYTES);
  else if (length < available && !start[length])
    wc_input_complain(input, number,
                      "a zero byte is not text; give format=raw for binary, or save it as UTF-8");
  else if (length == available && lines->damaged)
    wc_input_complain(input, number, "the UTF-16 is damaged; save the file again");
  else if (!available)
    return WC_READ_END;
  else {
    lines->number = number;
    lines->next += length + (length < available) + (strncmp(start + length, "\r\n", 2) == 0);
    const size_t mark = strncmp(start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; /* joined files have more */
    line->length = 0;
    wc_text_add(line, start + mark, length - mark);
    return WC_READ_OK;
  }
  return WC_READ_ERROR;
}
