// Running other programs. Arguments go to them as they are; no shell ever sees them. If this
// process is killed meanwhile, they are asked to end.
#pragma once

#include "support/error.h"

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace heddle {

using Arguments = std::vector<std::string>;

/// The form that exec takes. It points into `words`.
std::vector<char*> null_terminated(Arguments& words);

struct Command {
  std::filesystem::path program; ///< Not looked for in PATH.
  Arguments arguments;
  std::map<std::string, std::string> environment{}; ///< Set on top of this process's own.

  Command& add(const Arguments& more) {
    arguments.insert(arguments.end(), more.begin(), more.end());
    return *this;
  }

  /// The command as one would type it, for messages.
  std::string text() const;

  /// Waits for the program and gives its exit status. Death by a signal is an error.
  Expected<int> run() const;

  /// Runs the program and gives its standard error, whatever its exit status.
  Expected<std::string> capture_errors() const;
};

/// While one of these lives, a signal that asks this process to end is passed on to the running
/// Command, and later ones fail to start. The stack thus unwinds and cleans up; the signal then
/// takes effect. For programs with one thread.
class DeferredInterrupts {
public:
  DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
  ~DeferredInterrupts();
};

} // namespace heddle
