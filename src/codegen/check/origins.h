#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace heddle::check {

/// A load, a store or an atomic operation.
struct Access {
  llvm::Use* address;
  llvm::Type* type;
  llvm::Align alignment;
  llvm::Value* stored; ///< Null for a load.
  std::uint32_t bytes;

  static std::optional<Access> of(llvm::Instruction& instruction);
};

/// Traces each pointer back to the one that it was computed from.
class Origins {
public:
  explicit Origins(const llvm::DataLayout& data) : data_(data) {}

  /// A variable, a parameter, or a pointer that was loaded or chosen at run time.
  llvm::Value* base_of(llvm::Value* pointer);

  /// Emits the distance from the base in bytes. No address is taken, so that local arrays can still
  /// become registers.
  llvm::Value* offset_of(llvm::Value* pointer);

private:
  llvm::Value* offset_from(llvm::Value* base, llvm::Value* pointer);

  const llvm::DataLayout& data_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> bases_;
  llvm::DenseMap<std::pair<llvm::Value*, llvm::Value*>, llvm::Value*> offsets_;
};

/// The size of the variable, if `base` is one.
std::optional<std::uint64_t> size_of_variable(const llvm::Value& base,
                                              const llvm::DataLayout& data);

/// Whether `base` is a variable that no other thread can write.
bool is_private(const llvm::Value& base);

} // namespace heddle::check
