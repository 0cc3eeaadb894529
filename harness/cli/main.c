#include "cli/commands.h"

#include "base/process.h"
#include "base/suggest.h"
#include "cli/help.h"
#include "cli/streams.h"
#include "cli/version.h"
#include "pairs/pairs.h"
#include "worker/exec.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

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

static const wc_command *find_command(const char *name) {
  for (const wc_command *c = wc_commands; c->name; c++)
    if (!strcmp(name, c->name))
      return c;
  return NULL;
}

/* The command that a file of this name is most likely meant for, or NULL. */
static const char *command_for_file(const char *name) {
  if (fnmatch("@(*.cu|*.so|*.c|*.py|builtin)", name, FNM_EXTMATCH) == 0)
    return "run";
  if (wc_ends_with(name, ".case"))
    return "replay";
  struct stat file;
  const bool runs = stat(name, &file) == 0 && S_ISREG(file.st_mode) && (file.st_mode & S_IXUSR);
  return runs ? "exec" : NULL;
}

static wc_exit refuse_command(const char *name) {
  wc_suggestion suggestion = {.typed = name};
  for (const wc_command *c = wc_commands; c->name; c++)
    wc_suggest(&suggestion, c->name);
  const char *meant = command_for_file(name);
  if (meant)
    wc_warn("a command comes first; did you mean `warpcheck %s %s`?", meant, name);
  else if (name[0] == '-')
    wc_warn("a command such as `run` comes before %s (see `warpcheck --help`)", name);
  else
    wc_warn("unknown command \"%s\"%s (see `warpcheck --help`)", name, suggestion.text);
  return WC_EXIT_USAGE;
}

static wc_exit dispatch(int argc, char **argv) {
  if (argc < 2) {
    wc_print_help(stderr, UINT32_MAX);
    return WC_EXIT_USAGE;
  }
  const char *name = argv[1];
  if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help")) {
    const wc_command *topic = argc > 2 ? find_command(argv[2]) : NULL;
    wc_print_help(stdout, topic ? topic->bit : UINT32_MAX);
    return WC_EXIT_PASS;
  }
  if (!strcmp(name, "--version")) {
    wc_print_version();
    return WC_EXIT_PASS;
  }
  if (!strcmp(name, WC_WORKER_COMMAND) && argc == 3)
    wc_serve_after_exec(argv[2], wc_builtin_pairs);
  const wc_command *command = find_command(name);
  return command ? run_command(command, argc - 1, argv + 1) : refuse_command(name);
}

int main(int argc, char **argv) {
  wc_guard_standard_streams();
  return (int)wc_flush_output(dispatch(argc, argv));
}
