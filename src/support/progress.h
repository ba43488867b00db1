#pragma once

#include <string>
#include <thread>

namespace heddle {

/// While one lives, a user at a terminal is told now and then that its task is still going on. A
/// short task says nothing. It writes whole lines, since other processes share the terminal.
class Progress {
public:
  /// `task` is such as "compiling a.cu".
  explicit Progress(std::string task);

private:
  std::jthread reporter_;
};

} // namespace heddle
