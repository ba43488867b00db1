#include "codegen/spirv/addresses.h"

#include "codegen/gpu/lowering.h"
#include "codegen/spirv/builtins.h"
#include "codegen/spirv/retyping.h"
#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"
#include "ir/shared_layout.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/ReplaceConstant.h>

namespace heddle::spirv {

using namespace llvm;
using ir::Op;

namespace {

using StorageSet = SmallSetVector<Storage, 4>;

constexpr unsigned tag_shift = 56;

/// No processor's addresses start with these bytes.
std::uint64_t tag_of(Storage storage) {
  return std::uint64_t{storage == Storage::Local ? 0x41U : 0x42U} << tag_shift;
}

GlobalVariable* declare_symbol(Module& module, StringRef name) {
  return module.getOrInsertGlobal(name, ArrayType::get(Type::getInt8Ty(module.getContext()), 0));
}

/// The operand that `instruction` reads or writes through, if any.
Use* address_operand(Instruction& instruction) {
  if (isa<LoadInst>(instruction) || builtin_name(instruction).starts_with("__spirv_Atomic"))
    return &instruction.getOperandUse(0);
  return isa<StoreInst>(instruction) ? &instruction.getOperandUse(1) : nullptr;
}

/// Where each access of a kernel may go.
class StorageAnalysis {
public:
  explicit StorageAnalysis(Function& kernel) {
    for (Instruction& instruction : instructions(kernel)) {
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst, ICmpInst>(instruction) ||
          ir::op_of(instruction) == Op::IsShared)
        continue;
      for (const Use& operand : instruction.operands())
        if (operand->getType()->isPointerTy() && &operand != address_operand(instruction))
          escaped_.insert_range(storages_of(operand));
    }
  }

  StorageSet storages_of(const Value* pointer) const {
    SmallVector<const Value*> objects;
    getUnderlyingObjects(pointer, objects, nullptr, 0);
    StorageSet storages;
    for (const Value* object : objects) {
      const auto* variable = dyn_cast<GlobalVariable>(object);
      if (isa<AllocaInst>(object))
        storages.insert(Storage::Private);
      else if ((variable && ir::is_in(*variable, ir::Space::Shared)) ||
               ir::op_of(*object) == Op::SharedBase)
        storages.insert(Storage::Local);
      else if (isa<Constant>(object) || is_passed_in(object))
        storages.insert(Storage::Global);
      else
        storages.insert_range(escaped_);
    }
    return storages;
  }

private:
  /// Whether `pointer` was read from the arguments or the table of variables.
  static bool is_passed_in(const Value* pointer) {
    const auto* load = dyn_cast<LoadInst>(pointer);
    const Value* source = load ? getUnderlyingObject(load->getPointerOperand(), 0) : nullptr;
    return isa_and_present<GlobalVariable>(source) && cast<GlobalVariable>(source)->isConstant();
  }

  StorageSet escaped_{from_range, std::array{Storage::Global}};
};

/// Makes an access that may go to several storage classes into a branch to one copy for each.
/// Gives the storage class of every access.
DenseMap<Instruction*, Storage> separate_accesses(Function& kernel) {
  const StorageAnalysis analysis(kernel);
  SmallVector<std::pair<Instruction*, StorageSet>> accesses;
  for (Instruction& instruction : instructions(kernel))
    if (const Use* address = address_operand(instruction))
      accesses.emplace_back(&instruction, analysis.storages_of(*address));

  DenseMap<Instruction*, Storage> chosen;
  for (auto& [access, storages] : accesses) {
    // CUDA too has no atomics on a thread's own memory.
    if (isa<CallInst>(access) && storages.size() > 1)
      storages.remove(Storage::Private);
    for (const Storage tagged : {Storage::Private, Storage::Local}) {
      if (storages.size() == 1 || !storages.remove(tagged))
        continue;
      IRBuilder<> builder(access);
      Value* address = builder.CreatePtrToInt(*address_operand(*access), builder.getInt64Ty());
      Value* has_tag = builder.CreateICmpEQ(builder.CreateLShr(address, tag_shift),
                                            builder.getInt64(tag_of(tagged) >> tag_shift));
      Instruction* if_tagged = nullptr;
      Instruction* otherwise = nullptr;
      SplitBlockAndInsertIfThenElse(has_tag, access, &if_tagged, &otherwise);
      Instruction* copy = access->clone();
      copy->insertBefore(if_tagged->getIterator());
      chosen[copy] = tagged;
      if (!access->use_empty()) {
        PHINode* result = PHINode::Create(access->getType(), 2, "", access->getIterator());
        access->replaceAllUsesWith(result);
        result->addIncoming(copy, if_tagged->getParent());
        result->addIncoming(access, otherwise->getParent());
      }
      access->moveBefore(otherwise->getIterator());
    }
    chosen[access] = storages.front();
  }
  return chosen;
}

class PointerSplitting final : public Retyping {
public:
  PointerSplitting(codegen::Kernel& kernel, GpuKernel& result)
      : Retyping(kernel), function_(kernel.function()), result_(result),
        word_(builder_.getInt64Ty()), zero_(builder_.getInt64(0)),
        shared_(ir::lay_out_shared(function_)), storages_(separate_accesses(function_)) {}

