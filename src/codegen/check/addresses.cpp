#include "codegen/check/addresses.h"

#include "codegen/check/taint.h"
#include "ir/dialect.h"
#include "ir/queries.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace heddle::check {
namespace {

Site site_for(Site::Kind kind, std::uint32_t bytes, Align alignment, bool writes) {
  return {.kind = kind,
          .bytes = bytes,
          .alignment = static_cast<std::uint32_t>(alignment.value()),
          .writes = writes};
}

Value* is_misaligned(IRBuilderBase& builder, Value* address, Align alignment) {
  return builder.CreateIsNotNull(builder.CreateAnd(address, alignment.value() - 1));
}

std::string describe_variable(const Value& base) {
  const auto* global = dyn_cast<GlobalVariable>(&base);
  if (!global)
    return isa<Argument>(base) ? "a parameter" : "a local variable";
  if (global->hasPrivateLinkage() || global->getName().starts_with("."))
    return "a constant";
  const std::string name = ir::source_name(*global);
  return fmt::format("the {}variable '{}'", ir::is_in(*global, ir::Space::Shared) ? "shared " : "",
                     name.substr(name.rfind(':') + 1));
}

void test_in_variable(Instruction& instruction, const Access& access, Value& base,
                      std::uint64_t size, Value* offset, Prober& prober) {
  IRBuilder<> builder(&instruction);
  Value* is_outside = builder.CreateICmpUGE(
      offset, builder.getInt64(std::max<std::uint64_t>(size + 1, access.bytes) - access.bytes));
  // A mistake in a local variable must not wreck the stack that the checker runs on.
  if (const auto* known = dyn_cast<Constant>(is_outside);
      is_private(base) && !(known && known->isNullValue()))
    access.address->set(builder.CreateSelect(
        is_outside, builder.CreateAddrSpaceCast(&base, access.address->get()->getType()),
        *access.address));

  const Align alignment =
      std::min(access.alignment, base.getPointerAlignment(instruction.getDataLayout()));
  Site site = site_for(Site::Kind::Overrun, access.bytes, alignment, access.stored);
  site.subject = describe_variable(base);
  site.subject_bytes = size;
  prober.probe_if(builder.CreateOr(is_outside, is_misaligned(builder, offset, alignment)),
                  instruction, std::move(site), {offset});
}

void test_in_allocation(Instruction& instruction, const Access& access, Value& base, Value* offset,
                        Prober& prober) {
  // Beside the base, so that one look-up serves all its accesses.
  IRBuilder<> builder(&instruction);
  auto* definition = dyn_cast<Instruction>(&base);
  builder.SetInsertPoint(
      definition ? definition->getInsertionPointAfterDef().value_or(instruction.getIterator())
                 : instruction.getFunction()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Type* word = builder.getInt64Ty();
  Value* origin = builder.CreatePtrToInt(&base, word);
  Value* bounds = ir::emit(builder, ir::Op::Bounds, origin);
  Value* lead = builder.CreateSub(origin, builder.CreateTrunc(bounds, word));
  Value* limit = builder.CreateBinaryIntrinsic(
      Intrinsic::usub_sat, builder.CreateTrunc(builder.CreateLShr(bounds, 64), word),
      builder.getInt64(access.bytes - 1));

  builder.SetInsertPoint(&instruction);
  Value* address = builder.CreateAdd(origin, offset);
  prober.probe_if(builder.CreateOr(builder.CreateICmpUGE(builder.CreateAdd(lead, offset), limit),
                                   is_misaligned(builder, address, access.alignment)),
                  instruction,
                  site_for(Site::Kind::Stray, access.bytes, access.alignment, access.stored),
                  {address, origin});
}

} // namespace

void test_address(Instruction& instruction, Origins& origins, Prober& prober) {
  const std::optional<Access> access = Access::of(instruction);
  if (!access || access->bytes == 0)
    return;
  Value& base = *origins.base_of(*access->address);
  if (is_unwritten_source(base))
    return;
  Value* offset = origins.offset_of(*access->address);
  if (const auto size = size_of_variable(base, instruction.getDataLayout()))
    test_in_variable(instruction, *access, base, *size, offset, prober);
  else
    test_in_allocation(instruction, *access, base, offset, prober);
}

void test_constant_indices(Function& function, Prober& prober) {
  for (Instruction* instruction : ir::collect(function)) {
    const std::optional<Access> access = Access::of(*instruction);
    if (!access)
      continue;
    const DataLayout& data = function.getDataLayout();
    APInt offset(64, 0);
    Value* base = access->address->get()->stripAndAccumulateConstantOffsets(data, offset, true);
    if (const auto size = size_of_variable(*base, data);
        size && isa<AllocaInst>(base) &&
        (offset.isNegative() || offset.getZExtValue() + access->bytes > *size))
      test_in_variable(*instruction, *access, *base, *size,
                       ConstantInt::get(function.getContext(), offset), prober);
  }
}

void test_block_alignment(Function& function, Prober& prober) {
  for (MemTransferInst* copy : ir::collect<MemTransferInst>(function)) {
    for (const auto& [pointer, alignment, writes] :
         {std::tuple(copy->getRawSource(), copy->getSourceAlign().valueOrOne(), false),
          std::tuple(copy->getRawDest(), copy->getDestAlign().valueOrOne(), true)}) {
      const Value& object = *getUnderlyingObject(pointer);
      if (alignment <= 8 || is_private(object) || is_unwritten_source(object))
        continue;
      IRBuilder<> builder(copy);
      Value* address = builder.CreatePtrToInt(pointer, builder.getInt64Ty());
      prober.probe_if(is_misaligned(builder, address, alignment), *copy,
                      site_for(Site::Kind::Stray, alignment.value(), alignment, writes),
                      {address, address});
    }
  }
}

} // namespace heddle::check
