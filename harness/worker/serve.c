#include "worker/serve.h"

#include "base/files.h"
#include "subject/lines.h"
#include "trial/run/execute.h"
#include "trial/run/modules.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
  const wc_plan *plan;
  const wc_worker_options *options;
  const wc_backend *backend;
  wc_modules modules;
  int output;
} worker;

typedef struct {
  worker *worker;
  const wc_channel_end *channel;
} server;

/* The backend's report hook takes no context, so it finds its slot's shared state here. A finding
 * on a thread that the subject started goes to the first slot. */
static wc_shared_state *first_shared_state;
static _Thread_local wc_shared_state *own_shared_state;

static const wc_suppressions *suppressions;
static const wc_entry *_Atomic running_entry; /* the emulator runs one at a time */

static void (*save_counts)(void); /* the backend's, once it is open */

_Noreturn static void exit_with_outcome(wc_shared_state *shared_state) {
  if (save_counts)
    save_counts();
  shared_state->outcome.fatal = true;
  shared_state->reported = true;
  _exit(WC_EXIT_FAULT);
}

_Noreturn static void ask_for_restart(wc_shared_state *shared_state) {
  shared_state->restart = true;
  _exit(WC_EXIT_PASS);
}

/* The emulator may lack the room for a grid that is sized to a large device. If it lacks something
 * else, the cases on its usual device will say so. */
static bool is_campaign_on_other_device(const wc_shared_state *shared_state) {
  return shared_state->patience > 0 && wc_record_find(&shared_state->record, "multiprocessors");
}

static uint64_t offset_in_library(const void *pc) {
  Dl_info module;
  return pc && dladdr(pc, &module) ? (uintptr_t)pc - (uintptr_t)module.dli_fbase : 0;
}

/* Only the emulator calls these two, and it has one slot. */
static void count_waived(const wc_finding *finding) {
  const wc_site *site = &finding->sites[0];
  wc_tally_strict_place(&first_shared_state->tally, offset_in_library(site->pc), site->file,
                        site->line);
}

static void note_approximation(void) { first_shared_state->tally.approximate = true; }

static wc_counter *find_suppression(const wc_finding *finding) {
  if (finding->unsupported || !running_entry || !wc_may_suppress(suppressions, finding->kind))
    return NULL;
  wc_counter *counter = NULL;
  bool has_line = false;
  for (uint32_t i = 0; !counter && i < finding->site_count; i++) {
    const wc_place place = {finding->sites[i], offset_in_library(finding->sites[i].pc)};
    char *file = NULL;
    uint32_t line = 0;
    if (wc_place_line(running_entry->library, &place, &file, &line)) {
      counter = wc_suppression_of(suppressions, finding->kind, file, line);
      has_line = true;
    }
    free(file);
  }
  return has_line ? counter
                  : wc_suppression_of(suppressions, finding->kind, running_entry->subject, 0);
}

static void report(const wc_finding *finding) {
  wc_shared_state *shared_state = own_shared_state ? own_shared_state : first_shared_state;
  if (finding->unsupported && is_campaign_on_other_device(shared_state)) {
    wc_shared_state_skip(shared_state, finding->message);
    ask_for_restart(shared_state);
  }
  wc_outcome *outcome = &shared_state->outcome;
  *outcome = (wc_outcome){.verdict = finding->unsupported ? WC_UNABLE : WC_FAILED,
                          .kind = finding->kind,
                          .place_count = finding->site_count};
  memcpy(outcome->message, finding->message, sizeof finding->message);
  if (shared_state->phase == WC_PHASE_PAIR && finding->site_count && !finding->sites[0].on_device) {
    outcome->verdict = WC_PAIR_ERROR;
    snprintf(outcome->message, sizeof outcome->message, "in the pair, not the subject: %.400s",
             finding->message);
  }
  for (uint32_t i = 0; i < finding->site_count; i++)
    outcome->places[i] = (wc_place){finding->sites[i], offset_in_library(finding->sites[i].pc)};
  exit_with_outcome(shared_state);
}

_Noreturn static void give_up(const char *doing, const char *cause) {
  wc_outcome *outcome = &own_shared_state->outcome;
  *outcome = (wc_outcome){.verdict = WC_UNABLE};
  snprintf(outcome->message, sizeof outcome->message, "cannot %s: %.400s", doing, cause);
  exit_with_outcome(own_shared_state);
}

static void require(const worker *self, wc_cuda_error error, const char *doing) {
  if (error)
    give_up(doing, self->backend->error_name(error));
}

static void open_backend(worker *self) {
  const wc_plan *plan = self->plan;
  const bool gpu = plan->backend == WC_BACKEND_GPU;
  char *path = wc_library_path(gpu ? WC_GPU_LIBRARY : WC_EMU_LIBRARY);
  void *library = wc_open_cuda_library(path, RTLD_NOW | (gpu ? RTLD_LOCAL : RTLD_GLOBAL));
  free(path);
  self->backend = library ? dlsym(library, WC_BACKEND_SYMBOL) : NULL;
  if (!self->backend)
    give_up("load the backend", dlerror());
  const wc_backend_config config = {.device = self->options->device,
                                    .emulated_devices = plan->emulated_devices,
                                    .strict = plan->strict,
                                    .plain_memory = plan->plain_memory,
                                    .threaded = self->options->slots > 1,
                                    .report = report,
                                    .count_in = find_suppression,
                                    .waived = count_waived,
                                    .approximated = note_approximation,
                                    .work = &first_shared_state->work};
  require(self, self->backend->open(&config), "open the device");
  save_counts = self->backend->save_counts;
}

