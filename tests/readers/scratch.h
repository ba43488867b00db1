// Files for readers that take only a path.
#pragma once

#include "support/files.h"
#include "support/scratch_folder.h"

namespace heddle::readers {

inline Descriptor file_holding(std::string_view contents) {
  return make_memory_file("input", bytes_of(contents)).value();
}

/// A temporary folder that lasts as long as the process.
inline const std::filesystem::path& scratch_folder() {
  static const ScratchFolder folder = ScratchFolder::create().value();
  return folder.path();
}

} // namespace heddle::readers
