#pragma once

#include "support/error.h"

#include <filesystem>

namespace heddle {

/// A new, private folder in TMPDIR. It is removed with all that is in it.
class ScratchFolder {
public:
  static Expected<ScratchFolder> create();
  ScratchFolder(ScratchFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ~ScratchFolder();

  /// It is absolute.
  const std::filesystem::path& path() const { return path_; }

private:
  explicit ScratchFolder(std::filesystem::path path) : path_(std::move(path)) {}

  std::filesystem::path path_;
};

} // namespace heddle
