#include "cli/options.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "base/suggest.h"
#include "cli/option_table.h"
#include "pairs/pairs.h"
#include "subject/build.h"
#include "subject/traits.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

enum { FIRST_CODE = 256, MOST_REPETITIONS = 1000000 };

static bool number(const char *text, uint64_t least, uint64_t most, uint64_t *value,
                   wc_error *error) {
  return (wc_count_parse(text, value) == WC_NUMBER_OK && *value >= least && *value <= most) ||
         wc_refuse(error, "\"%s\" is not a whole number from %" PRIu64 " to %" PRIu64, text, least,
                   most);
}

static bool small_number(const char *text, uint32_t least, uint32_t most, uint32_t *value,
                         wc_error *error) {
  uint64_t wide = 0;
  const bool ok = number(text, least, most, &wide, error);
  *value = (uint32_t)wide;
  return ok;
}

static bool seconds(const char *text, bool zero, double *value, wc_error *error) {
  wc_scalar parsed;
  const bool ok = wc_scalar_parse(WC_F64, text, &parsed) == WC_NUMBER_OK && parsed.f64 < 1e9 &&
                  (parsed.f64 > 0 || (zero && parsed.f64 == 0));
  *value = parsed.f64;
  return ok || wc_refuse(error, "\"%s\" is not a positive number of seconds", text);
}

static bool percentage(const char *text, double *value, wc_error *error) {
  wc_scalar parsed = {0};
  const bool ok = wc_scalar_parse(WC_F64, text, &parsed) == WC_NUMBER_OK;
  *value = parsed.f64;
  return (ok && *value >= 0 && *value <= 100) ||
         wc_refuse(error, "\"%s\" is not a number from 0 to 100", text);
}

static bool backend(const char *text, wc_config *config, wc_error *error) {
  static const char *const names[] = {
      [WC_USE_AUTO] = "auto", [WC_USE_GPU] = "gpu", [WC_USE_EMU] = "emu"};
  for (size_t i = 0; i < WC_COUNT(names); i++)
    if (strcmp(text, names[i]) == 0)
      return config->backend = (wc_backend_choice)i, true;
  return wc_refuse(error, "\"%s\" is none of auto, gpu and emu", text);
}

static bool frontend(const char *text, wc_config *config, wc_error *error) {
  return wc_frontend_from_name(text, &config->frontend) ||
         wc_refuse(error, "\"%s\" is none of auto, source and ptx", text);
}

static bool jitter(const char *text, wc_config *config, wc_error *error) {
  static const char *const names[] = {
      [WC_JITTER_AUTO] = "auto", [WC_JITTER_OFF] = "off", [WC_JITTER_ALWAYS] = "always"};
  for (config->jitter = 0; config->jitter < WC_COUNT(names); config->jitter++)
    if (strcmp(text, names[config->jitter]) == 0)
      return true;
  return wc_refuse(error, "\"%s\" is none of auto, off and always", text);
}

static bool are_words(const char *text, wc_error *error) {
  wc_strings words = {0};
  const bool ok = wc_split_words(text, &words, error);
  wc_strings_free(&words);
  return ok;
}

static bool devices(const char *text, wc_config *config, wc_error *error) {
  config->all_devices = strcmp(text, "all") == 0;
  if (config->all_devices)
    return true;
  char *copy = wc_strdup(text);
  bool ok = true;
  config->device_count = 0;
  for (char *rest = copy, *item; ok && (item = strsep(&rest, ","));) {
    uint32_t device = 0;
    ok = small_number(item, 0, WC_MAX_DEVICES - 1, &device, error);
    for (uint32_t i = 0; ok && i < config->device_count; i++)
      ok = config->devices[i] != (int32_t)device || wc_refuse(error, "%u is named twice", device);
    if (ok)
      config->devices[config->device_count++] = (int32_t)device;
  }
  free(copy);
  return ok;
}

static bool shard(const char *text, wc_config *config, wc_error *error) {
  char *copy = wc_strdup(text), *count = copy;
  const char *index = strsep(&count, "/");
  const bool ok = count && number(count, 1, UINT32_MAX, &config->shards, error) &&
                  number(index, 0, config->shards - 1, &config->shard, error);
  free(copy);
  return ok || wc_refuse(error, "\"%s\" is not I/N with 0 <= I < N", text);
}

static bool tier(const char *text, wc_config *config, wc_error *error) {
  for (config->tier = WC_TIER_QUICK; strcmp(text, wc_tier_name(config->tier)) != 0; config->tier++)
    if (config->tier == WC_TIER_HUGE)
      return wc_refuse(error, "\"%s\" is none of quick, standard and huge", text);
  return true;
}

