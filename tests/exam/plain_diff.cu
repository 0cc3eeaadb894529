// The usual test of a kernel, as the exam's baseline: fresh cudaMalloc buffers, the default stream,
// one array of random values, one comparison. Usage: plain_diff LIBRARY ENTRY
// Exits 0 if the results agree, 1 if they do not or a call fails, and 3 if it cannot run.
extern "C" {
#include "ref/scan.h"
#include "ref/select.h"
}

#include <cuda_runtime.h>
#include <dlfcn.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

namespace {

constexpr size_t kN = size_t{1} << 20;

void check(bool ok) {
  if (!ok)
    exit(1);
}

// Small enough that no sum overflows; the affine type needs all of its bits.
template <class T> std::vector<T> random_values(size_t n, bool affine = false) {
  static std::mt19937_64 random;
  std::vector<T> values(n);
  for (T &value : values)
    value = affine ? T(random() | WCK_REF_AFFINE_IDENTITY) : T(T(random() % 1000000) / T(1000));
  return values;
}

template <class T> T *upload(const std::vector<T> &values) {
  T *device = nullptr;
  check(!cudaMalloc(&device, values.size() * sizeof(T)) &&
        !cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

template <class T> T *allocate(size_t n) {
  T *device = nullptr;
  check(!cudaMalloc(&device, (n ? n : 1) * sizeof(T)));
  return device;
}

template <class T> void compare(const T *device, const T *expected, size_t n) {
  std::vector<T> got(n);
  check(!cudaMemcpy(got.data(), device, n * sizeof(T), cudaMemcpyDeviceToHost));
  for (size_t i = 0; i < n; i++)
    check(got[i] == expected[i] ||
          (std::is_floating_point_v<T> &&
           std::fabs(double(got[i]) - double(expected[i])) <= 1e-3 * double(expected[i])));
}

template <class... Args> void call(void *symbol, Args... args) {
  const auto function =
      reinterpret_cast<cudaError_t (*)(void *, size_t *, Args..., cudaStream_t)>(symbol);
  size_t bytes = 0;
  check(!function(nullptr, &bytes, args..., nullptr));
  check(!function(allocate<char>(bytes), &bytes, args..., nullptr) && !cudaDeviceSynchronize());
}

template <class T, class Model> int scan(void *symbol, bool exclusive, bool affine, Model model) {
  const std::vector<T> in = random_values<T>(kN, affine);
  const T init =
      exclusive ? random_values<T>(1, affine)[0] : T(affine ? WCK_REF_AFFINE_IDENTITY : 0);
  std::vector<T> expected(kN);
  T *out = allocate<T>(kN);
  model(in.data(), expected.data(), kN, init);
  if (exclusive)
    call(symbol, upload(in), out, kN, init);
  else
    call(symbol, upload(in), out, kN);
  compare(out, expected.data(), kN);
  return 0;
}

template <class T, class Less, class Flagged>
int select(void *symbol, bool by_flags, Less less, Flagged flagged) {
  const std::vector<T> keys = random_values<T>(kN), values = random_values<T>(kN);
  std::vector<int32_t> flags = random_values<int32_t>(kN);
  for (int32_t &flag : flags)
    flag %= 2;
  std::vector<T> expected(kN);
  T *out = allocate<T>(kN);
  uint64_t *count = allocate<uint64_t>(1);
  const uint64_t chosen = by_flags ? flagged(flags.data(), values.data(), expected.data(), kN)
                                   : less(keys.data(), values.data(), expected.data(), kN, T(500));
  if (by_flags)
    call(symbol, upload(flags), upload(values), out, count, kN);
  else
    call(symbol, upload(keys), upload(values), out, count, kN, T(500));
  compare(count, &chosen, 1);
  compare(out, expected.data(), chosen);
  return 0;
}

} // namespace

int main(int argc, char **argv) {
  const std::string entry = argc == 3 ? argv[2] : "";
  void *library = argc == 3 ? dlopen(argv[1], RTLD_NOW) : nullptr;
  void *symbol = library ? dlsym(library, ("wck_" + entry).c_str()) : nullptr;
  const auto is = [&](const char *start) { return entry.rfind(start, 0) == 0; };
  if (!symbol || cudaFree(nullptr) != cudaSuccess) {
    fputs("there is no such entry, or no GPU\n", stderr);
    return 3;
  }
#define SCAN(name, T, combine)                                                                     \
  if (is("scan_exclusive_" #name) || is("scan_inclusive_" #name))                                  \
    return scan<T>(symbol, is("scan_exclusive"), entry.find("_affine") != std::string::npos,       \
                   is("scan_exclusive") ? wck_ref_scan_exclusive_##name                            \
                                        : wck_ref_scan_inclusive_##name);
#define SELECT(name, T)                                                                            \
  if (is("select_less_" #name) || is("select_flagged_" #name))                                     \
    return select<T>(symbol, is("select_flagged"), wck_ref_select_less_##name,                     \
                     wck_ref_select_flagged_##name);
  WCK_REF_SCAN_TYPES(SCAN)
  WCK_REF_SELECT_TYPES(SELECT)
  return 3;
}
