#pragma once

#include "protocol/messages.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace heddle {

/// The host's processor.
struct Processor {
  std::string name;
  /// Its model and features: all that can change the code compiled for it.
  std::vector<std::uint32_t> identity;
  /// The best set for which portable code runs here.
  std::optional<InstructionSet> instruction_set;

  static Processor host();
};

} // namespace heddle
