#include "support/digest.h"

#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <xxhash.h>

namespace heddle {

Digest Digest::of(ByteView bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

std::string Digest::hex() const { return fmt::format("{:016x}{:016x}", high, low); }

} // namespace heddle
