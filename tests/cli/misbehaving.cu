// A right scan, and entries that wrap it in every way of going wrong on the host.
#include <cuda_runtime.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#ifndef BAD_FROM
#define BAD_FROM 100
#endif

namespace {

__global__ void serial_scan(const uint32_t *in, uint32_t *out, size_t n, uint32_t sum) {
  for (size_t i = 0; i < n; i++)
    out[i] = sum += in[i];
}

bool one_time_in_four() {
  return std::hash<long>{}(std::chrono::steady_clock::now().time_since_epoch().count() / 7) % 4 ==
         0;
}

bool first_time() {
  const char *mark = getenv("MISBEHAVING_MARK");
  FILE *file = mark ? fopen(mark, "wx") : nullptr;
  return file && fclose(file) == 0;
}

// One call waits until no other has come for a while, as if they kept a lock from it.
void take_turns() {
  const bool starved = first_time();
  const char *mark = getenv("MISBEHAVING_MARK");
  if (!mark)
    return;
  utime(mark, nullptr);
  usleep(10'000);
  struct stat before {
  }, after{};
  while (starved && stat(mark, &before) == 0 && usleep(300'000) == 0 && stat(mark, &after) == 0 &&
         before.st_mtim.tv_nsec != after.st_mtim.tv_nsec)
    continue;
}

} // namespace

extern "C" const char wck_traits[] = "max-n=2000";

#define ENTRY(variant, ...)                                                                        \
  extern "C" cudaError_t wck_scan_inclusive_u32_##variant(void *tmp, size_t *tmp_bytes,            \
                                                          const uint32_t *in, uint32_t *out,       \
                                                          size_t n, cudaStream_t stream) {         \
    uint32_t start = 0;                                                                            \
    if (!tmp)                                                                                      \
      return *tmp_bytes = 0, cudaSuccess;                                                          \
    if (n >= BAD_FROM) {                                                                           \
      __VA_ARGS__;                                                                                 \
    }                                                                                              \
    serial_scan<<<1, 1, 0, stream>>>(in, out, n, start);                                           \
    return cudaGetLastError();                                                                     \
  }

ENTRY(right)
ENTRY(chatty, puts("noise"))
ENTRY(wrong, start = 1)
ENTRY(crashes, raise(SIGSEGV))
ENTRY(exits, exit(0))
ENTRY(throws, throw std::runtime_error("no"))
ENTRY(hangs, sleep(20))
ENTRY(starved, take_turns())
ENTRY(errs, return cudaErrorUnknown)
ENTRY(killed, raise(SIGKILL))
ENTRY(flaky, start = one_time_in_four())
ENTRY(once, start = first_time())
ENTRY(declines, if (n < 1000) return cudaErrorNotSupported)

extern "C" cudaError_t wck_scan_inclusive_u32_declines_all(void *, size_t *tmp_bytes,
                                                           const uint32_t *, uint32_t *, size_t n,
                                                           cudaStream_t) {
  *tmp_bytes = 0;
  return n ? cudaErrorNotSupported : cudaSuccess;
}
