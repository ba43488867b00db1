#include "frontend/ptx/variables.h"

#include "ir/dialect.h"
#include "protocol/child_queue.h"

namespace heddle::ptx {
namespace {

llvm::ArrayType* array_of_bytes(llvm::LLVMContext& context, std::uint64_t count) {
  return llvm::ArrayType::get(llvm::Type::getInt8Ty(context), count);
}

Symbol symbol_at(llvm::Value* address, const Declaration& declaration) {
  return {address, declaration.space, declaration.bytes(), declaration.element_bytes()};
}

/// The bits of a constant as a scalar of `type`, if it may be one.
std::optional<std::uint64_t> scalar_bits(const Operand& constant, Type type) {
  const bool is_integer = constant.kind == Operand::Kind::Integer;
  if (is_integer && (!type.is_real() || type.is_narrow_real()))
    return constant.bits;
  if (!is_integer && type.kind != Type::Kind::Float && type.kind != Type::Kind::Bits)
    return std::nullopt;
  if (type.element_bits != 32 && type.element_bits != 64)
    return std::nullopt;
  llvm::APFloat real =
      is_integer ? llvm::APFloat(static_cast<double>(static_cast<std::int64_t>(constant.bits)))
      : constant.kind == Operand::Kind::Double
          ? llvm::APFloat(llvm::APFloat::IEEEdouble(), llvm::APInt(64, constant.bits))
          : llvm::APFloat(llvm::APFloat::IEEEsingle(), llvm::APInt(32, constant.bits));
  if (const llvm::fltSemantics& format =
          type.bits() == 32 ? llvm::APFloat::IEEEsingle() : llvm::APFloat::IEEEdouble();
      &format != &real.getSemantics()) {
    bool is_inexact = false;
    real.convert(format, llvm::APFloat::rmNearestTiesToEven, &is_inexact);
  }
  return real.bitcastToAPInt().getZExtValue();
}

/// Builds an initial value from its start, as a packed struct of numbers and pointers.
class InitialValueBuilder {
public:
  explicit InitialValueBuilder(llvm::LLVMContext& context) : context_(context) {}

  /// How many bytes it has so far.
  std::uint64_t end() const { return end_; }

  void pad_to(std::uint64_t offset) {
    if (offset > end_)
      add(llvm::ConstantAggregateZero::get(array_of_bytes(context_, offset - end_)), offset - end_);
  }

  void add_number(std::uint64_t bits, unsigned bytes) {
    for (const unsigned byte : llvm::seq(bytes))
      numbers_.push_back(byte < sizeof bits ? bits >> (8 * byte) : 0);
    end_ += bytes;
  }

  void add(llvm::Constant* member, std::uint64_t bytes) {
    close_numbers();
    members_.push_back(member);
    end_ += bytes;
  }

  llvm::Constant* finish() {
    close_numbers();
    return llvm::ConstantStruct::getAnon(context_, members_, /*Packed=*/true);
  }

private:
  void close_numbers() {
    if (!numbers_.empty())
      members_.push_back(llvm::ConstantDataArray::get(context_, numbers_));
    numbers_.clear();
  }

