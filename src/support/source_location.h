#pragma once

#include <cstdint>
#include <string>

namespace heddle {

struct SourceLocation {
  std::string function;
  std::string file; ///< Empty if unknown.
  std::uint32_t line = 0;

  /// "file:line", or the function's name if that is all there is.
  std::string str() const { return file.empty() ? function : file + ':' + std::to_string(line); }
};

} // namespace heddle
