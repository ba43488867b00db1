#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace heddle {

/// The host's processor.
struct Processor {
  std::string name;
  /// Its model and features: all that can change the code compiled for it.
  std::vector<std::uint32_t> identity;

  static Processor host();
};

} // namespace heddle
