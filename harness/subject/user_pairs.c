#include "subject/user_pairs.h"

#include "base/memory.h"
#include "base/process.h"
#include "subject/pair_copy.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define USUAL_BENCH "n=2^24 pattern=uniform"

enum { LOAD_SECONDS = 20 };

typedef struct {
  const wc_pair *pair;
  const wc_pair_file *file;
} user_pair;

static wc_pair_file files[WC_MAX_USER_PAIRS];
static user_pair pairs[WC_MAX_USER_PAIRS];
static size_t file_count, pair_count;

/* What the libraries in this process offered as they were loaded. `offer_count` counts those that
 * found no room too. */
static struct {
  uint32_t version;
  const wc_pair *pair;
} offers[WC_MAX_USER_PAIRS];
static size_t offer_count;

void wc_offer_pair(uint32_t version, const wc_pair *pair) {
  if (offer_count < WC_MAX_USER_PAIRS) {
    offers[offer_count].version = version;
    offers[offer_count].pair = pair;
  }
  offer_count++;
}

static const wc_pair *offered(const char *name) {
  for (size_t i = 0; i < offer_count && i < WC_MAX_USER_PAIRS; i++)
    if (strcmp(offers[i].pair->name, name) == 0)
      return offers[i].pair;
  return NULL;
}

wc_test_function *wc_pair_test(const wc_pair *pair) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  const wc_pair_file *file = wc_pair_file_of(pair);
  if (!file || pair->test)
    return pair->test;
  pthread_mutex_lock(&lock);
  const wc_pair *real = offered(pair->name);
  if (!real && dlopen(file->library, RTLD_NOW))
    real = offered(pair->name);
  pthread_mutex_unlock(&lock);
  return real ? real->test : NULL;
}

typedef struct {
  bool whole;
  wc_error error;
  wc_pair_copies copies;
} description;

static bool explain_loader(const char *complaint, wc_error *error) {
  static const char undefined[] = "undefined symbol: ";
  const char *name = strstr(complaint, undefined);
  if (!name)
    return wc_refuse(error, "cannot load it: %s", complaint);
  name += strlen(undefined);
  if (strncmp(name, "wc_", 3) == 0)
    return wc_refuse(error, "this warpcheck has no function %s; include <warpcheck/pair.h>", name);
  return wc_refuse(error, "%s is used but not defined; #include the .c file that defines it", name);
}

static bool describe(const char *library, wc_pair_copies *copies, wc_error *error) {
  const size_t first = offer_count;
  if (!dlopen(library, RTLD_NOW))
    return explain_loader(dlerror(), error);
  if (offer_count == first)
    return wc_refuse(error, "it has no WC_PAIR(NAME, .test = ...), and no model, which is a "
                            "function called NAME_ref; see `warpcheck new model`");
  if (offer_count > WC_MAX_USER_PAIRS)
    return wc_refuse(error, "a run has at most %d pairs", WC_MAX_USER_PAIRS);
  for (size_t i = first; i < offer_count; i++) {
    if (offers[i].version != WC_PAIR_VERSION)
      return wc_refuse(error,
                       "it includes version %u of pair.h, and this warpcheck has version %d; "
                       "include <warpcheck/pair.h>, not a copy",
                       offers[i].version, WC_PAIR_VERSION);
    if (!wc_pair_copy(copies, offers[i].pair, error))
      return false;
  }
  return true;
}

typedef struct {
  const char *library;
  description *out;
} request;

static int answer(const void *argument) {
  const request *asked = argument;
  asked->out->whole = describe(asked->library, &asked->out->copies, &asked->out->error);
  return 0;
}

static void ask_child(const request *asked) {
  wc_text output = {0};
  description *out = asked->out;
  const wc_process_result result = wc_run_function(answer, asked, LOAD_SECONDS, &output, &output);
  if (!wc_process_ok(result) || (!out->whole && !out->error.text[0])) {
    out->whole = false;
    wc_error_set(&out->error,
                 "it %s as it was loaded; check its constructors, and that each list in WC_PAIR "
                 "ends in {0} or NULL%s%s",
                 result.end == WC_PROCESS_EXITED ? "crashed or exited" : "did not finish",
                 output.length ? "\n" : "", wc_text_str(&output));
  }
  wc_text_free(&output);
}

