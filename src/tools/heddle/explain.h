#pragma once

#include "support/process.h"
#include "tools/heddle/targets.h"

namespace heddle {

struct ExplainOptions {
  Arguments compiler_arguments; ///< Sources, objects and flags, as for `heddle cc`.
  Target target;
  Dim3 block{256, 1, 1};
  std::string kernel;                   ///< If not empty, only kernels whose names contain it.
  std::string checks;                   ///< As for `heddle check --only`; empty for none.
  std::filesystem::path listing_folder; ///< If not empty, where to write each stage's code.
};

/// Compiles each kernel and prints what the back end decided, and why.
Status explain(const ExplainOptions& options);

} // namespace heddle
