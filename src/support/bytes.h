#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace heddle {

using Bytes = std::vector<std::byte>;
using ByteView = std::span<const std::byte>;

inline ByteView bytes_of(std::string_view text) { return std::as_bytes(std::span(text)); }
inline Bytes copy_bytes(ByteView bytes) { return {bytes.begin(), bytes.end()}; }
inline std::string_view text_of(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

} // namespace heddle