static const char *add_up(wc_text *all, const char *separator, const char *more) {
  wc_text_printf(all, "%s%s", all->length ? separator : "", more);
  return all->data;
}

static bool apply(option_id id, const char *text, wc_arguments *arguments, wc_error *error) {
  wc_config *config = &arguments->config;
  wc_traits traits = wc_default_traits();
  switch (id) {
  case OPTION_BACKEND:
    return backend(text, config, error);
  case OPTION_FRONTEND:
    return frontend(text, config, error);
  case OPTION_ONLY:
    config->only = add_up(&arguments->only, "|", text);
    return true;
  case OPTION_SEED:
    return arguments->has_seed = true, number(text, 0, UINT64_MAX, &config->seed, error);
  case OPTION_CASES:
    return number(text, 1, INT64_MAX, &config->cases, error);
  case OPTION_TIME:
    return seconds(text, false, &config->seconds, error);
  case OPTION_TIMEOUT:
    return seconds(text, false, &config->timeout, error);
  case OPTION_SHRINK:
    return seconds(text, true, &config->shrink_seconds, error);
  case OPTION_TIER:
    return tier(text, config, error);
  case OPTION_JOBS:
    return small_number(text, 1, WC_MAX_JOBS / 2, &config->jobs, error);
  case OPTION_DEVICE:
    return devices(text, config, error);
  case OPTION_SHARD:
    return arguments->has_shard = true, shard(text, config, error);
  case OPTION_TRAITS:
    config->traits = add_up(&arguments->traits, " ", text);
    return wc_traits_add(&traits, config->traits, error);
  case OPTION_CALL:
    return config->call = text, true;
  case OPTION_AGAINST:
    return config->against = text, true;
  case OPTION_OUT:
    return config->out = text, *text || wc_refuse(error, "the path is empty");
  case OPTION_CORPUS:
    return arguments->corpus = text, *text || wc_refuse(error, "the path is empty");
  case OPTION_REGRESSIONS:
    wc_strings_add(&config->regressions, text);
    return *text || wc_refuse(error, "the path is empty");
  case OPTION_BASELINE:
    return arguments->baseline = text, *text || wc_refuse(error, "the path is empty");
  case OPTION_SANITIZE:
    return config->sanitize = true;
  case OPTION_JITTER:
    return jitter(text, config, error);
  case OPTION_STRICT:
    return config->strict = true;
  case OPTION_SUPPRESS:
    wc_strings_add(&config->suppressions, text);
    return *text || wc_refuse(error, "the path is empty");
  case OPTION_SCHEDULES:
    return number(text, 1, UINT32_MAX, &arguments->schedules, error);
  case OPTION_WARMUP:
    return small_number(text, 0, MOST_REPETITIONS, &config->warmups, error);
  case OPTION_REPETITIONS:
    return small_number(text, 1, MOST_REPETITIONS, &config->repetitions, error);
  case OPTION_JSON:
    return arguments->json = true;
  case OPTION_SAMPLE:
    return number(text, 1, UINT32_MAX, &arguments->mutation.sample, error);
  case OPTION_MUTANTS:
    return arguments->mutation.keys = text, true;
  case OPTION_MIN_SCORE:
    return percentage(text, &arguments->mutation.least_score, error);
  case OPTION_EQUIVALENT:
    return arguments->mutation.equivalents = text, true;
  case OPTION_RESUME:
    return arguments->mutation.resume = true;
  case OPTION_DRY_RUN:
    return arguments->mutation.list = true;
  case OPTION_NVCC_FLAGS:
    config->nvcc_flags = add_up(&arguments->nvcc_flags, " ", text);
    return are_words(text, error);
  default:
    return arguments->help = true;
  }
}

static bool is_assignment(const char *word) {
  const size_t name =
      strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:");
  return name > 0 && word[name] == '=' && access(word, F_OK) != 0;
}

static bool unknown_option(const char *word, wc_error *error) {
  wc_suggestion suggestion = {.typed = word};
  for (size_t i = 0; i < OPTION_COUNT; i++) {
    char *known = wc_format("--%s", option_table[i].name);
    wc_suggest(&suggestion, known);
    free(known);
  }
  return wc_refuse(error, "unknown option %s%s", word, suggestion.text);
}

