#pragma once

#include "support/process.h"
#include "tools/heddle/targets.h"

namespace heddle {

struct PrecompileOptions {
  std::vector<Target> targets; ///< Empty for this machine's kind of processor.
  std::vector<Dim3> blocks;    ///< Shapes that get code of their own on a CPU.
  bool runs = false;           ///< Whether to run the program, and add the kernels that it uses.
};

/// Fills the cache with code that serves on any machine of the targets' kinds. `words` are files
/// with device code, or else the program to run and its arguments.
Status precompile(const PrecompileOptions& options, const Arguments& words);

} // namespace heddle
