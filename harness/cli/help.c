#include "cli/help.h"

#include "cli/commands.h"
#include "cli/option_table.h"

#include <string.h>

enum { LINE_WIDTH = 100 };

static const struct {
  uint32_t commands;
  const char *text;
} notes[] = {
    {WC_RUN | WC_REPLAY | WC_LIST | WC_BENCH | WC_FUZZ | WC_COVER,
     "A SUBJECT is a .cu file, a .so library (GPU only), or `builtin`, the default.\n"
     "A .c file among them holds your own models, as functions NAME_ref, or a pair.\n"},
    {WC_RUN | WC_BENCH | WC_COVER,
     "NAME=VALUE sets what a case file calls NAME: n=2^20, pattern=normal.\n"
     "A size also takes a list or a range: n=4..512:4. A model's directives are set the same "
     "way.\n"},
    {WC_EXEC, "exec takes .cu, C and C++ files, or a program built with PTX and -cudart shared.\n"},
    {WC_FUZZ,
     "fuzz runs on the emulator, for 60 s unless --time or --cases is given, and needs clang.\n"},
    {WC_NEW, "new writes KERNEL_ref.c, ENTRY.cu, or NAME_pair.c and NAME.cu, never over a file.\n"},
    {WC_BENCH, "In bench, a list is swept: selectivity=0.1,0.5 or n=2^10..2^28.\n"},
    {WC_EVAL,
     "FILE is text, CSV, TSV, .npy, raw binary, or - for standard input. eval also takes\n"
     "column=NAME, subject=PATH, model= or pair=PATH, format=, decimal=, delimiter= and header=:\n"
     "  warpcheck eval select_less_f32 weather.csv column=temp_min cut=0\n"},
};

static void print_usage(FILE *stream, uint32_t chosen) {
  fputs("Usage:\n", stream);
  for (const wc_command *c = wc_commands; c->name; c++)
    if (c->bit & chosen)
      fprintf(stream, "  warpcheck %-6s %-29s %s\n", c->name, c->operands, c->summary);
  if (chosen == UINT32_MAX)
    fprintf(stream, "  warpcheck %-36s %s\n", "--version", "name the version, backends and GPUs");
  const char *separator = "\n";
  for (size_t i = 0; i < WC_COUNT(notes); i++)
    if (notes[i].commands & chosen) {
      fprintf(stream, "%s%s", separator, notes[i].text);
      separator = "";
    }
}

/* An option that one of the `earlier` commands takes has been explained, so it is only named. */
static void print_options(FILE *stream, const wc_command *command, uint32_t earlier) {
  fprintf(stream, "\nOptions of %s:\n", command->name);
  for (const option_row *o = option_table; o < option_table + OPTION_COUNT; o++)
    if ((o->commands & command->bit) && !(o->commands & earlier))
      fprintf(stream, "  --%s %-*s %s\n", o->name, 25 - (int)strlen(o->name),
              o->value ? o->value : "", o->help);
  int column = 0;
  for (const option_row *o = option_table; o < option_table + OPTION_COUNT; o++) {
    if (!(o->commands & command->bit) || !(o->commands & earlier))
      continue;
    if (column == 0 || column + 3 + (int)strlen(o->name) > LINE_WIDTH)
      column = fprintf(stream, "%s  %-9s", column ? "\n" : "", column ? "" : "as above:");
    column += fprintf(stream, " --%s", o->name);
  }
  if (column)
    fputs("\n", stream);
}

void wc_print_help(FILE *stream, uint32_t chosen) {
  if (chosen == UINT32_MAX)
    fputs("warpcheck checks CUDA kernels against plain-C models, on a GPU or on the CPU.\n"
          "`warpcheck COMMAND --help` describes one command alone.\n\n",
          stream);
  print_usage(stream, chosen);
  uint32_t earlier = 0;
  for (const wc_command *c = wc_commands; c->name; c++)
    if (c->bit & chosen) {
      print_options(stream, c, earlier);
      earlier |= c->bit;
    }
  fputs("\nExit codes: 0 all passed, 1 a fault was found, 2 bad usage or input, 3 not proven.\n",
        stream);
}
