#include "codegen/cpu/members.h"

namespace heddle::cpu {

using namespace llvm;

bool fits_lane(Type* type) { return VectorType::isValidElementType(type); }

SmallVector<Type*> members_of(Type* type) {
  if (const auto* vector = dyn_cast<FixedVectorType>(type))
    return SmallVector<Type*>(vector->getNumElements(), vector->getElementType());
  if (const auto* array = dyn_cast<ArrayType>(type))
    return SmallVector<Type*>(array->getNumElements(), array->getElementType());
  return SmallVector<Type*>(type->subtypes());
}

Value* get_member(IRBuilderBase& builder, Value* whole, unsigned member) {
  return whole->getType()->isVectorTy() ? builder.CreateExtractElement(whole, member)
                                        : builder.CreateExtractValue(whole, member);
}

Value* from_members(IRBuilderBase& builder, Type* type, function_ref<Value*(unsigned)> make) {
  Value* whole = PoisonValue::get(type);
  for (const unsigned member : seq<unsigned>(members_of(type).size()))
    whole = type->isVectorTy() ? builder.CreateInsertElement(whole, make(member), member)
                               : builder.CreateInsertValue(whole, make(member), member);
  return whole;
}

} // namespace heddle::cpu
