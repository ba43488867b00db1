#include "codegen/cpu/obstacles.h"

#include "codegen/cpu/advice.h"
#include "ir/dialect.h"
#include "ir/queries.h"

#include <fmt/format.h>

namespace heddle::cpu {

using namespace llvm;

namespace {

std::string obstacle_at(const Instruction& instruction, std::string_view what,
                        std::string_view remedy) {
  return fmt::format("{} at {}; {}", what, ir::location_of(instruction).str(), remedy);
}

} // namespace

std::optional<std::string> find_obstacle(Function& kernel) {
  for (const Instruction* instruction : ir::collect(*kernel.getParent())) {
    if (instruction->getFunction() == &kernel) {
      const auto* variable = dyn_cast<AllocaInst>(instruction);
      if (variable && !variable->isStaticAlloca())
        return obstacle_at(*instruction, "there is a local array of variable size",
                           advice::variable_array);
    } else if (ir::is_collective(*instruction)) {
      return obstacle_at(*instruction, "there is a barrier or warp operation under recursion",
                         advice::recursive_wait);
    }
  }
  return std::nullopt;
}

} // namespace heddle::cpu