  Status lower() {
    result_.shared_bytes = shared_.dynamic_offset;
    HEDDLE_TRY(run());
    if (frame_) {
      frame_->setAllocatedType(
          ArrayType::get(word_, divideCeil(result_.opencl.private_bytes, 8) + 1));
      frame_->insertBefore(function_.getEntryBlock().begin());
    }
    return {};
  }

private:
  SmallVector<Type*, 2> piece_types(Type* type) const override {
    if (!type->isPointerTy())
      return {};
    return {word_, word_};
  }

  Pieces tagged(Storage storage, std::uint64_t offset) {
    return {builder_.getInt64(tag_of(storage)), builder_.getInt64(offset)};
  }

  /// The address that a LaunchSymbol stands for.
  Value* read_symbol(GlobalVariable& symbol) {
    Value*& address = symbols_[&symbol];
    if (address)
      return address;
    IRBuilder<> entry(&function_.getEntryBlock().front());
    const LaunchSymbols launch(kernel_.module());
    Value* header = function_.getArg(0);
    if (&symbol == launch.header)
      return address = entry.CreatePtrToInt(header, word_);
    using opencl::LaunchHeader;
    const std::size_t offset = &symbol == launch.reports     ? offsetof(LaunchHeader, reports)
                               : &symbol == launch.variables ? offsetof(LaunchHeader, variables)
                                                             : offsetof(LaunchHeader, constants);
    result_.opencl.reports |= &symbol == launch.reports;
    return address = entry.CreateLoad(word_, entry.CreatePtrAdd(header, entry.getInt64(offset)));
  }

  Pieces split_input(Value& input) override {
    auto* variable = dyn_cast<GlobalVariable>(&input);
    if (!variable)
      return {zero_, zero_};
    if (ir::is_in(*variable, ir::Space::Shared))
      return tagged(Storage::Local, shared_.offsets.lookup(variable));
    return {read_symbol(*variable), zero_};
  }

  Value* as_integer(Value* value) {
    const Pieces parts = pieces(value);
    return parts.size() == 1 ? value : builder_.CreateAdd(parts[0], parts[1]);
  }

  Value* typed_address(Instruction& access) {
    const Pieces parts = pieces(*address_operand(access));
    const Storage storage = storages_.at(&access);
    if (storage == Storage::Global)
      return builder_.CreatePtrAdd(
          builder_.CreateIntToPtr(parts[0], builder_.getPtrTy(to_underlying(storage))), parts[1]);
    Value* position = builder_.CreateAdd(
        parts[1], builder_.CreateSub(parts[0], builder_.getInt64(tag_of(storage))));
    return builder_.CreatePtrAdd(
        storage == Storage::Local ? function_.getArg(1) : cast<Value>(frame_), position);
  }

  std::optional<Pieces> rewrite_access(Instruction& access) {
    if (auto* store = dyn_cast<StoreInst>(&access)) {
      builder_.CreateAlignedStore(as_integer(store->getValueOperand()), typed_address(access),
                                  store->getAlign(), store->isVolatile());
      return Pieces();
    }
    if (auto* load = dyn_cast<LoadInst>(&access)) {
      const bool is_pointer = load->getType()->isPointerTy();
      Value* value =
          builder_.CreateAlignedLoad(is_pointer ? word_ : load->getType(), typed_address(access),
                                     load->getAlign(), load->isVolatile());
      return is_pointer ? Pieces{value, zero_} : Pieces{value};
    }
    if (storages_.at(&access) == Storage::Private)
      return std::nullopt;
    SmallVector<Value*> arguments(cast<CallInst>(access).args());
    arguments[0] = typed_address(access);
    if (storages_.at(&access) == Storage::Local)
      arguments[1] = builder_.getInt32(to_underlying(Scope::Workgroup));
    return Pieces{call_builtin(builder_, builtin_name(access), access.getType(), arguments)};
  }

  Pieces place_in_frame(const AllocaInst& local) {
    if (!frame_)
      frame_ = new AllocaInst(word_, 0, nullptr, Align(16), "frame");
    std::uint64_t& frame_bytes = result_.opencl.private_bytes;
    const std::uint64_t offset = alignTo(frame_bytes, local.getAlign());
    frame_bytes = offset + *local.getAllocationSize(data_);
    return tagged(Storage::Private, offset);
  }

