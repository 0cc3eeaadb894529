/* Drives the emulator's table directly. A fixture is a function of a .cu file in this folder; it
 * gets zeroed device memory and a number that switches its planted fault on, or 0. */
#ifndef WC_TESTS_EMU_DRIVER_H
#define WC_TESTS_EMU_DRIVER_H

#include "base/files.h"
#include "base/process.h"
#include "subject/build.h"
#include "subject/lines.h"
#include "tests/support/support.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { FIXTURE_INTS = 1 << 16, FIXTURE_BYTES = FIXTURE_INTS * sizeof(int), POISON = 0xa5 };

typedef struct {
  const char *file, *name;
  uint64_t first_schedule, schedules;
  int fault;
  bool strict;
  bool graph; /* capture the call, and replay it twice */
  bool print; /* a hash of the memory after each schedule */
} trial;

static const wc_backend *device;
static char *fixture_library;

static inline void require(bool holds, const char *what) {
  if (holds)
    return;
  printf("%s failed\n", what);
  fflush(stdout);
  _exit(1);
}
#define REQUIRE_OK(call) require((call) == WC_CUDA_SUCCESS, #call)

/* Each site is printed with its line of source. */
static inline void print_finding(const wc_finding *finding) {
  printf("%s: %s\n", finding->unsupported ? "unsupported" : wc_fault_name(finding->kind),
         finding->message);
  for (const wc_site *site = finding->sites; site < finding->sites + finding->site_count; site++) {
    Dl_info module;
    char *file = NULL, text[256] = "";
    uint32_t line = 0;
    if (site->pc && dladdr(site->pc, &module))
      wc_source_line(fixture_library, (uintptr_t)site->pc - (uintptr_t)module.dli_fbase, &file,
                     &line);
    FILE *source = file ? fopen(file, "r") : NULL;
    while (source && line-- && fgets(text, sizeof text, source)) {
    }
    printf("  block %u thread %u %s: %s\n", site->block[0], site->thread[0], site->action, text);
  }
  fflush(stdout);
  _exit(0);
}

static inline void *open_fixtures(const wc_backend_config *config) {
  void *runtime = dlopen(wc_library_path(WC_EMU_LIBRARY), RTLD_NOW | RTLD_GLOBAL);
  require(runtime, "loading the emulator");
  device = dlsym(runtime, WC_BACKEND_SYMBOL);
  REQUIRE_OK(device->open(config));
  device->heap_poison(POISON);
  void *module = dlopen(fixture_library, RTLD_NOW);
  require(module, "loading the fixtures");
  REQUIRE_OK(device->attach(module));
  return module;
}

typedef void fixture(int *memory, int fault, wc_stream stream);

static inline void run_schedule(const trial *asked, fixture *call, const wc_region *region,
                                wc_stream stream, uint64_t schedule) {
  static uint32_t result[FIXTURE_INTS];
  wc_graph *graph = NULL;
  device->expose(region, region->base, FIXTURE_BYTES, "memory");
  REQUIRE_OK(
      device->prepare(stream, &(wc_conditions){.schedule = schedule, .shared_poison = POISON}));
  if (asked->graph) {
    REQUIRE_OK(device->capture_begin(stream));
    call((int *)region->base, asked->fault, stream);
    const wc_cuda_error error = device->capture_end(stream, &graph);
    require(!error, device->error_name(error));
  }
  for (int round = 0; round < (graph ? 2 : 1); round++) {
    if (schedule % 2)
      REQUIRE_OK(device->stall(stream));
    REQUIRE_OK(device->move(stream, &(wc_move){.to = region->base, .bytes = FIXTURE_BYTES}, 1));
    if (graph)
      REQUIRE_OK(device->graph_launch(graph, stream));
    else
      call((int *)region->base, asked->fault, stream);
    const wc_move back = {.to = result, .from = region->base, .bytes = FIXTURE_BYTES};
    REQUIRE_OK(device->move(stream, &back, 1));
    REQUIRE_OK(device->wait(stream));
  }
  REQUIRE_OK(device->wait_all());
  if (graph)
    REQUIRE_OK(device->graph_destroy(graph));
  const wc_cuda_error error = device->last_error(NULL);
  require(!error, device->error_name(error));
  uint32_t hash = 0;
  for (size_t i = 0; asked->print && i < FIXTURE_INTS; i++)
    hash = hash * 31 + result[i];
  if (asked->print)
    printf("%08x\n", hash);
}

static inline int run_schedules(const void *argument) {
  const trial *asked = argument;
  const wc_backend_config config = {.strict = asked->strict, .report = print_finding};
  fixture *call = (fixture *)dlsym(open_fixtures(&config), asked->name);
  require(call, asked->name);
  wc_region region;
  wc_stream stream;
  REQUIRE_OK(device->map(&region, FIXTURE_BYTES));
  REQUIRE_OK(device->stream_create(&stream));
  for (uint64_t i = 0; i < asked->schedules; i++)
    run_schedule(asked, call, &region, stream, asked->first_schedule + i);
  require(device->heap_balance() == 0, "freeing every allocation");
  fflush(stdout);
  return 0;
}

static inline void build_fixtures(const char *file, wc_frontend frontend) {
  char *source = wc_format("tests/emu/%s", file);
  wc_error error;
  setenv("WARPCHECK_LIB", build_path("lib/warpcheck"), 1);
  free(fixture_library);
  ck_assert_msg(wc_build(source, &(wc_build_options){.frontend = frontend}, &fixture_library,
                         &error) == WC_BUILD_OK,
                "%.3000s", error.text);
  free(source);
}

/* What the trial printed: nothing if it passed, else the finding or the call that failed. */
static inline const char *run_trial(trial asked) {
  static wc_text output;
  build_fixtures(asked.file, WC_FRONTEND_SOURCE);
  wc_text_free(&output);
  const wc_process_result result = wc_run_function(run_schedules, &asked, 60, &output, &output);
  ck_assert_msg(result.end == WC_PROCESS_EXITED && result.code <= 1, "%s ended with %d: %.3000s",
                asked.name, result.code, wc_text_str(&output));
  return wc_text_str(&output);
}

static inline void assert_passes(trial asked) {
  const char *output = run_trial(asked);
  ck_assert_msg(!*output, "%s: %.3000s", asked.name, output);
}

/* A fault, how its report starts, and texts in it: of its message or of its sites' lines. */
typedef struct {
  const char *name;
  int fault;
  const char *start, *parts[3];
} planted;

static inline void assert_caught(const planted *row, trial asked) {
  asked.name = row->name;
  asked.fault = row->fault;
  const char *output = run_trial(asked);
  ck_assert_msg(strncmp(output, row->start, strlen(row->start)) == 0, "%s %d: %.3000s", row->name,
                row->fault, *output ? output : "passes");
  for (size_t i = 0; i < WC_COUNT(row->parts) && row->parts[i]; i++)
    assert_contains(output, row->parts[i]);
}

/* Row `index` is caught, and the twin of the first row of each name passes. */
static inline void assert_row(const planted *rows, int index, trial asked) {
  assert_caught(&rows[index], asked);
  asked.name = rows[index].name;
  if (index == 0 || strcmp(rows[index - 1].name, asked.name) != 0)
    assert_passes(asked);
}

#endif
