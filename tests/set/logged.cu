// The planted sets, with a letter appended to the file $CALL_LOG for each call that the engine
// makes.
#include "../faults/sets.cu"

#include <cstdio>
#include <cstdlib>

static void note(char letter) {
  FILE *log = fopen(getenv("CALL_LOG"), "a");
  fputc(letter, log);
  fclose(log);
}

extern "C" cudaError_t wck_set_create_logged(void **set, size_t capacity, const uint64_t *sample,
                                             size_t sample_n, cudaStream_t stream) {
  const cudaError_t error = wck_set_create_reversed_wraps(set, capacity, sample, sample_n, stream);
  note(error == cudaSuccess ? '(' : 'x');
  return error;
}

extern "C" cudaError_t wck_set_apply_logged(void *set, const uint8_t *ops, const uint64_t *keys,
                                            size_t n, uint8_t *results, cudaStream_t stream) {
  note('a');
  return wck_set_apply_reversed_wraps(set, ops, keys, n, results, stream);
}

extern "C" cudaError_t wck_set_range_logged(void *set, uint64_t first, uint64_t last, uint64_t *out,
                                            size_t room, uint64_t *count, cudaStream_t stream) {
  note('r');
  return wck_set_range_reversed_wraps(set, first, last, out, room, count, stream);
}

extern "C" cudaError_t wck_set_destroy_logged(void *set) {
  note(')');
  return wck_set_destroy_reversed_wraps(set);
}

extern "C" const char wck_traits_set_logged[] = "reentrant deterministic";
