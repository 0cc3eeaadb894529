#include "cli/commands.h"

#include "base/process.h"
#include "base/suggest.h"
#include "cli/help.h"
#include "cli/streams.h"
#include "cli/version.h"
#include "pairs/pairs.h"
#include "worker/exec.h"

#include <string.h>

static wc_exit run_command(const wc_command *c, int argc, char **argv) {
  wc_arguments arguments;
  wc_error error;
  wc_exit code = WC_EXIT_PASS;
  if (!wc_arguments_parse(c->bit, argc, argv, &arguments, &error)) {
    wc_warn("%s (see `warpcheck %s --help`)", error.text, c->name);
    code = WC_EXIT_USAGE;
  } else if (arguments.help)
    wc_print_help(stdout, c->bit);
  else {
    wc_catch_interrupts();
    code = wc_command_run(c, &arguments);
  }
  wc_arguments_free(&arguments);
  if (wc_interrupted()) { /* whatever it broke off is not the user's error */
    wc_warn("interrupted");
    return code == WC_EXIT_FAULT ? code : WC_EXIT_NOT_PROVEN;
  }
  return code;
}

static wc_exit dispatch(int argc, char **argv) {
  if (argc < 2) {
    wc_print_help(stderr, UINT32_MAX);
    return WC_EXIT_USAGE;
  }
  const char *name = argv[1];
  if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help")) {
    wc_print_help(stdout, UINT32_MAX);
    return WC_EXIT_PASS;
  }
  if (!strcmp(name, "--version")) {
    wc_print_version();
    return WC_EXIT_PASS;
  }
  if (!strcmp(name, WC_WORKER_COMMAND) && argc == 3)
    wc_serve_after_exec(argv[2], wc_builtin_pairs);
  wc_suggestion suggestion = {.typed = name};
  for (const wc_command *c = wc_commands; c->name; c++) {
    if (!strcmp(name, c->name))
      return run_command(c, argc - 1, argv + 1);
    wc_suggest(&suggestion, c->name);
  }
  wc_warn("unknown command \"%s\"%s (see `warpcheck --help`)", name, suggestion.text);
  return WC_EXIT_USAGE;
}

int main(int argc, char **argv) {
  wc_guard_standard_streams();
  return (int)wc_flush_output(dispatch(argc, argv));
}
