#include "ir/arguments.h"

#include "ir/rewrite.h"

#include <llvm/IR/IRBuilder.h>

namespace heddle::ir {

using namespace llvm;

namespace {

Type* stored_type(const Argument& argument) {
  return argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
}

Align stored_alignment(const Argument& argument) {
  const Align natural =
      argument.getParent()->getDataLayout().getABITypeAlign(stored_type(argument));
  return argument.hasByValAttr() ? argument.getParamAlign().value_or(natural) : natural;
}

} // namespace

ArgumentLayout lay_out_arguments(const Function& kernel) {
  ArgumentLayout layout;
  for (const Argument& argument : kernel.args()) {
    const std::uint32_t offset = alignTo(layout.bytes, stored_alignment(argument));
    const std::uint32_t size = kernel.getDataLayout().getTypeAllocSize(stored_type(argument));
    layout.parameters.push_back({offset, size});
    layout.bytes = offset + size;
  }
  return layout;
}

Function* read_arguments_from_buffer(Function& kernel, Align alignment) {
  const ArgumentLayout layout = lay_out_arguments(kernel);
  Function* reader = move_body(kernel, PointerType::getUnqual(kernel.getContext()));
  Argument* buffer = reader->getArg(0);
  buffer->setName("arguments");
  AttrBuilder promises(kernel.getContext());
  promises.addAttribute(Attribute::NoAlias).addAttribute(Attribute::ReadOnly);
  buffer->addAttrs(promises.addAlignmentAttr(alignment).addDereferenceableAttr(layout.bytes));

  IRBuilder<> builder(&reader->getEntryBlock().front());
  builder.SetCurrentDebugLocation({});
  for (auto [argument, place] : zip(kernel.args(), layout.parameters)) {
    Value* address = builder.CreateConstInBoundsGEP1_32(builder.getInt8Ty(), buffer, place.offset);
    const Align known = commonAlignment(alignment, place.offset);
    if (!argument.hasByValAttr()) {
      argument.replaceAllUsesWith(builder.CreateAlignedLoad(argument.getType(), address, known));
      continue;
    }
    AllocaInst* copy = builder.CreateAlloca(stored_type(argument));
    copy->setAlignment(stored_alignment(argument));
    builder.CreateMemCpy(copy, copy->getAlign(), address, known, place.size);
    argument.replaceAllUsesWith(copy);
  }
  kernel.eraseFromParent();
  return reader;
}

} // namespace heddle::ir
