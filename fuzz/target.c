#include "target.h"

#include "cases.h"

#include "base/files.h"
#include "base/process.h"
#include "cli/help.h"
#include "cli/options.h"
#include "cli/printer.h"
#include "tools/fuzz/fuzz.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define SELECTION "WARPCHECK_FUZZ_ONLY"

int LLVMFuzzerRunDriver(int *argc, char ***argv, wc_test_one_input *test);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t count, size_t room);
void __sanitizer_cov_8bit_counters_init(uint8_t *first, uint8_t *end);

static wc_arguments arguments;
static wc_session *session;
static const char *import_folder, *export_folder;

static int test_and_export(const uint8_t *data, size_t size) {
  wc_error error;
  LLVMFuzzerTestOneInput(data, size);
  if (!export_case(export_folder, &session->plan, data, size, &error))
    wc_die("%s", error.text);
  return 0;
}

static bool take_value(const char *argument, const char *name, const char **value) {
  const bool matches = strncmp(argument, name, strlen(name)) == 0;
  *value = matches ? argument + strlen(name) : *value;
  return matches;
}

static void sort_arguments(int argc, char **argv, wc_strings *ours, wc_strings *theirs) {
  wc_strings_add(theirs, argv[0]);
  for (int i = 1; i < argc; i++)
    if (!take_value(argv[i], "--import=", &import_folder) &&
        !take_value(argv[i], "--export=", &export_folder))
      wc_strings_add(strncmp(argv[i], "--", 2) == 0 ? ours : theirs, argv[i]);
}

/* For -merge and -fork, libFuzzer starts this program again through a shell, and quotes nothing. So
 * the glob goes to those processes in the environment. */
static const char *selection(const char *chosen, const char *usual) {
  if (chosen)
    setenv(SELECTION, chosen, 1);
  const char *inherited = getenv(SELECTION);
  return inherited ? inherited : usual;
}

static bool prepare_corpus(wc_fuzzer *fuzzer, wc_error *error) {
  if (!arguments.corpus)
    return !import_folder || wc_refuse(error, "--import needs --corpus");
  wc_strings_add(&fuzzer->arguments, arguments.corpus);
  return wc_make_folder(arguments.corpus, error) &&
         (!import_folder || import_cases(import_folder, &session->plan, arguments.corpus, error));
}

static wc_exit load_and_fuzz(wc_fuzzer *fuzzer) {
  wc_error error;
  const wc_exit code = wc_fuzz_load(session);
  if (code)
    return code;
  if (!prepare_corpus(fuzzer, &error))
    return wc_warn("%s", error.text), WC_EXIT_USAGE;
  fuzzer->test = export_folder ? test_and_export : LLVMFuzzerTestOneInput;
  return wc_fuzz_run(session, fuzzer, WC_EXIT_PASS);
}

static wc_exit fuzz(const char *only, wc_strings *ours, wc_fuzzer *fuzzer) {
  wc_error error;
  if (!wc_arguments_parse(WC_FUZZ, (int)ours->count, ours->items, &arguments, &error))
    return wc_warn("%s", error.text), WC_EXIT_USAGE;
  if (arguments.help)
    return wc_print_help(stdout, WC_FUZZ), WC_EXIT_PASS;
  wc_config *config = &arguments.config;
  config->only = selection(config->only, only);
  config->jobs = config->jobs ? config->jobs : 1;
  wc_printer printer = {.heading = stdout, .results = stdout};
  if (!(session = wc_session_open(config, wc_print_event, &printer, &error)))
    return wc_warn("%s", error.text), WC_EXIT_USAGE;
  const wc_exit code = load_and_fuzz(fuzzer);
  wc_session_close(session);
  return code;
}

int fuzz_kernels(const char *only, int argc, char **argv) {
  wc_fuzzer fuzzer = {
      .libfuzzer = {LLVMFuzzerRunDriver, LLVMFuzzerMutate, __sanitizer_cov_8bit_counters_init},
      .verbose = true};
  wc_strings ours = {0};
  wc_strings_add(&ours, "fuzz");
  sort_arguments(argc, argv, &ours, &fuzzer.arguments);
  /* A replay command names the program, which lies in the folder beside this one's. */
  const char *slash = strrchr(argv[0], '/');
  program_invocation_name =
      wc_format("%.*s../bin/warpcheck", slash ? (int)(slash + 1 - argv[0]) : 0, argv[0]);
  wc_catch_interrupts();
  const wc_exit code = fuzz(only, &ours, &fuzzer);
  wc_arguments_free(&arguments);
  wc_strings_free(&fuzzer.arguments);
  wc_strings_free(&ours);
  return (int)code;
}
