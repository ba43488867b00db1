#include "frontend/ptx/addresses.h"

namespace heddle::ptx {

Addressing take_state_space(Emitter& ptx) {
  return ptx.take_any({"shared", "shared::cta", "global", "local", "const"}).starts_with("shared")
             ? Addressing::SharedOffset
             : Addressing::Pointer;
}

void take_cache_hints(Emitter& ptx, unsigned next) {
  if (ptx.take("L2::cache_hint"))
    ptx.operand(next);
  ptx.take("nc");
  ptx.take_any({"ca", "cg", "cs", "lu", "wb", "wt"});
  ptx.take_all_starting_with("L1::");
  ptx.take_all_starting_with("L2::");
}

Value* to_pointer(Emitter& ptx, const Operand& operand, Addressing addressing) {
  if (addressing == Addressing::SharedOffset)
    return ptx.CreatePtrAdd(ptx.op(ir::Op::SharedBase),
                            ptx.CreateSExt(ptx.read(operand, b32), ptx.getInt64Ty()));
  // Not by way of an integer, which would hide what the pointer points into.
  return ptx.reinterpret(operand.kind == Operand::Kind::Name ? ptx.read_register(operand)
                                                             : ptx.read(operand, b64),
                         ptx.getPtrTy());
}

Value* read_address(Emitter& ptx, unsigned index, Addressing addressing) {
  const Operand& address = ptx.operand(index);
  if (address.kind != Operand::Kind::Address) {
    ptx.fail(fmt::format("operand {} must be an address in brackets", index + 1));
    return llvm::PoisonValue::get(ptx.getPtrTy());
  }
  Value* pointer = to_pointer(ptx, address.parts.front(), addressing);
  for (const Operand& offset : llvm::drop_begin(address.parts))
    pointer = ptx.CreatePtrAdd(pointer, ptx.CreateSExt(ptx.read(offset, b32), ptx.getInt64Ty()));
  return pointer;
}

} // namespace heddle::ptx
