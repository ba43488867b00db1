#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace heddle::cpu {

/// Operations that exist only between the stages of this back end.
enum class Marker : std::uint8_t {
  Gang,     ///< i32 (): the index of the thread's gang.
  Row,      ///< i32 (): the thread's row in its gang.
  Column,   ///< i32 (): the thread's column in its gang.
  Scratch,  ///< ptr (): the block's scratch memory.
  Yield,    ///< void (): other threads must get a turn here.
  Meet,     ///< void (): the thread waits here for the lanes of the mask that it has posted.
  InStep,   ///< void (): convergent, so that LLVM does not copy its block into a branch's sides.
  Post,     ///< void (i32 mask, i32 value): for the next Meet.
  Collect,  ///< i32 (): the value that was posted. Lanes that are off hold theirs too.
  Leader,   ///< T (T): the value that the first lane which is on has.
  Prefetch, ///< void (ptr, i64 bytes): each row will soon be wanted, that much further on.
  Restore,  ///< T (i32 slot): a value from an earlier region.
  Save,     ///< void (i32 slot, T): a value for a later region.
  Suspend,  ///< void (i32 region): the thread goes on there. A thread that never calls this exits.
};

std::optional<Marker> marker_of(const llvm::Value& value);
llvm::CallInst* emit_marker(llvm::IRBuilderBase& builder, Marker marker, llvm::Type* result,
                            llvm::ArrayRef<llvm::Value*> arguments = {});
/// The slot of a Restore or a Save.
unsigned slot_of(const llvm::CallInst& marker);

} // namespace heddle::cpu
