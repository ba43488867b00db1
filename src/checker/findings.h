#pragma once

#include "protocol/checks.h"

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>

namespace heddle::checker {

/// All that a process has found, each fault once. Any thread may call.
class Findings {
public:
  /// Says cheaply that a finding has been made before.
  struct Key {
    Check kind;
    bool is_note = false;
    std::uintptr_t place = 0;       ///< Stands for its first trace.
    std::uintptr_t other_place = 0; ///< And for the second, if the fault has two sides.

    auto operator<=>(const Key&) const = default;
  };

  Findings(CheckSet checks, std::filesystem::path file) : checks_(checks), file_(std::move(file)) {}

  /// Calls `describe` only the first time. The file is written then, in case the process dies.
  void add(Key key, const std::function<Finding()>& describe);
  void save();

private:
  void write() const;

  const CheckSet checks_;
  const std::filesystem::path file_;
  std::mutex mutex_;
  std::vector<Finding> all_;
  std::map<Key, std::size_t> by_key_;
  std::map<std::vector<std::string>, std::size_t> by_lines_;
};

} // namespace heddle::checker
