#include "frontend/ptx/emitter.h"

#include "frontend/ptx/instructions/addresses.h"
#include "frontend/ptx/special_registers.h"
#include "ir/rewrite.h"

namespace heddle::ptx {

Emitter::Emitter(const Instruction& instruction, Scopes& scopes, llvm::Instruction& position)
    : IRBuilder(&position), instruction_(instruction), scopes_(scopes) {
  const auto [opcode, rest] = instruction.spelling.split('.');
  opcode_ = opcode;
  rest.split(modifiers_, '.', -1, /*KeepEmpty=*/false);
  llvm::erase_if(modifiers_, [this](StringRef modifier) {
    const std::optional<Type> type = Type::parse(modifier);
    if (type)
      types_.push_back(*type);
    return type.has_value();
  });
}

bool Emitter::take(StringRef modifier) { return !take_any({modifier}).empty(); }

StringRef Emitter::take_any(std::initializer_list<StringRef> choices) {
  const auto* found = std::ranges::find_first_of(modifiers_, choices);
  if (found == modifiers_.end())
    return {};
  const StringRef taken = *found;
  modifiers_.erase(found);
  return taken;
}

void Emitter::take_all_starting_with(StringRef prefix) {
  llvm::erase_if(modifiers_, [&](StringRef modifier) { return modifier.starts_with(prefix); });
}

Type Emitter::type(unsigned index) {
  types_seen_ = std::max<std::size_t>(types_seen_, index + 1);
  if (has_type(index))
    return types_[index];
  fail("it lacks a type that Heddle supports");
  return b32;
}

const Operand& Emitter::operand(unsigned index) {
  static const Operand absent;
  operands_seen_ = std::max<std::size_t>(operands_seen_, index + 1);
  if (index < operand_count())
    return instruction_.operands[index];
  fail("it has too few operands");
  return absent;
}

llvm::ArrayRef<Operand> Emitter::elements(const Operand& whole, std::size_t count) {
  const llvm::ArrayRef<Operand> found =
      whole.kind == Operand::Kind::Vector ? llvm::ArrayRef(whole.parts) : llvm::ArrayRef(whole);
  if (found.size() == count)
    return found;
  constexpr std::size_t longest_vector = 16;
  static const std::array<Operand, longest_vector> absent;
  fail(fmt::format("an operand has {} elements in place of {}", found.size(), count));
  return llvm::ArrayRef(absent).take_front(count);
}

Value* Emitter::read(const Operand& operand, Type type) {
  if (operand.is_constant())
    return read_constant(operand, type);
  Value* held = read_register(operand);
  if (llvm::isa<llvm::LoadInst>(held) || held->getType()->isPointerTy())
    check_width(operand.name, bits_in(held->getType()), type.bits());
  Value* value = reinterpret(held, in_llvm(type));
  if (!operand.is_negated)
    return value;
  if (!require(!type.is_real()))
    return value;
  return type == pred ? CreateNot(value) : CreateNeg(value);
}

Value* Emitter::read_constant(const Operand& constant, Type type) {
  llvm::Type* wanted = in_llvm(type);
  if (constant.kind == Operand::Kind::Integer) {
    Value* value = getInt64(constant.bits);
    if (wanted->isFloatingPointTy())
      return CreateSIToFP(value, wanted);
    return type == pred ? getInt1(constant.bits != 0) : CreateSExtOrTrunc(value, wanted);
  }
  Value* value = constant.kind == Operand::Kind::Single
                     ? CreateBitCast(getInt32(constant.bits), getFloatTy())
                     : CreateBitCast(getInt64(constant.bits), getDoubleTy());
  if (!require(type.element_bits == 32 || type.element_bits == 64))
    return llvm::PoisonValue::get(wanted);
  return reinterpret(CreateFPCast(value, in_llvm(f32.with_bits(type.bits()))), wanted);
}

Value* Emitter::read_register(const Operand& operand) {
  if (const Symbol* symbol = scopes_.find_symbol(operand.name)) {
    Value* pointer = to_pointer(*this, operand, Addressing::Pointer);
    return symbol->space == StateSpace::Shared ? shared_offset(*this, pointer) : pointer;
  }
  llvm::AllocaInst* variable = scopes_.find_register(operand.name);
  if (operand.kind != Operand::Kind::Name || operand.bits != 0)
    fail("an operand must be a register");
  else if (variable && !operand.selector.empty())
    fail("'" + operand.name + "' has no part '." + operand.selector + "' here");
  else if (variable)
    return CreateLoad(variable->getAllocatedType(), variable);
  else if (Value* special = read_special_register(*this, operand))
    return special;
  else
    fail("'" + operand.name + "' is not a declared or supported register");
  return llvm::PoisonValue::get(getInt32Ty());
}

void Emitter::write(const Operand& operand, Value* value, bool is_signed) {
  if (operand.name == "_")
    return;
  llvm::AllocaInst* variable = scopes_.find_register(operand.name);
  if (operand.kind != Operand::Kind::Name || operand.is_negated || operand.bits != 0) {
    fail("its result must go to a register");
  } else if (!operand.selector.empty()) {
    fail("writing part of a register is not supported");
  } else if (!variable) {
    fail("'" + operand.name + "' is not a declared register");
  } else {
    check_width(operand.name, bits_in(variable->getAllocatedType()), bits_in(value->getType()));
    CreateStore(reinterpret(value, variable->getAllocatedType(), is_signed), variable);
  }
}

void Emitter::check_width(StringRef name, unsigned held, unsigned used) {
  const auto describe = [](unsigned bits) {
    return bits == 1 ? "a predicate" : fmt::format("{} bits", bits);
  };
  if (!scopes_.is_inline() && held != used && !(allows_wider_ && held > used))
    fail(fmt::format("'{}' is {}, in place of {}", name.str(), describe(held), describe(used)));
}

void Emitter::write_pair(Value* value, Value* predicate) {
  const Operand& result = operand(0);
  if (result.kind != Operand::Kind::Pair) {
    write(result, value);
    return;
  }
  write(result.parts[0], value);
  write(result.parts[1], predicate);
}

unsigned Emitter::bits_in(llvm::Type* type) const {
  return GetInsertBlock()->getDataLayout().getTypeSizeInBits(type);
}

Value* Emitter::reinterpret(Value* value, llvm::Type* type, bool is_signed) {
  if (value->getType() == type)
    return value;
  Value* bits = CreateBitOrPointerCast(value, getIntNTy(bits_in(value->getType())));
  return CreateBitOrPointerCast(CreateIntCast(bits, getIntNTy(bits_in(type)), is_signed), type);
}

Value* Emitter::field(Value* word, unsigned index, unsigned bits) {
  if (word->getType()->getPrimitiveSizeInBits() == bits)
    return word;
  return CreateTrunc(CreateLShr(word, index * bits), getIntNTy(bits));
}

Value* Emitter::pack(llvm::ArrayRef<Value*> fields) {
  if (fields.size() == 1)
    return fields.front();
  const unsigned bits = fields.front()->getType()->getPrimitiveSizeInBits();
  Value* word = getIntN(bits * fields.size(), 0);
  for (const auto [index, value] : llvm::enumerate(fields))
    word = CreateOr(CreateShl(reinterpret(value, word->getType()), index * bits), word);
  return word;
}

Value* Emitter::like(Value* model, std::uint64_t value) {
  return CreateSExtOrTrunc(getInt64(value), model->getType());
}

Value* Emitter::min(Value* left, Value* right, bool is_signed) {
  return CreateBinaryIntrinsic(is_signed ? llvm::Intrinsic::smin : llvm::Intrinsic::umin, left,
                               right);
}

Value* Emitter::max(Value* left, Value* right, bool is_signed) {
  return CreateBinaryIntrinsic(is_signed ? llvm::Intrinsic::smax : llvm::Intrinsic::umax, left,
                               right);
}

Value* Emitter::saturate(Value* wide, Type type) {
  const unsigned bits = type.bits();
  Value* least = like(wide, type.is_signed() ? llvm::minIntN(bits) : 0);
  Value* most = like(wide, type.is_signed() ? llvm::maxIntN(bits) : llvm::maxUIntN(bits));
  return min(max(wide, least, true), most, true);
}

Value* Emitter::library(const llvm::Twine& name, llvm::Type* result,
                        llvm::ArrayRef<Value*> arguments) {
  return ir::call_by_name(*this, "__heddle_" + name, result, arguments);
}

void Emitter::end_block(llvm::function_ref<void()> emit_terminator) {
  const llvm::DebugLoc location = getCurrentDebugLocation();
  llvm::BasicBlock* ending = GetInsertBlock();
  llvm::BasicBlock* rest = ending->splitBasicBlock(GetInsertPoint());
  ending->getTerminator()->eraseFromParent();
  SetInsertPoint(ending);
  SetCurrentDebugLocation(location);
  emit_terminator();
  SetInsertPoint(rest, rest->begin());
}

void Emitter::fail(const llvm::Twine& reason) {
  if (failure_.empty())
    failure_ = reason.str();
}

bool Emitter::require(bool condition) {
  if (!condition)
    fail("this form is not supported");
  return condition;
}

std::string Emitter::finish() {
  if (!modifiers_.empty())
    fail("the modifier '." + modifiers_.front() + "' is not supported");
  require(types_seen_ >= types_.size());
  if (operands_seen_ < operand_count())
    fail("it has too many operands");
  return failure_;
}

} // namespace heddle::ptx
