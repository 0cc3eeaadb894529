/* The names and descriptions of errors. */
#include "base/error.h"
#include "emu/api/call.h"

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
