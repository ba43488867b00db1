// What the vectoriser cannot run correctly. Each function gives the reason, with its source line.
#pragma once

#include "codegen/cpu/shapes.h"

#include <optional>
#include <string>

namespace heddle::cpu {

/// In a prepared kernel: threads that meet within a call that could not be inlined, and local
/// arrays whose size is not fixed.
std::optional<std::string> find_obstacle(llvm::Function& kernel);

/// In its regions: warp operations whose lanes would not arrive together in lock-step.
std::optional<std::string> find_obstacle(const Regions& regions, const Shapes& shapes);

} // namespace heddle::cpu
