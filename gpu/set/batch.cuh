// A batch of operations, as the caller gives it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace wck::set {

enum Op : uint8_t { CONTAINS, INSERT, ERASE };
enum Result : uint8_t { NO, YES, FULL, UNKNOWN_OP = 255 };

struct Batch {
  const uint8_t *ops;
  const uint64_t *keys;
  uint8_t *results;
  size_t n;
};

} // namespace wck::set