  llvm::LLVMContext& context_;
  std::vector<llvm::Constant*> members_;
  std::vector<std::uint8_t> numbers_;
  std::uint64_t end_ = 0;
};

/// Whether `values` start with a whole address: in one scalar, or masked into eight bytes.
bool starts_with_address(llvm::ArrayRef<InitialValue> values, Type type) {
  const InitialValue& first = values.front();
  if (first.mask == 0)
    return type.bits() == 64;
  return type.bits() == 8 && values.size() >= 8 && llvm::all_of(llvm::seq(8), [&](int byte) {
           const InitialValue& part = values[byte];
           return part.mask == std::uint64_t{0xff} << (8 * byte) &&
                  part.index == first.index + byte && part.value.name == first.value.name &&
                  part.value.bits == first.value.bits;
         });
}

} // namespace

std::string name_in_module(StringRef name) {
  const bool is_reserved = name.starts_with("__heddle_") && name != children::queue_symbol;
  return (is_reserved ? "ptx." : "") + name.str();
}

llvm::GlobalValue::LinkageTypes linkage_in_module(Linkage linkage) {
  switch (linkage) {
  case Linkage::Private: return llvm::GlobalValue::InternalLinkage;
  case Linkage::Weak: return llvm::GlobalValue::WeakODRLinkage;
  default: return llvm::GlobalValue::ExternalLinkage;
  }
}

Symbol define_in_frame(const Declaration& declaration, llvm::Function& function) {
  constexpr std::uint64_t widest_access = 16;
  const llvm::Align alignment(std::max(
      declaration.alignment, declaration.space == StateSpace::Parameter ? widest_access : 1));
  return symbol_at(new llvm::AllocaInst(array_of_bytes(function.getContext(), declaration.bytes()),
                                        0, nullptr, alignment, declaration.name,
                                        function.getEntryBlock().begin()),
                   declaration);
}

Expected<Symbol> define_in_module(const Declaration& declaration, llvm::Module& module) {
  if (declaration.name == children::queue_symbol &&
      (declaration.space != StateSpace::Global || declaration.bytes() != sizeof(std::uint64_t)))
    return fault_at(declaration.line, "'{}' is Heddle's own, and must be .global and of 64 bits",
                    children::queue_symbol);
  const ir::Space space = declaration.space == StateSpace::Shared     ? ir::Space::Shared
                          : declaration.space == StateSpace::Constant ? ir::Space::Constant
                                                                      : ir::Space::Global;
  llvm::Type* type = array_of_bytes(module.getContext(), declaration.bytes());
  auto* variable = new llvm::GlobalVariable(
      module, type, /*isConstant=*/space == ir::Space::Constant,
      linkage_in_module(declaration.linkage), nullptr, name_in_module(declaration.name), nullptr,
      llvm::GlobalValue::NotThreadLocal, llvm::to_underlying(space),
      /*isExternallyInitialized=*/space != ir::Space::Shared);
  variable->setAlignment(llvm::Align(declaration.alignment));
  if (declaration.is_managed)
    ir::mark_managed(*variable);
  if (declaration.linkage != Linkage::External)
    variable->setInitializer(space == ir::Space::Shared ? llvm::UndefValue::get(type)
                                                        : llvm::Constant::getNullValue(type));
  return symbol_at(llvm::ConstantExpr::getAddrSpaceCast(
                       variable, llvm::PointerType::get(module.getContext(), 0)),
                   declaration);
}

Status initialise(const Symbol& variable, const Declaration& declaration,
                  llvm::function_ref<const Symbol*(StringRef)> find_symbol) {
  if (declaration.initial_values.empty())
    return {};
  llvm::LLVMContext& context = variable.address->getContext();
  const unsigned scalar_bytes = declaration.type.bits() / 8;
  InitialValueBuilder builder(context);
  for (llvm::ArrayRef rest = declaration.initial_values; !rest.empty(); rest = rest.drop_front()) {
    const auto& [index, value, mask] = rest.front();
    if (index * scalar_bytes < builder.end()) // A later byte of an address.
      continue;
    builder.pad_to(index * scalar_bytes);
    if (value.is_constant()) {
      const std::optional<std::uint64_t> bits = scalar_bits(value, declaration.type);
      if (!bits)
        return fault_at(declaration.line, "an initial value of '{}' is not of its type",
                        declaration.name.str());
      builder.add_number(mask ? (*bits & mask) >> llvm::countr_zero(mask) : *bits, scalar_bytes);
      continue;
    }
    const Symbol* target = find_symbol(value.name);
    if (!target || target->space < StateSpace::Global)
      return fault_at(declaration.line, "'{}' is not a function, or a .global or .const variable",
                      value.name.str());
    if (!starts_with_address(rest, declaration.type))
      return fault_at(declaration.line, "'{}' must hold all 64 bits of the address of '{}'",
                      declaration.name.str(), value.name.str());
    llvm::IRBuilder<> folder(context);
    builder.add(llvm::cast<llvm::Constant>(
                    folder.CreatePtrAdd(target->address, folder.getInt64(value.bits))),
                sizeof(std::uint64_t));
  }
  builder.pad_to(declaration.bytes());
  llvm::cast<llvm::GlobalVariable>(variable.address->stripPointerCasts())
      ->replaceInitializer(builder.finish());
  return {};
}

} // namespace heddle::ptx