static bool take(wc_command_bit command, int code, char **argv, wc_arguments *arguments,
                 wc_error *error) {
  if (code == ':')
    return wc_refuse(error, "%s needs a value", argv[optind - 1]);
  if (code == '?')
    return unknown_option(optopt > 0 && optopt < FIRST_CODE ? (char[]){'-', (char)optopt, 0}
                                                            : argv[optind - 1],
                          error);
  if (code == 'I' || code == 'D') {
    char *flag = wc_format("-%c%s", code, optarg);
    wc_strings_add(&arguments->config.preprocessor, flag);
    wc_strings_add(&arguments->config.arguments, flag);
    free(flag);
    return *optarg || wc_refuse(error, "-%c needs a value", code);
  }
  const option_id id = code == 'h' ? OPTION_HELP : (option_id)(code - FIRST_CODE);
  if (!(option_table[id].commands & command))
    return wc_refuse(error, "%s takes no --%s", argv[0], option_table[id].name);
  if (id != OPTION_SHARD && id != OPTION_OUT) {
    char *word =
        wc_format("--%s%s%s", option_table[id].name, optarg ? "=" : "", optarg ? optarg : "");
    wc_strings_add(&arguments->config.arguments, word);
    free(word);
  }
  return apply(id, optarg ? optarg : "", arguments, error) ||
         wc_refuse(error, "--%s: %s", option_table[id].name, error->text);
}

static void take_operand(wc_command_bit command, const char *word, wc_arguments *arguments) {
  if ((command & (CAMPAIGNS | WC_EVAL | WC_BENCH)) && is_assignment(word)) {
    wc_strings_add(&arguments->config.settings, word);
    return;
  }
  const bool is_case_file = command == WC_REPLAY && arguments->operands.count == 0;
  const bool is_model =
      command == WC_BUILD && arguments->operands.count && wc_ends_with(word, ".c");
  if (((command & TAKE_SUBJECTS) && !is_case_file) || is_model)
    wc_strings_add(&arguments->config.paths, word);
  wc_strings_add(&arguments->operands, word);
}

static int count_own_words(int argc, char **argv) {
  int count = 0;
  while (count < argc && strcmp(argv[count], "--") != 0)
    count++;
  return count;
}

/* The words start at the --. A launcher has its options first, so the program may follow that. */
static void take_program_words(char **words, int count, wc_arguments *arguments) {
  for (int i = 0; i < count; i++) {
    wc_strings_add(&arguments->config.arguments, words[i]);
    if (i > 0)
      wc_strings_add(arguments->operands.count ? &arguments->program_arguments
                                               : &arguments->operands,
                     words[i]);
  }
}

bool wc_arguments_parse(wc_command_bit command, int argc, char **argv, wc_arguments *arguments,
                        wc_error *error) {
  *arguments = (wc_arguments){.config = wc_default_config(), .schedules = 1};
  const int all = argc;
  argc = command == WC_EXEC ? count_own_words(argc, argv) : argc;
  arguments->config.command = argv[0];
  arguments->config.pairs = wc_builtin_pairs;
  const char *usual = getenv(WC_FRONTEND_VARIABLE);
  if (usual && *usual && !frontend(usual, &arguments->config, error))
    return wc_refuse(error, WC_FRONTEND_VARIABLE ": %s", error->text);
  struct option longs[OPTION_COUNT + 1] = {{0}};
  for (int i = 0; i < OPTION_COUNT; i++)
    longs[i] = (struct option){option_table[i].name,
                               option_table[i].value ? required_argument : no_argument, NULL,
                               FIRST_CODE + i};
  optind = 0;
  for (int code; (code = getopt_long(argc, argv, ":hI:D:", longs, NULL)) != -1;)
    if (!take(command, code, argv, arguments, error))
      return false;
  for (int i = optind; i < argc; i++) {
    take_operand(command, argv[i], arguments);
    if (i == optind && strcmp(argv[i - 1], "--") == 0)
      wc_strings_add(&arguments->config.arguments, "--");
    wc_strings_add(&arguments->config.arguments, argv[i]);
  }
  take_program_words(argv + argc, all - argc, arguments);
  if (arguments->has_shard && !arguments->has_seed)
    return wc_refuse(error, "--shard needs --seed, so that all shards make the same cases");
  arguments->mutation.seed_is_given = arguments->has_seed;
  uint32_t fresh = 0;
  if (!arguments->has_seed)
    arguments->config.seed = getrandom(&fresh, sizeof fresh, 0) > 0 ? fresh : (uint64_t)getpid();
  return true;
}

void wc_arguments_free(wc_arguments *arguments) {
  wc_strings_free(&arguments->config.paths);
  wc_strings_free(&arguments->config.preprocessor);
  wc_strings_free(&arguments->config.settings);
  wc_strings_free(&arguments->config.regressions);
  wc_strings_free(&arguments->config.arguments);
  wc_strings_free(&arguments->config.suppressions);
  wc_strings_free(&arguments->program_arguments);
  wc_strings_free(&arguments->operands);
  wc_text_free(&arguments->only);
  wc_text_free(&arguments->traits);
  wc_text_free(&arguments->nvcc_flags);
}