static wc_pair_file *forget_source(const char *source) {
  wc_pair_file *file = files;
  while (file < files + file_count && strcmp(file->source, source) != 0)
    file++;
  size_t kept = 0;
  for (size_t i = 0; i < pair_count; i++)
    if (pairs[i].file != file || !pairs[i].pair->test)
      pairs[kept++] = pairs[i];
  const bool forgotten = kept < pair_count;
  pair_count = kept;
  return forgotten ? file : &files[file_count];
}

bool wc_user_pairs_adopt(const wc_pair_file *file, const wc_pair *const *adopted, size_t count,
                         wc_error *error) {
  wc_pair_file *place = forget_source(file->source);
  if (count > WC_MAX_USER_PAIRS - pair_count || place == files + WC_MAX_USER_PAIRS)
    return wc_refuse(error, "a run has at most %d pairs and models", WC_MAX_USER_PAIRS);
  for (size_t i = 0; i < count; i++)
    for (size_t k = 0; k < pair_count; k++)
      if (strcmp(adopted[i]->name, pairs[k].pair->name) == 0)
        return wc_refuse(error, "%s has a %s called %s too", pairs[k].file->source,
                         pairs[k].pair->test ? "model" : "pair", pairs[k].pair->name);
  free(place->source);
  free(place->library);
  wc_strings_free(&place->settings);
  *place = (wc_pair_file){wc_strdup(file->source), wc_strdup(file->library), {0}};
  wc_strings_add_all(&place->settings, &file->settings);
  file_count += place == files + file_count;
  for (size_t i = 0; i < count; i++)
    pairs[pair_count++] = (user_pair){adopted[i], place};
  return true;
}

static bool adopt(wc_pair_copies *copies, const char *source, const char *library,
                  wc_error *error) {
  const wc_pair *adopted[WC_MAX_FILE_PAIRS];
  for (size_t i = 0; i < copies->count; i++) {
    wc_pair *pair = &copies->pairs[i];
    pair->test = NULL; /* its address meant something only in the child */
    pair->bench = pair->bench ? pair->bench : USUAL_BENCH;
    adopted[i] = pair;
  }
  return wc_user_pairs_adopt(&(wc_pair_file){(char *)source, (char *)library, {0}}, adopted,
                             copies->count, error);
}

/* The child writes its description to shared memory at the same address, so its pointers are valid
 * here too. That memory then becomes read-only, since workers inherit it. */
static bool add(const char *source, const char *library, bool here, wc_error *error) {
  for (size_t i = 0; i < file_count; i++)
    if (strcmp(files[i].library, library) == 0)
      return true;
  description *out = wc_share(1, sizeof *out);
  if (here)
    answer(&(request){library, out});
  else
    ask_child(&(request){library, out});
  const bool adopted = out->whole && adopt(&out->copies, source, library, error);
  if (mprotect(out, sizeof *out, PROT_READ) != 0)
    wc_die("cannot protect memory: %s", strerror(errno));
  if (adopted)
    return true;
  wc_error_set(error, "the pair %s: %.4000s", source, out->whole ? error->text : out->error.text);
  munmap(out, sizeof *out);
  return false;
}

bool wc_user_pairs_add(const char *source, const char *library, wc_error *error) {
  return add(source, library, false, error);
}

bool wc_user_pairs_add_here(const char *library, wc_error *error) {
  return add(library, library, true, error);
}

const wc_pair *const *wc_user_pairs_before(const wc_pair *const *others) {
  static const wc_pair **all;
  size_t count = 0;
  while (others[count])
    count++;
  all = wc_resize(all, pair_count + count + 1, sizeof(wc_pair *));
  for (size_t i = 0; i <= pair_count + count; i++)
    all[i] = i < pair_count ? pairs[i].pair : others[i - pair_count];
  return all;
}

const wc_pair_file *wc_pair_file_of(const wc_pair *pair) {
  for (size_t i = 0; i < pair_count; i++)
    if (pair == pairs[i].pair)
      return pairs[i].file;
  return NULL;
}

const wc_pair_file *wc_pair_file_at(size_t index) {
  return index < file_count ? &files[index] : NULL;
}
