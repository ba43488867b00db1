#pragma once

#include <filesystem>

namespace heddle {

/// Where the parts of Heddle are. A build tree has the same layout as an installed one.
struct Installation {
  std::filesystem::path root;

  /// The installation that holds the running copy of this code, be it a tool or the library.
  static const Installation& current();

  std::filesystem::path include_dir() const { return root / "include"; }
  std::filesystem::path library_dir() const { return root / "lib"; }
  std::filesystem::path compile_program() const { return root / "lib/heddle/heddle-compile"; }
  std::filesystem::path device_library() const { return root / "lib/heddle/devicelib.bc"; }
  /// Holds checksums of those two, which unlike their times survive being copied.
  std::filesystem::path compiler_identity() const { return root / "lib/heddle/compiler.id"; }
};

} // namespace heddle
