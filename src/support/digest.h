#pragma once

#include "support/bytes.h"

#include <cstdint>
#include <string>

namespace heddle {

/// A 128-bit XXH3 hash: it names content and detects damage, but does not resist forgery.
struct Digest {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  static Digest of(ByteView bytes);
  std::string hex() const;
  bool operator==(const Digest&) const = default;
};

} // namespace heddle
