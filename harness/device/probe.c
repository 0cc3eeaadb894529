#include "device/probe.h"

#include "base/process.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

enum { PROBE_SECONDS = 60, ATTRIBUTE_MAJOR = 75, ATTRIBUTE_MINOR = 76 };

static int ask_driver(const void *argument) {
  const int32_t number = *(const int32_t *)argument;
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (!driver)
    return fputs("no NVIDIA driver is installed", stderr), 1;
  int (*const init)(unsigned) = dlsym(driver, "cuInit");
  int (*const count)(int *) = dlsym(driver, "cuDeviceGetCount");
  int (*const get)(int *, int) = dlsym(driver, "cuDeviceGet");
  int (*const name)(char *, int, int) = dlsym(driver, "cuDeviceGetName");
  int (*const attribute)(int *, int, int) = dlsym(driver, "cuDeviceGetAttribute");
  wc_device_info info = {0};
  int device = 0;
  const int code = init && count && get && name && attribute ? init(0) : -1;
  if (code || count(&info.device_count) || info.device_count == 0)
    return fprintf(stderr, "the driver finds no GPU (error %d)", code), 1;
  if (get(&device, number) || name(info.name, sizeof info.name, device) ||
      attribute(&info.major, ATTRIBUTE_MAJOR, device) ||
      attribute(&info.minor, ATTRIBUTE_MINOR, device))
    return fprintf(stderr, "there is no GPU %d; the driver finds %d", number, info.device_count), 1;
  return fwrite(&info, sizeof info, 1, stdout) != 1;
}

bool wc_probe_gpu(int32_t device, wc_device_info *info, wc_error *reason) {
  wc_text out = {0}, err = {0};
  const bool found =
      wc_process_ok(wc_run_function(ask_driver, &device, PROBE_SECONDS, &out, &err)) &&
      out.length == sizeof *info;
  if (found)
    memcpy(info, out.data, sizeof *info);
  else
    wc_error_set(reason, "%s", err.length ? err.data : "the driver does not answer");
  wc_text_free(&out);
  wc_text_free(&err);
  return found;
}
