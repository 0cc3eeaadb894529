/* The functions that the driver gives every module: printf, assert, malloc and free. */
#include "emu/core/heap.h"
#include "emu/front/ptx/run/access.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_STRING = 1 << 16, WIDEST_FIELD = 1 << 12 };

typedef struct {
  const ptx_group *group;
  uint32_t lane;
} caller;

static uint8_t *parameter_bytes(const caller *from, const ptx_parameter *parameter) {
  const ptx_frame *frame = from->group->frame;
  return frame->memory + (size_t)from->lane * frame->stride + parameter->offset;
}

static size_t word_bytes(const ptx_parameter *parameter) {
  return parameter->bytes < sizeof(uint64_t) ? parameter->bytes : sizeof(uint64_t);
}

static uint64_t argument(const caller *from, uint32_t index) {
  const ptx_parameter *parameter = &from->group->at->call.arguments[index];
  uint64_t value = 0;
  memcpy(&value, parameter_bytes(from, parameter), word_bytes(parameter));
  return value;
}

/* Reads up to `most` characters into `text`, which has room for one more. */
static const char *read_string(const caller *from, uint64_t address, char *text, size_t most) {
  size_t length = 0;
  while (length < most && ptx_peek(from->group, from->lane, address + length, &text[length], 1) &&
         text[length])
    length++;
  text[length] = '\0';
  return text;
}

/* printf's arguments lie in memory, each aligned to its size. */
typedef struct {
  const caller *from;
  uint64_t next;
  uint32_t count;
} argument_list;

static uint64_t next_value(argument_list *list, size_t bytes) {
  uint64_t value = 0;
  list->next = ptx_round_up(list->next, bytes) + bytes;
  list->count++;
  ptx_peek(list->from->group, list->from->lane, list->next - bytes, &value, bytes);
  return value;
}

static int read_field(const char **at, argument_list *list) {
  const bool given = **at == '*';
  const long value = given ? (int32_t)next_value(list, 4) : strtol(*at, NULL, 10);
  *at += given ? 1 : strspn(*at, "0123456789");
  return value > WIDEST_FIELD ? WIDEST_FIELD : value < -WIDEST_FIELD ? -WIDEST_FIELD : (int)value;
}

/* Prints the conversion that starts at `start`, and returns its end. */
static const char *print_conversion(const char *start, argument_list *list) {
  static char text[LONGEST_STRING + 1];
  const size_t flags = strspn(start + 1, "#0+- ");
  const char *at = start + 1 + flags;
  const int width = read_field(&at, list);
  const int precision = *at == '.' ? (at++, read_field(&at, list)) : -1;
  const size_t sizes = strspn(at, "hlzjt"), bytes = sizes && *at != 'h' ? 8 : 4;
  const char kind = at[sizes];
  const bool integer = kind && strchr("diouxX", kind);
  char format[24];
  snprintf(format, sizeof format, "%%%.*s*.*%.*s%c", flags < 8 ? (int)flags : 8, start + 1,
           !integer                  ? 0
           : bytes == 8 || sizes > 1 ? 2
                                     : (int)sizes,
           bytes == 8 ? "ll" : "hh", kind);
  if (integer && bytes == 8)
    printf(format, width, precision, (long long)next_value(list, 8));
  else if (integer || kind == 'c')
    printf(format, width, precision, (int)next_value(list, 4));
  else if (kind && strchr("eEfFgGaA", kind)) {
    const union {
      uint64_t bits;
      double value;
    } real = {next_value(list, 8)};
    printf(format, width, precision, real.value);
  } else if (kind == 'p')
    printf(format, width, precision, (void *)next_value(list, 8));
  else if (kind == 's') {
    const uint64_t address = next_value(list, 8);
    const size_t most = precision < 0 ? LONGEST_STRING : (size_t)precision;
    printf(format, width, precision,
           address ? read_string(list->from, address, text, most) : "(null)");
  } else
    printf("%.*s", kind == '%' ? 1 : (int)(at + sizes + 1 - start), start);
  return at + sizes + (kind != '\0');
}

/* Unlike the host's printf, it returns the number of arguments. */
static uint64_t print(const caller *from) {
  static char format[LONGEST_STRING + 1];
  argument_list list = {from, argument(from, 1), 0};
  if (!argument(from, 0))
    return UINT32_MAX;
  for (const char *at = read_string(from, argument(from, 0), format, LONGEST_STRING); *at;) {
    const size_t plain = strcspn(at, "%");
    fwrite(at, 1, plain, stdout);
    at = at[plain] ? print_conversion(at + plain, &list) : at + plain;
  }
  return list.count;
}

static uint64_t fail_assertion(const caller *from) {
  char condition[200];
  read_string(from, argument(from, 0), condition, sizeof condition - 1);
  emu_report_here(WC_FAULT_CRASH, ptx_site(from->group), "asserts", "assertion failed: %s",
                  condition);
  emu_fault_device(EMU_ASSERTED);
  emu_trap();
  return 0;
}

static uint64_t allocate(const caller *from) {
  return (uintptr_t)emu_heap_allocate(argument(from, 0));
}

static uint64_t release(const caller *from) {
  emu_heap_free((void *)argument(from, 0), ptx_site(from->group));
  return 0;
}

static const struct {
  const char *name;
  uint32_t arguments;
  uint64_t (*run)(const caller *from);
} functions[] = {{"vprintf", 2, print},
                 {"__assertfail", 5, fail_assertion},
                 {"malloc", 1, allocate},
                 {"free", 1, release}};

bool ptx_call_library(const ptx_group *group, const char *name) {
  const ptx_call *call = &group->at->call;
  for (size_t i = 0; i < PTX_COUNT(functions); i++) {
    if (strcmp(name, functions[i].name) != 0 || call->argument_count != functions[i].arguments)
      continue;
    EMU_EACH_LANE (lane, group->lanes) {
      const caller from = {group, lane};
      if (emu_running.block->trapped)
        break;
      ptx_focus(group, lane);
      const uint64_t result = functions[i].run(&from);
      if (call->result_count)
        memcpy(parameter_bytes(&from, call->results), &result, word_bytes(call->results));
    }
    ptx_leave_at(group, group->at + 1, group->lanes);
    return true;
  }
  return false;
}
