#include "ir/device_library.h"

#include "ir/queries.h"
#include "ir/rewrite.h"
#include "support/files.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace heddle::ir {

using namespace llvm;

namespace {

constexpr StringLiteral math_prefix = "__heddle_math_";

Expected<std::unique_ptr<Module>> open_lazily(ByteView bitcode, LLVMContext& context) {
  auto module = getLazyBitcodeModule(MemoryBufferRef(text_of(bitcode), "devicelib"), context);
  if (!module)
    return user_error(ErrorCode::CompileFailed, "Heddle's device library cannot be read: {}",
                      toString(module.takeError()));
  return std::move(*module);
}

std::string math_name(StringRef function, Type* type) {
  return (math_prefix + function + (type->isFloatTy() ? "f" : "")).str();
}

/// Intrinsics that processors have no instruction for.
bool is_transcendental(Intrinsic::ID id) {
  return is_contained({Intrinsic::sin, Intrinsic::cos, Intrinsic::tan, Intrinsic::asin,
                       Intrinsic::acos, Intrinsic::atan, Intrinsic::atan2, Intrinsic::sinh,
                       Intrinsic::cosh, Intrinsic::tanh, Intrinsic::exp, Intrinsic::exp2,
                       Intrinsic::exp10, Intrinsic::log, Intrinsic::log2, Intrinsic::log10,
                       Intrinsic::pow, Intrinsic::ldexp},
                      id);
}

/// The name under which the library would define `function`.
std::string library_name(const Function& function) {
  if (is_transcendental(function.getIntrinsicID()) && function.getReturnType()->isFloatingPointTy())
    return math_name(Intrinsic::getBaseName(function.getIntrinsicID()).split('.').second,
                     function.getReturnType());
  if (function.getName().starts_with("__heddle_"))
    return function.getName().str();
  return (math_prefix + function.getName()).str();
}

void call_fmod(Instruction& remainder) {
  Type* type = remainder.getType();

  IRBuilder<> builder(&remainder);
  replace(remainder, call_by_name(builder, math_name("fmod", type), type,
                                  {remainder.getOperand(0), remainder.getOperand(1)}));
}

/// Clang makes these of `std::frexp` and its like. None of the library's functions gives a pair.
bool gives_pair(const IntrinsicInst& call) {
  return is_contained({Intrinsic::frexp, Intrinsic::modf, Intrinsic::sincos},
                      call.getIntrinsicID()) &&
         (call.getArgOperand(0)->getType()->isFloatTy() ||
          call.getArgOperand(0)->getType()->isDoubleTy());
}

void call_for_pair(IntrinsicInst& call) {
  Value* x = call.getArgOperand(0);
  Type* real = x->getType();
  IRBuilder<> builder(&call);
  Value *first = nullptr, *second = nullptr;
  if (call.getIntrinsicID() == Intrinsic::sincos) {
    first = builder.CreateUnaryIntrinsic(Intrinsic::sin, x);
    second = builder.CreateUnaryIntrinsic(Intrinsic::cos, x);
  } else {
    Type* stored = call.getType()->getStructElementType(1);
    Value* slot = IRBuilder<>(&call.getFunction()->getEntryBlock().front()).CreateAlloca(stored);
    const char* name = call.getIntrinsicID() == Intrinsic::frexp ? "frexp" : "modf";
    first = call_by_name(builder, math_name(name, real), real, {x, slot});
    second = builder.CreateLoad(stored, slot);
  }
  Value* half = builder.CreateInsertValue(PoisonValue::get(call.getType()), first, 0);
  replace(call, builder.CreateInsertValue(half, second, 1));
}

} // namespace

Expected<DeviceLibrary> DeviceLibrary::load(const std::filesystem::path& path) {
  DeviceLibrary library;
  library.bitcode_ = HEDDLE_TRY(read_file(path));
  LLVMContext context;
  const std::unique_ptr<Module> module = HEDDLE_TRY(open_lazily(library.bitcode_, context));
  for (const GlobalValue& symbol : module->global_values())
    if (!symbol.isDeclaration() && !symbol.hasLocalLinkage())
      library.names_.insert(symbol.getName());
  return library;
}

bool DeviceLibrary::provides(const Function& function) const {
  return names_.contains(library_name(function));
}

Status DeviceLibrary::link_into(Module& module) const {
  for (Instruction* instruction : collect(module))
    if (instruction->getOpcode() == Instruction::FRem &&
        names_.contains(math_name("fmod", instruction->getType())) &&
        instruction->getType()->isFloatingPointTy())
      call_fmod(*instruction);
  for (IntrinsicInst* call : collect<IntrinsicInst>(module))
    if (gives_pair(*call))
      call_for_pair(*call);

  bool needed = false;
  for (Function* function : to_vector(make_pointer_range(module))) {
    if (!function->isDeclaration() || !provides(*function))
      continue;
    needed = true;
    Value* provided =
        module.getOrInsertFunction(library_name(*function), function->getFunctionType())
            .getCallee();
    if (provided != function)
      function->replaceAllUsesWith(provided);
  }
  if (!needed)
    return {};

  std::unique_ptr<Module> library = HEDDLE_TRY(open_lazily(bitcode_, module.getContext()));
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  if (!link_needed(module, std::move(library)))
    return user_error(ErrorCode::CompileFailed, "Heddle's device library cannot be linked");
  return {};
}

} // namespace heddle::ir
