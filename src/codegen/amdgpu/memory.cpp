#include "codegen/amdgpu/memory.h"

#include "codegen/gpu/lowering.h"
#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"
#include "protocol/messages.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace heddle::amdgpu {

using namespace llvm;

namespace {

void make_private(AllocaInst& variable) {
  IRBuilder<> builder(&variable);
  AllocaInst* moved = builder.CreateAlloca(variable.getAllocatedType(), variable.getArraySize());
  moved->setAlignment(variable.getAlign());
  moved->takeName(&variable);
  // These must name the alloca itself.
  for (User* user : make_early_inc_range(variable.users())) {
    auto* marker = dyn_cast<LifetimeIntrinsic>(user);
    if (!marker)
      continue;
    IRBuilder<>(marker).CreateIntrinsic(marker->getIntrinsicID(), moved->getType(), moved);
    marker->eraseFromParent();
  }
  ir::replace(variable, builder.CreateAddrSpaceCast(moved, variable.getType()));
}

/// Gives the users of a byval `parameter` their own copy of `source`, which optimisation removes if
/// they only read it.
void copy_struct(IRBuilderBase& builder, Argument& parameter, Value& source) {
  const DataLayout& data = builder.GetInsertBlock()->getDataLayout();
  Type* type = parameter.getParamByValType();
  const Align alignment = data.getValueOrABITypeAlignment(parameter.getParamAlign(), type);
  AllocaInst* copy = builder.CreateAlloca(type);
  copy->setAlignment(alignment);
  parameter.replaceAllUsesWith(builder.CreateAddrSpaceCast(copy, parameter.getType()));
  builder.CreateMemCpy(copy, alignment, &source, alignment, data.getTypeAllocSize(type));
}

/// Declares parameters as Clang does for HIP: structs lie in the argument segment, and pointers
/// lead to global memory.
void make_entry_point(Function& kernel) {
  IRBuilder<> builder(kernel.getContext());
  SmallVector<Type*> types;
  for (const Argument& parameter : kernel.args())
    types.push_back(parameter.hasByValAttr() ? builder.getPtrTy(AMDGPUAS::CONSTANT_ADDRESS)
                    : parameter.getType()->isPointerTy()
                        ? builder.getPtrTy(AMDGPUAS::GLOBAL_ADDRESS)
                        : parameter.getType());
  Function* entry = ir::move_body(kernel, types);
  builder.SetInsertPoint(entry->getEntryBlock().begin());
  for (auto [from, to] : zip(kernel.args(), entry->args())) {
    if (from.hasByValAttr()) {
      to.addAttrs(AttrBuilder(kernel.getContext())
                      .addByRefAttr(from.getParamByValType())
                      .addAlignmentAttr(from.getParamAlign()));
      copy_struct(builder, from, to);
      continue;
    }
    if (from.hasNoAliasAttr())
      to.addAttr(Attribute::NoAlias);
    from.replaceAllUsesWith(builder.CreateAddrSpaceCast(&to, from.getType()));
  }

  const std::uint64_t bound =
      kernel.getFnAttributeAsParsedInteger("nvvm.maxntid", max_block_threads);
  entry->addFnAttr("amdgpu-flat-work-group-size",
                   fmt::format("1,{}", std::clamp<std::uint64_t>(bound, 1, max_block_threads)));
  entry->addFnAttr("uniform-work-group-size", "true");
  entry->setCallingConv(CallingConv::AMDGPU_KERNEL);
  entry->setVisibility(GlobalValue::ProtectedVisibility);
  entry->setName(gpu_entry_symbol);
  kernel.eraseFromParent();
}

/// AMD's byval takes only private pointers, and a caller's may be to any memory.
void copy_structs_in_callee(Function& function) {
  IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  for (Argument& parameter : function.args()) {
    if (!parameter.hasByValAttr())
      continue;
    copy_struct(builder, parameter, parameter);
    parameter.removeAttr(Attribute::ByVal);
    for (User* user : function.users())
      cast<CallInst>(user)->removeParamAttr(parameter.getArgNo(), Attribute::ByVal);
  }
}

} // namespace

void place_memory(Function& kernel) {
  Module& module = *kernel.getParent();
  for (AllocaInst* variable : ir::collect<AllocaInst>(module))
    if (variable->getAddressSpace() != AMDGPUAS::PRIVATE_ADDRESS)
      make_private(*variable);
  make_entry_point(kernel);
  for (Function& function : module)
    if (!function.isDeclaration())
      copy_structs_in_callee(function);
  for (GlobalVariable& variable : make_early_inc_range(module.globals()))
    if (ir::is_in(variable, ir::Space::Generic) && variable.hasInitializer())
      gpu::move_to_space(variable, AMDGPUAS::CONSTANT_ADDRESS);
}

void define_shared_variables(Module& module) {
  for (GlobalVariable& variable : module.globals()) {
    if (!ir::is_in(variable, ir::Space::Shared) || variable.getName() == ir::dynamic_shared_name)
      continue;
    variable.setInitializer(PoisonValue::get(variable.getValueType()));
    variable.setLinkage(GlobalValue::InternalLinkage);
  }
}

} // namespace heddle::amdgpu
