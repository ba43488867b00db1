#include "tools/heddle/targets.h"

#include "protocol/ptx.h"
#include "support/numbers.h"
#include "tools/cc/words.h"

#include <map>

namespace heddle {

Expected<Target> parse_target(const std::string& name) {
  static const std::map<std::string, Target> known{
      {"cpu", HostTarget{Backend::Simd, InstructionSet::Native}},
      {"avx512", HostTarget{Backend::Simd, InstructionSet::Avx512}},
      {"avx2", HostTarget{Backend::Simd, InstructionSet::Avx2}},
      {"sse4", HostTarget{Backend::Simd, InstructionSet::Sse4}},
      {"neon", HostTarget{Backend::Simd, InstructionSet::Neon}},
      {"reference", HostTarget{Backend::Reference, InstructionSet::Native}},
      {"spirv", GpuTarget{GpuFormat::Spirv, "spirv", {}}}};
  if (const auto found = known.find(name); found != known.end())
    return found->second;
  if (name.starts_with("gfx")) // The back end knows which there are.
    return GpuTarget{GpuFormat::AmdCodeObject, name, {}};
  if (name.starts_with("sm_") && parse_unsigned(name.substr(3))) {
    GpuTarget nvidia{GpuFormat::Ptx, name, {}};
    HEDDLE_TRY(ptx::parse_target(nvidia));
    return nvidia;
  }
  return user_error(ErrorCode::InvalidValue, "'{}' is not a target; the choices are {}", name,
                    target_names);
}

Expected<Dim3> parse_block(const std::string& text) {
  const Arguments parts = cc::split_list(text);
  const auto extent = [&](std::size_t axis) {
    const unsigned given = axis < parts.size() ? parse_unsigned(parts[axis]).value_or(0) : 1;
    return given <= max_block_threads ? given : 0;
  };
  const Dim3 block{extent(0), extent(1), extent(2)};
  if (parts.empty() || parts.size() > 3 || block.volume() == 0 ||
      block.volume() > max_block_threads)
    return user_error(ErrorCode::InvalidValue, "'{}' is not X[,Y[,Z]] with 1 to {} threads in all",
                      text, max_block_threads);
  return block;
}

} // namespace heddle
