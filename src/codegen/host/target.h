#pragma once

#include "protocol/messages.h"

#include <llvm/Target/TargetMachine.h>

#include <memory>

namespace heddle::host {

/// The vector instructions that code may use, where the choice of IR depends on them.
enum class VectorUnit : std::uint8_t { Generic128, Avx2, Avx512 };

/// The processor that code is made for.
class Target {
public:
  static Expected<Target> create(InstructionSet instruction_set, bool is_portable = false);

  llvm::TargetMachine& machine() const { return *machine_; }
  VectorUnit vector_unit() const { return vector_unit_; }
  unsigned vector_bits() const { return 128u << static_cast<unsigned>(vector_unit_); }
  unsigned float_lanes() const { return vector_bits() / 32; }
  bool has_fma() const { return has_fma_; }
  bool converts_half() const { return converts_half_; }
  bool is_host() const { return machine_->getTargetTriple().isX86(); }

  /// Makes `module` and all of its functions this target's.
  void adopt(llvm::Module& module) const;

private:
  std::unique_ptr<llvm::TargetMachine> machine_;
  VectorUnit vector_unit_ = VectorUnit::Generic128;
  bool has_fma_ = false;
  bool converts_half_ = false;
};

} // namespace heddle::host
