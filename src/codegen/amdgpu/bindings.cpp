#include "codegen/amdgpu/bindings.h"

#include "codegen/gpu/lowering.h"
#include "protocol/amd_abi.h"

#include <llvm/Support/AMDGPUAddrSpace.h>

namespace heddle::amdgpu {

using namespace llvm;

BindingsVariable::BindingsVariable(Module& module) {
  const unsigned count = gpu::variable_table_size(module);
  Type* bytes = ArrayType::get(Type::getInt8Ty(module.getContext()),
                               sizeof(amd::Bindings) + (count * sizeof(std::byte*)));
  variable_ = new GlobalVariable(module, bytes, /*isConstant=*/true, GlobalValue::ExternalLinkage,
                                 nullptr, amd::bindings_symbol, nullptr,
                                 GlobalValue::NotThreadLocal, AMDGPUAS::CONSTANT_ADDRESS);
  variable_->setAlignment(Align(alignof(amd::Bindings)));
}

Value* BindingsVariable::field(IRBuilderBase& builder, std::size_t offset) const {
  return builder.CreateInBoundsPtrAdd(variable_, builder.getInt64(offset));
}

Value* BindingsVariable::report_buffer(IRBuilderBase& builder) const {
  return builder.CreateLoad(builder.getPtrTy(), field(builder, offsetof(amd::Bindings, reports)));
}

Value* BindingsVariable::tick_nanoseconds(IRBuilderBase& builder) const {
  return builder.CreateAlignedLoad(builder.getInt64Ty(),
                                   field(builder, offsetof(amd::Bindings, tick_nanoseconds)),
                                   Align(alignof(std::uint64_t)));
}

Value* BindingsVariable::variable_table(IRBuilderBase& builder) const {
  return builder.CreateAddrSpaceCast(field(builder, sizeof(amd::Bindings)), builder.getPtrTy());
}

void BindingsVariable::define(Module& module) {
  GlobalVariable* variable = module.getNamedGlobal(amd::bindings_symbol);
  if (!variable)
    return;
  variable->setInitializer(Constant::getNullValue(variable->getValueType()));
  variable->setConstant(false);
  variable->setExternallyInitialized(true);
  variable->setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  variable->setVisibility(GlobalValue::ProtectedVisibility);
}

} // namespace heddle::amdgpu
