#pragma once

#include <llvm/IR/Function.h>

#include <optional>
#include <string>

namespace heddle::cpu {

/// Why the vectoriser cannot run a prepared kernel, with the source line: threads that meet within
/// a call that could not be inlined, or a local array whose size is not fixed.
std::optional<std::string> find_obstacle(llvm::Function& kernel);

} // namespace heddle::cpu
