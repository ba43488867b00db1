// The video instructions: arithmetic on bytes and half-words, with a second operation after it.
#include "frontend/ptx/families.h"

namespace heddle::ptx {
namespace video_lowerings {

/// Both operands have been extended, so that nothing overflows.
Value* combine(Emitter& ptx, StringRef operation, Value* left, Value* right) {
  if (operation == "add")
    return ptx.CreateAdd(left, right);
  if (operation == "sub")
    return ptx.CreateSub(left, right);
  if (operation == "min")
    return ptx.min(left, right, true);
  if (operation == "max")
    return ptx.max(left, right, true);
  if (operation == "absdiff")
    return ptx.CreateSub(ptx.max(left, right, true), ptx.min(left, right, true));
  if (operation == "avrg") {
    Value* sum = ptx.CreateAdd(left, right);
    return ptx.CreateAShr(
        ptx.CreateAdd(sum, ptx.CreateZExt(ptx.CreateIsNotNeg(sum), sum->getType())), 1);
  }
  const StringRef mode = ptx.take_any({"clamp", "wrap"});
  ptx.require(!mode.empty());
  Value* count = mode == "wrap" ? ptx.CreateAnd(right, 31) : ptx.min(right, ptx.like(right, 32));
  return operation == "shl" ? ptx.CreateShl(left, count) : ptx.CreateAShr(left, count);
}

/// Operand 1 or 2, or the byte or half-word of it that a selector such as .b2 names.
Value* selected(Emitter& ptx, unsigned index) {
  Value* value = ptx.read(index, b32);
  if (const StringRef selector = ptx.operand(index).selector; !selector.empty()) {
    const unsigned bits = selector.front() == 'b' ? 8 : 16;
    unsigned position = 0;
    if (ptx.require(!selector.drop_front().getAsInteger(10, position) && selector.size() == 2 &&
                    position < 32 / bits))
      value = ptx.field(value, position, bits);
  }
  return ptx.CreateIntCast(value, ptx.getInt64Ty(), ptx.type(index).is_signed());
}

void scalar(Emitter& ptx) {
  Value* value = combine(ptx, ptx.opcode().drop_front(), selected(ptx, 1), selected(ptx, 2));
  if (ptx.take("sat"))
    value = ptx.saturate(value, ptx.type());
  if (const StringRef second = ptx.take_any({"add", "min", "max"}); !second.empty())
    value = combine(ptx, second, value,
                    ptx.CreateIntCast(ptx.read(3, b32), ptx.getInt64Ty(), ptx.type().is_signed()));
  ptx.write(ptx.field(value, 0, 32));
}

void packed(Emitter& ptx) {
  const unsigned bits = ptx.opcode().ends_with("4") ? 8 : 16;
  const bool saturates = ptx.take("sat");
  ptx.require(ptx.operand(1).selector.empty() && ptx.operand(2).selector.empty());
  Value* sum = ptx.read(3, b32);
  llvm::SmallVector<Value*> fields;
  for (const unsigned position : llvm::seq(32 / bits)) {
    const auto side = [&](unsigned index) {
      return ptx.CreateIntCast(ptx.field(ptx.read(index, b32), position, bits), ptx.getInt32Ty(),
                               ptx.type(index).is_signed());
    };
    Value* value = combine(ptx, ptx.opcode().drop_front().drop_back(), side(1), side(2));
    if (saturates)
      value = ptx.saturate(value, ptx.type().with_bits(bits));
    sum = ptx.CreateAdd(sum, value);
    fields.push_back(ptx.field(value, 0, bits));
  }
  ptx.write(ptx.take("add") ? sum : ptx.pack(fields));
}

constexpr Lowering all[] = {
    {"vadd", scalar},      {"vsub", scalar},   {"vabsdiff", scalar},  {"vmin", scalar},
    {"vmax", scalar},      {"vshl", scalar},   {"vshr", scalar},      {"vadd2", packed},
    {"vsub2", packed},     {"vavrg2", packed}, {"vabsdiff2", packed}, {"vmin2", packed},
    {"vmax2", packed},     {"vadd4", packed},  {"vsub4", packed},     {"vavrg4", packed},
    {"vabsdiff4", packed}, {"vmin4", packed},  {"vmax4", packed},
};

} // namespace video_lowerings

Family video_family() { return video_lowerings::all; }

} // namespace heddle::ptx
