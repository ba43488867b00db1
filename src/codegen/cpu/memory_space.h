#pragma once

#include <llvm/IR/Function.h>

namespace heddle::cpu {

enum class MemorySpace : std::uint8_t { Arguments, Shared, Private, Global, Unknown };

/// Where `address` points, in a function with the parameters of host::KernelParameter.
MemorySpace space_of(const llvm::Value& address);

/// The address that a load, store or atomic operation accesses; otherwise null.
const llvm::Value* accessed_address(const llvm::Instruction& instruction);

/// Whether `value` is a load that gives the same result throughout a block's run.
bool is_invariant_load(const llvm::Value& value);

/// Writes down what the address spaces imply, while the whole kernel is in sight: loads of
/// arguments are invariant, and atomics on shared memory concern only this worker.
void apply_memory_spaces(llvm::Function& kernel);

} // namespace heddle::cpu
