/* Files that hold arrays in a form that `eval` does not read. They are known by their first bytes,
 * since many are called .bin and would pass for raw values. */
#include "tools/eval/reader.h"

#include <string.h>

static bool starts_with(const wc_input_file *input, const char *magic) {
  return input->start_length >= strlen(magic) && memcmp(input->start, magic, strlen(magic)) == 0;
}

static bool is_zip(const wc_input_file *input) { return starts_with(input, "PK\3\4"); }

/* A zip archive starts with the header of its first member, and that member's name. */
static bool first_member_ends_with(const wc_input_file *input, const char *end) {
  enum { LENGTH_AT = 26, NAME_AT = 30 };
  uint16_t length = 0;
  memcpy(&length, input->start + LENGTH_AT, sizeof length);
  return is_zip(input) && length >= strlen(end) &&
         NAME_AT + (size_t)length <= input->start_length &&
         memcmp(input->start + NAME_AT + length - strlen(end), end, strlen(end)) == 0;
}

/* Before version 1.6, torch.save wrote a pickle that starts with this number. */
static bool is_pytorch(const wc_input_file *input) {
  return first_member_ends_with(input, ".pkl") || first_member_ends_with(input, "/version") ||
         (starts_with(input, "\x80") &&
          memmem(input->start, 32, "\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19", 10));
}

/* It starts with the length of a JSON header in 8 bytes, and then that header. */
static bool is_safetensors(const wc_input_file *input) {
  enum { LONGEST_HEADER = 100000000 };
  uint64_t length = 0;
  memcpy(&length, input->start, sizeof length);
  const char *header = input->start + sizeof length;
  const size_t seen = sizeof input->start - sizeof length;
  return length <= LONGEST_HEADER && *header == '{' &&
         (memmem(header, seen, "\"dtype\"", 7) || memmem(header, seen, "\"__metadata__\"", 14));
}

bool wc_check_no_container(const wc_input_file *input, bool is_raw) {
  const char *kind = NULL;
  if (is_pytorch(input))
    kind = "a PyTorch archive";
  else if (is_safetensors(input))
    kind = "a safetensors file";
  else if (first_member_ends_with(input, ".npy"))
    kind = "a NumPy .npz archive";
  if (kind)
    return wc_input_refuse(input, 0,
                           "it is %s, which eval does not read; load it in Python, and write one "
                           "array with numpy.save",
                           kind);
  return is_raw || !is_zip(input) ||
         wc_input_refuse(input, 0,
                         "it is a zip archive; unpack it, or if it is a spreadsheet save it as "
                         "CSV, or write its array with numpy.save");
}
