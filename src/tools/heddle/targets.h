// The words in which `heddle explain` and `heddle precompile` are told what to compile for.
#pragma once

#include "protocol/messages.h"

namespace heddle {

struct HostTarget {
  Backend backend = Backend::Simd;
  InstructionSet instruction_set = InstructionSet::Native;
};

using Target = std::variant<HostTarget, GpuTarget>;

inline constexpr const char* target_names =
    "cpu, avx512, avx2, sse4, neon, reference, spirv, one of NVIDIA's such as sm_75 or sm_90, or "
    "one of AMD's such as gfx90a, gfx942 or gfx1100";

Expected<Target> parse_target(const std::string& name);

/// Reads X[,Y[,Z]].
Expected<Dim3> parse_block(const std::string& text);

} // namespace heddle