static const wc_loaded_entry *load_code(worker *self, size_t entry) {
  wc_error error;
  const wc_loaded_entry *code = wc_modules_get(&self->modules, entry, &error);
  if (!code)
    give_up("load the subject", error.text);
  return code;
}

/* Whether reloading the subject is not enough after this outcome: a stray write or a leak may have
 * changed more of the process than the subject's own variables. */
static bool does_damage(const wc_outcome *outcome) {
  return wc_verdicts[outcome->verdict].taints_worker ||
         (outcome->verdict == WC_FAILED &&
          (outcome->kind == WC_FAULT_OUT_OF_BOUNDS || outcome->kind == WC_FAULT_LEAK));
}

static wc_setup set_up(worker *self, size_t entry, wc_mode mode, const wc_case *overrides) {
  running_entry = &self->plan->entries.items[entry];
  return (wc_setup){.plan = self->plan,
                    .entry = &self->plan->entries.items[entry],
                    .code = load_code(self, entry),
                    .modules = &self->modules,
                    .overrides = overrides,
                    .mode = mode,
                    .shared_state = own_shared_state,
                    .threads = self->options->threads,
                    .output = self->output};
}

static void run_job(const server *self, wc_slot *slot, wc_modules *jittered, const wc_job *job,
                    const wc_case *overrides) {
  wc_shared_state *shared_state = self->channel->shared_state;
  wc_setup setup = set_up(self->worker, job->entry, job->mode, overrides);
  setup.jittered = jittered;
  while (shared_state->done < job->count && !shared_state->stop) {
    if (!wc_execute(&setup, slot, job->first + shared_state->done * job->stride))
      ask_for_restart(shared_state);
    if (shared_state->outcome.fatal)
      exit_with_outcome(shared_state);
    if (shared_state->outcome.verdict != WC_PASSED && shared_state->outcome.verdict != WC_SKIPPED)
      return;
    shared_state->done++;
  }
}

_Noreturn static void *serve_channel(void *argument) {
  const server *self = argument;
  const wc_backend *backend = self->worker->backend;
  own_shared_state = self->channel->shared_state;
  wc_slot slot;
  if (backend->join)
    require(self->worker, backend->join(), "open the device");
  require(self->worker, wc_slot_open(&slot, backend), "make a stream");
  wc_modules jittered;
  wc_modules_open_jittered(&jittered, &self->worker->plan->entries, backend);
  wc_job job;
  wc_case overrides;
  bool damaged = false;
  while (wc_read_all(self->channel->socket, &job, sizeof job) &&
         wc_case_receive(self->channel->socket, &overrides)) {
    if (own_shared_state->renew) {
      own_shared_state->renew = false;
      require(self->worker, backend->wait_all(), "finish the work of earlier cases");
      wc_modules_renew(&self->worker->modules);
      wc_modules_renew(&jittered);
    }
    run_job(self, &slot, &jittered, &job, &overrides);
    if (save_counts)
      save_counts();
    damaged |= does_damage(&own_shared_state->outcome);
    own_shared_state->renewable = self->worker->options->slots == 1 && !damaged &&
                                  wc_modules_can_renew(&self->worker->modules);
    wc_case_free(&overrides);
    wc_shared_state_enter(own_shared_state, WC_PHASE_IDLE);
    fflush(stdout);
    if (!wc_write_all(self->channel->socket, "", 1))
      break;
  }
  _exit(WC_EXIT_PASS);
}

/* Standard output is for results alone, so what the subject prints goes to standard error. */
static int redirect_streams(bool quiet) {
  const int output = dup(STDOUT_FILENO), nothing = open("/dev/null", O_RDWR);
  dup2(nothing, STDIN_FILENO);
  if (quiet)
    dup2(nothing, STDERR_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return output;
}

static void open_worker(worker *self, const wc_plan *plan, const wc_worker_options *options,
                        wc_shared_state *shared_state) {
  *self = (worker){.plan = plan, .options = options, .output = redirect_streams(options->quiet)};
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* crashes are routine here */
  first_shared_state = own_shared_state = shared_state;
  suppressions = plan->suppressions;
  open_backend(self);
  wc_modules_open(&self->modules, &plan->entries, self->backend);
}

void wc_serve(const wc_plan *plan, const wc_worker_options *options,
              const wc_channel_end *channels) {
  worker self;
  open_worker(&self, plan, options, channels[0].shared_state);
  server servers[WC_MAX_JOBS] = {{&self, &channels[0]}};
  for (uint32_t i = 1; i < options->slots; i++) {
    pthread_t thread;
    servers[i] = (server){&self, &channels[i]};
    const int error = pthread_create(&thread, NULL, serve_channel, &servers[i]);
    if (error)
      give_up("start a thread", strerror(error));
  }
  serve_channel(&servers[0]);
}

static struct {
  worker worker;
  wc_slot slot;
} fuzzed;

void wc_serve_open(const wc_plan *plan, const wc_worker_options *options,
                   wc_shared_state *shared_state) {
  open_worker(&fuzzed.worker, plan, options, shared_state);
  require(&fuzzed.worker, wc_slot_open(&fuzzed.slot, fuzzed.worker.backend), "make a stream");
}

void wc_serve_choices(size_t entry, const wc_choices *choices) {
  wc_setup setup = set_up(&fuzzed.worker, entry, WC_MODE_EXACT, &fuzzed.worker.plan->settings);
  setup.choices = choices;
  setup.modules = NULL; /* a fuzzer cannot go on in a new process */
  wc_execute(&setup, &fuzzed.slot, 0);
  if (own_shared_state->outcome.fatal)
    exit_with_outcome(own_shared_state);
}
