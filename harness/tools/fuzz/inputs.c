#include "tools/fuzz/inputs.h"

#include "campaign/result.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LEAST_COSTLY_WORK = 1 << 17 }; /* about 2 ms */
enum { FIRST_CASES = 8, MOST_TRIES = 1000 };

/* The worker's state is global, because libFuzzer's callbacks take no context. */
static struct {
  const wc_plan *plan;
  const wc_fuzzer *fuzzer;
  wc_guidance *guidance;
  wc_shared_state *shared_state;
  wc_fuzz_slot *slot;
  wc_fuzzed_entry *entries;
  /* The work done on small inputs, less twice that on large ones. While it is negative, the mutator
   * makes only small inputs, so large ones take at most a third of the work. */
  int64_t balance;
} self;

/* Whether the entry has had too few cases. Such entries are preferred, so that even a short run
 * checks every one, unless its subject skips nearly every case. */
static bool lags(const wc_fuzzed_entry *entry) {
  return !entry->closed && entry->nonempty < FIRST_CASES && entry->runs < MOST_TRIES;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed) {
  wc_choices choices;
  wc_choices_read(&choices, data, size);
  wc_mutate_choices(&choices, self.guidance, self.fuzzer->libfuzzer.mutate, seed, self.balance < 0);
  const size_t entry = seed % self.plan->entries.count;
  if (lags(&self.entries[entry]))
    choices.entry = (uint16_t)entry;
  return wc_choices_write(&choices, data, room);
}

static size_t open_entry_from(size_t wanted) {
  const size_t count = self.plan->entries.count;
  for (size_t i = 0; i < count; i++) {
    const wc_fuzzed_entry *entry = &self.entries[(wanted + i) % count];
    if (!entry->closed && entry->runs < self.plan->cases)
      return (wanted + i) % count;
  }
  self.slot->finished = true;
  _exit(WC_EXIT_PASS);
}

static void count(size_t entry, const wc_tally *tally) {
  self.entries[entry].runs++;
  self.entries[entry].nonempty += tally->nonempty;
  wc_tally_add(&self.slot->tallies[entry], tally);
}

/* libFuzzer keeps an input for any new count of a block, and large cases have the most of those.
 * So that the corpus stays quick to run, a costly case shows only the blocks that none has reached.
 */
static void discount_if_costly(wc_guidance *guidance) {
  static uint8_t reached[sizeof guidance->blocks];
  const bool costly = guidance->work >= LEAST_COSTLY_WORK;
  for (size_t i = 0; i < sizeof reached; i += sizeof(uint64_t)) {
    uint64_t any;
    memcpy(&any, &guidance->blocks[i], sizeof any);
    for (size_t block = i; any && block < i + sizeof any; block++) {
      const uint8_t count = guidance->blocks[block];
      guidance->blocks[block] = costly && reached[block] ? 0 : count;
      reached[block] |= count;
    }
  }
}

int wc_fuzz_input(const uint8_t *data, size_t size) {
  wc_shared_state *shared_state = self.shared_state;
  wc_choices choices;
  wc_choices_read(&choices, data, size);
  const size_t entry = open_entry_from(choices.entry);
  self.slot->entry = entry;
  shared_state->tally = (wc_tally){0};
  wc_shared_state_enter(shared_state, WC_PHASE_STARTING);
  self.guidance->work = 0;
  wc_serve_choices(entry, &choices);
  const wc_verdict verdict = shared_state->outcome.verdict;
  if (verdict != WC_PASSED && verdict != WC_SKIPPED && verdict != WC_REJECTED) {
    shared_state->reported = true;
    _exit(WC_EXIT_FAULT);
  }
  shared_state->tally.skipped +=
      verdict == WC_REJECTED; /* a pair may refuse what its draws allow */
  discount_if_costly(self.guidance);
  self.balance += (int64_t)self.guidance->work * (choices.widest > WC_SMALL_SIZE_BITS ? -2 : 1);
  count(entry, &shared_state->tally);
  wc_shared_state_enter(shared_state, WC_PHASE_IDLE);
  return 0;
}

const wc_shared_state *wc_fuzz_latest(size_t *entry) {
  *entry = self.slot->entry;
  return self.shared_state;
}

/* The subject may call exit too, but not between cases. */
static void note_exit(int status, void *unused) {
  (void)unused;
  self.slot->finished = status == 0 && self.shared_state->phase == WC_PHASE_IDLE;
}

static void add_flag(wc_strings *argv, const char *name, uint64_t value) {
  char *flag = wc_format("-%s=%llu", name, (unsigned long long)value);
  wc_strings_add(argv, flag);
  free(flag);
}

/* Ours come first, so that the fuzzer's own arguments override them. */
static wc_strings arguments_for(const wc_fuzzer *fuzzer, uint32_t seed) {
  /* Crashes and hangs are for the emulator and the supervisor to judge. */
  static const char *const off[] = {"handle_segv", "handle_bus", "handle_abrt",  "handle_ill",
                                    "handle_fpe",  "timeout",    "rss_limit_mb", "detect_leaks"};
  wc_strings argv = {0};
  wc_strings_add(&argv, fuzzer->arguments.items[0]);
  for (size_t i = 0; i < WC_COUNT(off); i++)
    add_flag(&argv, off[i], 0);
  add_flag(&argv, "seed", seed ? seed : 1); /* it takes 0 for a random one */
  add_flag(&argv, "max_len", WC_MAX_CHOICES_SIZE);
  add_flag(&argv, "entropic_scale_per_exec_time", 1);
  wc_strings_add(&argv, "-exact_artifact_path=/dev/null");
  for (size_t i = 1; i < fuzzer->arguments.count; i++)
    wc_strings_add(&argv, fuzzer->arguments.items[i]);
  return argv;
}

void wc_fuzz_serve(const wc_plan *plan, const wc_fuzzer *fuzzer, uint32_t seed,
                   wc_shared_state *shared_state, wc_fuzz_slot *slot, wc_fuzzed_entry *entries) {
  const wc_worker_options options = {.slots = 1, .threads = 1, .quiet = !fuzzer->verbose};
  wc_serve_open(plan, &options, shared_state);
  self.plan = plan;
  self.fuzzer = fuzzer;
  self.shared_state = shared_state;
  self.slot = slot;
  self.entries = entries;
  if (!(self.guidance = dlsym(RTLD_DEFAULT, WC_GUIDANCE_SYMBOL)))
    wc_die("the emulator's runtime is of another version: %s", dlerror());
  self.guidance->enabled = true;
  uint8_t *blocks = self.guidance->blocks;
  fuzzer->libfuzzer.add_counters(blocks, blocks + sizeof self.guidance->blocks);
  on_exit(note_exit, NULL);
  wc_shared_state_enter(shared_state, WC_PHASE_IDLE);
  wc_strings argv = arguments_for(fuzzer, seed);
  int argc = (int)argv.count;
  exit(fuzzer->libfuzzer.run_driver(&argc, &argv.items, fuzzer->test));
}
