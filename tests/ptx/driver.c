#include "tests/ptx/driver.h"

#include "base/files.h"
#include "emu/check/events.h"
#include "emu/core/tasks.h"
#include "emu/front/ptx/launch.h"
#include "tests/support/support.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* A forked child shares it. */
static outcome *result;

static void keep(const wc_finding *finding) {
  if (!result->findings++)
    result->first = *finding;
}

ptx_module *load_text(const char *text) {
  ptx_error error;
  ptx_module *module = ptx_module_load(&(ptx_text){"test.ptx", text, strlen(text)}, 1, &error);
  ck_assert_msg(module, "%s", error.text);
  return module;
}

ptx_module *load_file(const char *path) {
  wc_text text = {0};
  wc_error error;
  ck_assert_msg(wc_read_file(path, PTX_MAX_TEXT_BYTES, &text, &error), "%s", error.text);
  ptx_module *module = load_text(wc_text_str(&text));
  wc_text_free(&text);
  return module;
}

static void share_result(void) {
  if (!result)
    result = mmap(NULL, sizeof *result, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  ck_assert(result != MAP_FAILED);
}

const outcome *run_kernel(ptx_module *module, launch how) {
  static _Alignas(256) uint32_t storage[3][WORDS];
  uint32_t *words = memset(storage[1], 0, sizeof storage[1]);
  share_result();
  *result = (outcome){.words = words};
  ck_assert(emu_open(&(emu_settings){.strict = how.strict, .sink = keep}));
  emu_begin_schedule(how.seed, 0xA5);
  ptx_module_attach(module);
  ptx_error error;
  ptx_kernel *kernel = ptx_module_kernel(module, 0, how.kernel);
  ck_assert_msg(kernel, "there is no kernel %s", how.kernel);
  ck_assert_msg(ptx_kernel_prepare(kernel, &error), "%s", error.text);
  emu_area *area =
      emu_on_allocate(EMU_AREA_BUFFER, words, sizeof storage[1], sizeof storage[0], "the words");
  const uint64_t parameters[] = {(uintptr_t)words, how.n};
  const uint32_t threads = how.threads ? how.threads : 64, blocks = how.blocks ? how.blocks : 1;
  emu_enqueue(&emu_legacy_stream,
              &(emu_task){.kind = EMU_TASK_KERNEL,
                          .data = parameters,
                          .data_bytes = sizeof parameters,
                          .kernel = {.frontend = &ptx_frontend,
                                     .code = kernel,
                                     .grid = {blocks, 1, 1},
                                     .block = {threads, 1, 1},
                                     .shared_bytes = how.dynamic_bytes,
                                     .occupancy = 1,
                                     .threads = threads,
                                     .blocks = blocks}},
              NULL);
  emu_wait_for_device();
  emu_on_free(area);
  return result;
}

wc_finding run_until_refused(ptx_module *module, launch how) {
  share_result();
  const pid_t child = fork();
  if (!child) {
    run_kernel(module, how);
    _exit(0);
  }
  int status;
  ck_assert_int_eq(waitpid(child, &status, 0), child);
  ck_assert_msg(WIFEXITED(status) && WEXITSTATUS(status) == WC_EXIT_NOT_PROVEN &&
                    result->first.unsupported,
                "%s was not refused", how.kernel);
  return result->first;
}

void expect_words(ptx_module *module, launch how, uint32_t (*expected)(uint32_t index),
                  uint32_t count) {
  for (how.seed = 0; how.seed < SCHEDULES; how.seed++) {
    const outcome *ran = run_kernel(module, how);
    ck_assert_msg(!ran->findings, "%s, schedule %d: %s, at line %u", how.kernel, (int)how.seed,
                  ran->first.message, ran->first.sites[0].line);
    for (uint32_t i = 0; i < count; i++)
      if (ran->words[i] != expected(i))
        ck_abort_msg("%s, schedule %d: word %u is 0x%x, not 0x%x", how.kernel, (int)how.seed, i,
                     ran->words[i], expected(i));
  }
}

void expect_finding(ptx_module *module, launch how, wc_fault_kind kind, const char *message) {
  for (how.seed = 0; how.seed < SCHEDULES; how.seed++) {
    const outcome *ran = run_kernel(module, how);
    ck_assert_msg(ran->findings, "%s, schedule %d: nothing was found", how.kernel, (int)how.seed);
    ck_assert_msg(ran->first.kind == kind && strstr(ran->first.message, message),
                  "%s, schedule %d: %s: %s", how.kernel, (int)how.seed,
                  wc_fault_name(ran->first.kind), ran->first.message);
  }
}
