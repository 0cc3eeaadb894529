#include "emu/api/errors.h"

#include "emu/common/findings.h"

#include <pthread.h>

static cudaError_t last_error;
static pthread_t host_thread;

cudaError_t emu_fail(cudaError_t error) {
  if (error)
    last_error = error;
  return error;
}

cudaError_t cudaPeekAtLastError(void) { return last_error; }

cudaError_t cudaGetLastError(void) {
  const cudaError_t error = last_error;
  last_error = cudaSuccess;
  return error;
}

#define ERROR_ROW(name, value, text) {name, #name, text},
static const struct {
  cudaError_t error;
  const char *name, *text;
} errors[] = {WC_EMU_ERRORS(ERROR_ROW){cudaErrorUnknown, "unrecognized error code",
                                       "unrecognized error code"}};

static size_t error_row(cudaError_t error) {
  size_t row = 0;
  while (row + 1 < WC_COUNT(errors) && errors[row].error != error)
    row++;
  return row;
}

const char *cudaGetErrorName(cudaError_t error) { return errors[error_row(error)].name; }
const char *cudaGetErrorString(cudaError_t error) { return errors[error_row(error)].text; }

void emu_claim_thread(void) { host_thread = pthread_self(); }

void emu_require_host(emu_site site) {
  if (!pthread_equal(host_thread, pthread_self()))
    emu_report_unsupported(site, "CUDA calls from a second host thread");
  if (emu_actor.thread)
    emu_report_unsupported(site, "launches and runtime calls in device code");
}
