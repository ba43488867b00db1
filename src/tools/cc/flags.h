// The flags of `heddle cc`, as one table that drives both parsing and --help.
#pragma once

#include "tools/cc/options.h"

#include <functional>
#include <span>
#include <string_view>

namespace heddle::cc {

enum class Takes : std::uint8_t {
  Nothing,
  Value,
  List, ///< Values with commas between; the action is applied to each.
};

/// Records a flag in the options. False if the value is not one that the flag accepts.
using FlagAction = std::function<bool(Options&, const std::string& value)>;

struct Flag {
  std::string_view long_name;  ///< Written after two dashes.
  std::string_view short_name; ///< Written after one.
  Takes takes = Takes::Nothing;
  FlagAction action{};     ///< Empty for a flag of nvcc's that Heddle does not support.
  std::string_view help{}; ///< Empty for a flag that has no effect.
};

/// The parser itself reads these files, in place.
inline constexpr std::string_view options_file_flag = "options-file";

std::span<const Flag> all_flags();

std::string describe_flags();

} // namespace heddle::cc
