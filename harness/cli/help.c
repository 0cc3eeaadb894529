#include "cli/help.h"

#include "cli/commands.h"

static const struct {
  uint32_t commands;
  const char *text;
} notes[] = {
    {~(uint32_t)(WC_EVAL | WC_BUILD | WC_MUTATE | WC_NEW | WC_MERGE),
     "A SUBJECT is a .cu file, a .so library (GPU only), or `builtin`, the default.\n"
     "A .c file among them holds your own models, as functions NAME_ref, or a pair.\n"},
    {WC_RUN | WC_BENCH | WC_COVER,
     "NAME=VALUE sets what a case file calls NAME: n=2^20, pattern=normal.\n"
     "A size also takes a list or a range: n=4..512:4. A model's directives are set the same "
     "way.\n"},
    {WC_FUZZ,
     "fuzz runs on the emulator, for 60 s unless --time or --cases is given, and needs clang.\n"},
    {WC_NEW, "new writes KERNEL_ref.c, ENTRY.cu, or NAME_pair.c and NAME.cu, never over a file.\n"},
    {WC_BENCH, "In bench, a list is swept: selectivity=0.1,0.5 or n=2^10..2^28.\n"},
    {WC_EVAL,
     "FILE is text, CSV, TSV, .npy, raw binary, or - for standard input. eval also takes\n"
     "column=NAME, subject=PATH, model= or pair=PATH, format=, decimal=, delimiter= and header=:\n"
     "  warpcheck eval select_less_f32 weather.csv column=temp_min cut=0\n"},
};

void wc_print_help(FILE *stream, uint32_t chosen) {
  fputs("warpcheck checks CUDA kernels against plain-C models, on a GPU or on the CPU.\n\nUsage:\n",
        stream);
  for (const wc_command *c = wc_commands; c->name; c++)
    if (c->bit & chosen)
      fprintf(stream, "  warpcheck %-6s %-29s %s\n", c->name, c->operands, c->summary);
  if (chosen == UINT32_MAX)
    fprintf(stream, "  warpcheck %-36s %s\n", "--version", "name the version, backends and GPUs");
  fputs("\n", stream);
  for (size_t i = 0; i < WC_COUNT(notes); i++)
    if (notes[i].commands & chosen)
      fputs(notes[i].text, stream);
  fputs("\nOptions:\n", stream);
  wc_options_help(stream, chosen);
  fputs("\nExit codes: 0 all passed, 1 a fault was found, 2 bad usage or input, 3 not proven.\n",
        stream);
}