  Pieces advance(GetElementPtrInst& step) {
    Pieces parts = operand(step, 0);
    for (auto index = gep_type_begin(step); index != gep_type_end(step); ++index) {
      Value* bytes = nullptr;
      if (StructType* structure = index.getStructTypeOrNull())
        bytes = builder_.getInt64(data_.getStructLayout(structure)->getElementOffset(
            cast<ConstantInt>(index.getOperand())->getZExtValue()));
      else
        bytes = builder_.CreateMul(builder_.CreateSExtOrTrunc(index.getOperand(), word_),
                                   builder_.getInt64(index.getSequentialElementStride(data_)));
      parts[1] = builder_.CreateAdd(parts[1], bytes);
    }
    return parts;
  }

  std::optional<Pieces> rewrite(Instruction& instruction) override {
    if (address_operand(instruction))
      return rewrite_access(instruction);
    if (auto* local = dyn_cast<AllocaInst>(&instruction); local && local->getAllocationSize(data_))
      return place_in_frame(*local);
    if (auto* step = dyn_cast<GetElementPtrInst>(&instruction))
      return advance(*step);
    if (ir::op_of(instruction) == Op::SharedBase)
      return tagged(Storage::Local, 0);
    if (isa<AddrSpaceCastInst>(instruction))
      return operand(instruction, 0);

    Value* first = as_integer(instruction.getOperand(0));
    if (isa<IntToPtrInst>(instruction))
      return Pieces{builder_.CreateZExtOrTrunc(first, word_), zero_};
    if (isa<PtrToIntInst, PtrToAddrInst>(instruction))
      return Pieces{builder_.CreateZExtOrTrunc(first, instruction.getType())};
    if (auto* compare = dyn_cast<ICmpInst>(&instruction))
      return Pieces{
          builder_.CreateICmp(compare->getPredicate(), first, as_integer(compare->getOperand(1)))};
    if (ir::op_of(instruction) == Op::IsShared)
      return Pieces{builder_.CreateZExt(
          builder_.CreateICmpEQ(builder_.CreateLShr(first, tag_shift),
                                builder_.getInt64(tag_of(Storage::Local) >> tag_shift)),
          instruction.getType())};
    if (PatternMatch::match(&instruction, PatternMatch::m_Intrinsic<Intrinsic::ptrmask>()))
      return Pieces{builder_.CreateAnd(first, instruction.getOperand(1)), zero_};
    return std::nullopt;
  }

  Function& function_;
  GpuKernel& result_;
  Type* word_;
  Value* zero_;
  ir::SharedLayout shared_;
  DenseMap<Instruction*, Storage> storages_;
  DenseMap<GlobalVariable*, Value*> symbols_;
  AllocaInst* frame_ = nullptr;
};

} // namespace

LaunchSymbols::LaunchSymbols(Module& module)
    : header(declare_symbol(module, "heddle.header")),
      reports(declare_symbol(module, "heddle.reports")),
      variables(declare_symbol(module, "heddle.variables")),
      constants(declare_symbol(module, "heddle.constants")) {
  header->setConstant(true);
  variables->setConstant(true);
}

Status lower_addresses(codegen::Kernel& kernel, GpuKernel& result) {
  Module& module = kernel.module();
  Function& old = kernel.function();
  IRBuilder<> folder(module.getContext());
  old.getArg(0)->replaceAllUsesWith(folder.CreatePtrAdd(
      LaunchSymbols(module).header, folder.getInt64(sizeof(opencl::LaunchHeader))));
  Function* function = ir::move_body(old, {folder.getPtrTy(to_underlying(Storage::Global)),
                                           folder.getPtrTy(to_underlying(Storage::Local))});
  old.eraseFromParent();

  SmallSetVector<Constant*, 8> expressions;
  for (Instruction& instruction : instructions(*function))
    for (Value* operand : instruction.operands())
      if (auto* expression = dyn_cast<ConstantExpr>(operand))
        expressions.insert(expression);
  for (std::size_t next = 0; next < expressions.size(); ++next)
    for (Value* operand : expressions[next]->operands())
      if (auto* expression = dyn_cast<ConstantExpr>(operand))
        expressions.insert(expression);
  convertUsersOfConstantsToInstructions(expressions.getArrayRef(), function, false, true);

  HEDDLE_TRY(PointerSplitting(kernel, result).lower());
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    variable.removeDeadConstantUsers();
    variable.eraseFromParent();
  }
  return {};
}

} // namespace heddle::spirv
