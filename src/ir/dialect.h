// Kernel IR is LLVM IR in which the machine is reached only through a closed set of operations.
// Front ends end here and back ends start here.
//
// - Each Op is a function of include/heddle/kernel/dialect.h, which says what it means.
// - A kernel is an external function with the attribute "heddle.kernel". Structs arrive byval.
// - A kernel's attribute "nvvm.maxntid", if it has one, is the most threads that a block may have.
// - A global variable's address space is its Space. A variable that the runtime owns carries its
//   number in the image; all others are constants that code may copy freely.
// - Every call is direct. A function pointer is a small integer; a call through one is a switch.
// - A getelementptr that is `nusw` stays near its object, though it may leave it on the way.
// - The scope of an atomic or a fence is the system, "device", "block" or a single thread.
// - The only undefined functions are Ops, target-neutral intrinsics and the device library's.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <cstdint>
#include <optional>

namespace heddle::ir {

/// Lays out data as Clang's device pass does.
void use_kernel_layout(llvm::Module& module);

enum class Op : std::uint8_t {
  ThreadIndex,
  BlockIndex,
  BlockSize,
  GridSize,
  LaneIndex,
  Barrier,
  BarrierCount,
  BarrierAnd,
  BarrierOr,
  ShuffleIndex,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
  Ballot,
  SyncWarp,
  ActiveMask,
  SharedBase,
  IsShared,
  Print,
  FailAssertion,
  Trap,
  Allocate,
  Deallocate,
  Nanoseconds,
  ReciprocalSqrt,

  // Only the checker emits these, on the way to host code. See host::Services.
  Probe,
  RareProbe,
  IsSettled,
  Bounds,
};

inline bool is_barrier(Op op) { return op >= Op::Barrier && op <= Op::BarrierOr; }
inline bool is_warp_operation(Op op) { return op >= Op::ShuffleIndex && op <= Op::ActiveMask; }
inline bool is_shuffle(Op op) { return op >= Op::ShuffleIndex && op <= Op::ShuffleXor; }

/// The operation that `function` declares, if any.
std::optional<Op> declared_op(const llvm::Function& function);
/// The operation that `value` calls, if any.
std::optional<Op> op_of(const llvm::Value& value);

bool is_barrier(const llvm::Instruction& instruction);
bool is_warp_operation(const llvm::Instruction& instruction);
/// Whether `instruction` is either: something that threads do together.
bool is_collective(const llvm::Instruction& instruction);

llvm::FunctionType* type_of(Op op, llvm::LLVMContext& context);

/// Declares `op`, or gives an existing declaration the attributes that optimisation may rely on.
llvm::Function* declare(llvm::Module& module, Op op);

llvm::CallInst* emit(llvm::IRBuilderBase& builder, Op op,
                     llvm::ArrayRef<llvm::Value*> arguments = {});

/// The literal axis of a ThreadIndex, BlockIndex, BlockSize or GridSize.
unsigned axis_of(const llvm::CallInst& call);

bool is_kernel(const llvm::Function& function);
void mark_kernel(llvm::Function& function);

/// What messages call a kernel of the native API. It is empty for any other function.
llvm::StringRef title_of(const llvm::Function& function);
void set_title(llvm::Function& kernel, llvm::StringRef title);

/// Whether the kernel's maker has chosen its constants, so that compiling it again would not pay.
bool is_settled(const llvm::Function& kernel);
void mark_settled(llvm::Function& kernel);

/// Whether `function` was built to treat subnormal floats as zero.
bool flushes_subnormals(const llvm::Function& function);
void mark_flushes_subnormals(llvm::Function& function);

enum class Space : std::uint8_t { Generic = 0, Global = 1, Shared = 3, Constant = 4 };

inline bool is_in(const llvm::GlobalVariable& variable, Space space) {
  return variable.getAddressSpace() == static_cast<unsigned>(space);
}

/// Whether `variable` was declared __managed__.
bool is_managed(const llvm::GlobalVariable& variable);
void mark_managed(llvm::GlobalVariable& variable);

/// The one variable that stands for every `extern __shared__` array.
inline constexpr llvm::StringLiteral dynamic_shared_name = "__heddle_dynamic_shared";

/// The position of `variable` in Image::variables, if the runtime owns it.
std::optional<unsigned> variable_number(const llvm::GlobalVariable& variable);
void set_variable_number(llvm::GlobalVariable& variable, unsigned number);

} // namespace heddle::ir
