#include "runtime/precompiled.h"

#include "protocol/ptx.h"

#include <algorithm>

namespace heddle {
namespace {

/// Higher for better code, and empty for code that cannot serve.
using Merit = std::optional<std::tuple<int, int, int>>;

Merit merit_of(const Variant& made, const Variant& wanted, InstructionSet available) {
  const auto [block, compact] = made.specialisation;
  int known_extents = 0;
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (block[axis] != 0 && block[axis] != wanted.specialisation.block[axis])
      return std::nullopt;
    known_extents += block[axis] != 0;
  }
  if (made.backend != wanted.backend || (compact && !wanted.specialisation.compact) ||
      made.instruction_set < std::max(available, wanted.instruction_set))
    return std::nullopt;
  return std::tuple(-static_cast<int>(made.instruction_set), known_extents, compact);
}

Merit merit_of(const GpuTarget& made, const GpuTarget& wanted) {
  if (made.format != wanted.format)
    return std::nullopt;
  if (made.format != GpuFormat::Ptx)
    return made.architecture == wanted.architecture && made.features == wanted.features
               ? Merit(std::in_place)
               : std::nullopt;
  // NVIDIA's drivers translate PTX for any newer GPU.
  const Expected<ptx::Target> code = ptx::parse_target(made);
  const Expected<ptx::Target> gpu = ptx::parse_target(wanted);
  if (!code || !gpu || code->architecture > gpu->architecture || code->version > gpu->version ||
      code->threads != gpu->threads)
    return std::nullopt;
  return std::tuple(code->architecture, 0, 0);
}

template <class Key, class Code, class Judge>
const Code* best_of(const std::vector<std::pair<Key, Code>>& all, Judge judge) {
  const auto best =
      std::ranges::max_element(all, {}, [&](const auto& entry) { return judge(entry.first); });
  return best != all.end() && judge(best->first) ? &best->second : nullptr;
}

} // namespace

const CompiledKernel* Precompiled::find(const Variant& wanted,
                                        std::optional<InstructionSet> available) const {
  if (!available || !wanted.checks.empty() || wanted.is_debugged)
    return nullptr;
  return best_of(for_hosts,
                 [&](const Variant& made) { return merit_of(made, wanted, *available); });
}

const GpuKernel* Precompiled::find(const GpuTarget& wanted) const {
  return best_of(for_gpus, [&](const GpuTarget& made) { return merit_of(made, wanted); });
}

} // namespace heddle
