#include "device/cpu/kernel.h"

#include "device/cpu/machine.h"
#include "protocol/host_abi.h"

#include <algorithm>

namespace heddle::cpu {

Expected<const Code*> CpuKernel::code_for(const Launch& launch) {
  const Entry* entry = find(specialise(launch));
  if (!entry)
    entry = HEDDLE_TRY(add(launch));
  if (!entry->code)
    return tl::unexpected(entry->code.error());
  return entry->code->get();
}

Expected<Kernel::Readiness> CpuKernel::make_ready(const Launch& launch) {
  const bool is_new = !find(specialise(launch));
  const Code& code = *HEDDLE_TRY(code_for(launch));
  return Readiness{code.compiled.backend == Backend::Simd ? "SIMD" : "reference", is_new};
}

Specialisation CpuKernel::specialise(const Launch& launch) const {
  if (device_.backend == Backend::Reference)
    return {};
  Specialisation wanted{.block = launch.block,
                        .compact = device_.runtime.allocations().is_compact()};
  for (unsigned axis = 0; axis < 3; ++axis)
    wanted.compact &= std::uint64_t{launch.grid[axis]} * launch.block[axis] < compact_limit;
  if (shape_count_ == exact_shapes && std::ranges::find(shapes_, launch.block) == shapes_.end())
    wanted.block = launch.block.volume() == launch.block.x ? Dim3{0, 1, 1} : Dim3{0, 0, 0};
  return wanted;
}

const CpuKernel::Entry* CpuKernel::find(Specialisation specialisation) const {
  for (const Entry& entry : std::span(entries_).first(entry_count_))
    if (entry.specialisation == specialisation)
      return &entry;
  return nullptr;
}

Expected<const CpuKernel::Entry*> CpuKernel::add(const Launch& launch) {
  const std::scoped_lock lock(mutex_);
  const Specialisation wanted = specialise(launch);
  if (const Entry* entry = find(wanted))
    return entry;
  Expected<std::unique_ptr<Code>> code = build(wanted);
  // These may pass: the compile process was killed, say, or descriptors ran out.
  if (!code &&
      (code.error().code == ErrorCode::CompilerCrashed || code.error().code == ErrorCode::System))
    return tl::unexpected(std::move(code.error()));

  if (wanted.block == launch.block &&
      std::ranges::count(std::span(shapes_).first(shape_count_), wanted.block) == 0) {
    shapes_[shape_count_] = wanted.block;
    ++shape_count_;
  }
  Entry& entry = entries_[entry_count_] = {wanted, std::move(code)};
  ++entry_count_;
  return &entry;
}

Expected<std::unique_ptr<Code>> CpuKernel::build(Specialisation specialisation) {
  const Settings& settings = device_.runtime.settings();
  const Variant variant{
      device_.backend, settings.instruction_set, specialisation, {}, settings.checks, is_traced()};
  CompiledKernel compiled = HEDDLE_TRY(device_.runtime.compiler().compile(image_, info(), variant));
  if (settings.strict && settings.checks.empty() && !compiled.is_debuggable &&
      compiled.backend != device_.backend)
    return user_error(
        ErrorCode::NotSupported,
        "kernel '{}' cannot be vectorised, and HEDDLE_STRICT forbids the reference executor: {}",
        info().source_name, compiled.fallback_reason);
  Expected<SharedObject> object = SharedObject::load(compiled.object, host::entry_symbol);
  if (!object)
    return user_error(object.error().code, "cannot load kernel '{}': {}", info().source_name,
                      object.error().message);
  auto code =
      std::make_unique<Code>(device_, info(), variables_, std::move(compiled), *std::move(object));
  if (device_.checker)
    code->checked = &device_.checker->adopt(info().source_name, std::move(code->compiled.sites),
                                            code->object.constants());
  if (const Refinement& prospects = code->compiled.prospects;
      settings.tuning != Tuning::Never && (prospects.has_choices() || !prospects.arguments.empty()))
    code->tuner = tuners_.emplace_back(std::make_unique<Tuner>(*code, image_, variant)).get();
  return code;
}

} // namespace heddle::cpu
