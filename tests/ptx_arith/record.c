/* Runs every form on a GPU, through the driver's compiler, and writes all its answers.
 *
 *   record ANSWERS     each form's text, a zero byte, the number of its words, and the words
 *   record --ptx       prints the kernels instead, which needs no GPU */
#include "base/files.h"
#include "base/memory.h"
#include "base/mix.h"
#include "tests/ptx_arith/kernel.h"
#include "tests/ptx_arith/operands.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 1 << 20, FORMS_IN_MODULE = 64 };

static void *driver_function(const char *name) {
  static void *driver;
  if (!driver && !(driver = dlopen("libcuda.so.1", RTLD_NOW)))
    wc_die("recording needs a GPU: %s", dlerror());
  void *function = dlsym(driver, name);
  if (!function)
    wc_die("the driver has no %s", name);
  return function;
}

static void require(int status, const char *name, const char *doing) {
  if (status)
    wc_die("%s gave error %d, at %s", name, status, doing);
}

/* Calls a function of the driver API, whose parameters have the given types. */
#define DRIVER(doing, name, types, ...)                                                            \
  require(((int(*) types)driver_function(name))(__VA_ARGS__), name, doing) /* NOLINT */

typedef struct {
  uint64_t inputs, outputs;
} buffers;

static buffers open_gpu(void) {
  void *context = NULL;
  buffers b = {0};
  DRIVER("the start", "cuInit", (unsigned), 0);
  DRIVER("the start", "cuDevicePrimaryCtxRetain", (void **, int), &context, 0);
  DRIVER("the start", "cuCtxSetCurrent", (void *), context);
  DRIVER("the start", "cuMemAlloc_v2", (uint64_t *, size_t), &b.inputs, BUFFER_BYTES);
  DRIVER("the start", "cuMemAlloc_v2", (uint64_t *, size_t), &b.outputs, BUFFER_BYTES);
  return b;
}

static void run_form(const form *f, void *kernel, buffers b, wc_text *answers) {
  uint64_t words = output_words(f), *outputs = wc_zalloc(words, sizeof *outputs);
  size_t in_bytes = input_words(f) * sizeof *outputs, out_bytes = words * sizeof *outputs;
  if (wc_max(in_bytes, out_bytes) > BUFFER_BYTES)
    wc_die("the buffers are too small for %s", f->text);
  void *arguments[] = {&b.inputs, &b.outputs};
  DRIVER(f->text, "cuMemcpyHtoD_v2", (uint64_t, const void *, size_t), b.inputs, form_inputs(f),
         in_bytes);
  DRIVER(f->text, "cuMemsetD8_v2", (uint64_t, unsigned char, size_t), b.outputs, 0, out_bytes);
  DRIVER(f->text, "cuLaunchKernel",
         (void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *,
          void **, void **),
         kernel, f->trials, 1, 1, PTX_LANES, 1, 1, 0, NULL, arguments, NULL);
  DRIVER(f->text, "cuMemcpyDtoH_v2", (void *, uint64_t, size_t), outputs, b.outputs, out_bytes);
  wc_text_add(answers, f->text, strlen(f->text) + 1);
  wc_text_add(answers, &words, sizeof words);
  wc_text_add(answers, outputs, out_bytes);
  free(outputs);
}

static void run_module(const form *forms, size_t count, buffers b, wc_text *answers) {
  wc_text ptx = {0};
  void *module = NULL, *kernel = NULL;
  write_module(forms, count, &ptx);
  DRIVER(forms->text, "cuModuleLoadData", (void **, const void *), &module, ptx.data);
  for (size_t i = 0; i < count; i++) {
    char name[32];
    snprintf(name, sizeof name, "form%zu", i);
    DRIVER(forms[i].text, "cuModuleGetFunction", (void **, void *, const char *), &kernel, module,
           name);
    run_form(&forms[i], kernel, b, answers);
  }
  DRIVER(forms->text, "cuModuleUnload", (void *), module);
  wc_text_free(&ptx);
}

int main(int argc, char **argv) {
  if (argc != 2) {
    fputs("usage: record ANSWERS | record --ptx\n", stderr);
    return WC_EXIT_USAGE;
  }
  size_t count;
  const form *forms = all_forms(&count);
  wc_text text = {0};
  wc_error error;
  if (!strcmp(argv[1], "--ptx")) {
    write_module(forms, count, &text);
    fputs(text.data, stdout);
  } else {
    buffers b = open_gpu();
    for (size_t i = 0; i < count; i += FORMS_IN_MODULE)
      run_module(forms + i, wc_min(FORMS_IN_MODULE, count - i), b, &text);
    if (!wc_write_file(argv[1], text.data, text.length, &error))
      wc_die("%s", error.text);
  }
  wc_text_free(&text);
  return 0;
}
