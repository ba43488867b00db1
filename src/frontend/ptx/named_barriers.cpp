#include "frontend/ptx/named_barriers.h"

#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

namespace heddle::ptx {
namespace {

constexpr llvm::StringLiteral barrier_words = "heddle_named_barriers";
constexpr unsigned barrier_count = 16;

} // namespace

llvm::Value* named_barrier(llvm::IRBuilderBase& builder, llvm::Value* number) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  llvm::Type* type = llvm::ArrayType::get(builder.getInt64Ty(), barrier_count);
  llvm::Constant* words = module.getOrInsertGlobal(barrier_words, type, [&] {
    return new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::WeakODRLinkage,
                                    llvm::UndefValue::get(type), barrier_words, nullptr,
                                    llvm::GlobalValue::NotThreadLocal,
                                    llvm::to_underlying(ir::Space::Shared));
  });
  return builder.CreateInBoundsGEP(builder.getInt64Ty(),
                                   builder.CreateAddrSpaceCast(words, builder.getPtrTy()),
                                   builder.CreateAnd(number, barrier_count - 1));
}

void clear_named_barriers(llvm::Module& module) {
  llvm::GlobalVariable* words = module.getNamedGlobal(barrier_words);
  for (llvm::Function& kernel : module) {
    if (!words || !ir::is_kernel(kernel) || !ir::reachable_from(kernel).contains(words))
      continue;
    llvm::IRBuilder<> builder(&kernel.getEntryBlock().front());
    builder.SetCurrentDebugLocation({});
    llvm::Value* first = named_barrier(builder, builder.getInt32(0));
    ir::call_by_name(builder, "__heddle_named_barriers_clear", builder.getVoidTy(),
                     {first, builder.getInt32(barrier_count)});
  }
}

} // namespace heddle::ptx
