#pragma once

#include "protocol/checks.h"

namespace heddle::checker {

/// Where the program was when it called the runtime.
class HostStack {
public:
  static HostStack capture();

  /// Leaves out Heddle's own frames.
  std::vector<HostFrame> frames() const;
  std::uintptr_t hash() const;

private:
  std::array<void*, 20> returns_{};
};

} // namespace heddle::checker
