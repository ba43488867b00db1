// Code that `heddle precompile` leaves in the cache. Other entries answer one request on one model
// of processor; these serve whichever requests they can, on any machine.
#pragma once

#include "protocol/messages.h"

#include <optional>

namespace heddle {

/// Which code is wanted for a kernel.
struct Variant {
  Backend backend = Backend::Simd;
  InstructionSet instruction_set = InstructionSet::Native;
  Specialisation specialisation;
  Refinement refinement = {};
  CheckSet checks = {};
  bool is_debugged = false;
};

/// All that has been compiled ahead for one kernel.
struct Precompiled {
  std::vector<std::pair<Variant, CompiledKernel>> for_hosts;
  std::vector<std::pair<GpuTarget, GpuKernel>> for_gpus;

  /// The fastest code that can stand in for `wanted`, on a processor that has `available`.
  const CompiledKernel* find(const Variant& wanted, std::optional<InstructionSet> available) const;
  const GpuKernel* find(const GpuTarget& wanted) const;
};

/// A kernel that a program used while `heddle precompile --run` watched.
struct Wish {
  Bytes image;
  std::string kernel; ///< Its symbol.
  Dim3 block;         ///< As in a Specialisation.

  static constexpr std::string_view suffix = ".wish";
};

} // namespace heddle
