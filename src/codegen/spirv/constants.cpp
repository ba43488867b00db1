#include "codegen/spirv/constants.h"

#include "ir/queries.h"

#include <llvm/Analysis/ConstantFolding.h>

namespace heddle::spirv {

using namespace llvm;

namespace {

class ConstantPool {
public:
  ConstantPool(const DataLayout& data, Constant* start, opencl::KernelNeeds& needs)
      : data_(data), start_(start), needs_(needs) {}

  std::uint64_t reserve(const GlobalVariable& variable) {
    const std::uint64_t offset =
        alignTo(needs_.constants.size(), data_.getPreferredAlign(&variable));
    needs_.constants.resize(offset + data_.getTypeAllocSize(variable.getValueType()));
    return offset;
  }

  /// A byte that has no value yet is the start of a pointer.
  bool write(Constant& value, std::uint64_t offset) {
    Type* byte = Type::getInt8Ty(value.getContext());
    const std::uint64_t size = data_.getTypeAllocSize(value.getType());
    for (std::uint64_t at = 0; at < size;) {
      Constant* folded = ConstantFoldLoadFromConst(&value, byte, APInt(64, at), data_);
      if (isa_and_present<ConstantInt, UndefValue>(folded)) {
        if (const auto* known = dyn_cast<ConstantInt>(folded))
          needs_.constants[offset + at] = static_cast<std::byte>(known->getZExtValue());
        ++at;
      } else if (write_pointer(
                     ConstantFoldLoadFromConst(&value, start_->getType(), APInt(64, at), data_),
                     offset + at)) {
        at += sizeof(std::uint64_t);
      } else {
        return false;
      }
    }
    return true;
  }

private:
  bool write_pointer(Constant* pointer, std::uint64_t offset) {
    APInt target(64, 0);
    if (!pointer || pointer->stripAndAccumulateConstantOffsets(data_, target, true) != start_)
      return false;
    std::memcpy(&needs_.constants[offset], target.getRawData(), sizeof(std::uint64_t));
    needs_.constant_pointers.push_back(offset);
    return true;
  }

  const DataLayout& data_;
  Constant* start_;
  opencl::KernelNeeds& needs_;
};

} // namespace

Status gather_constants(Module& module, Constant* start, opencl::KernelNeeds& needs) {
  ConstantPool pool(module.getDataLayout(), start, needs);
  SmallVector<std::pair<GlobalVariable*, std::uint64_t>> placed;
  IRBuilder<> folder(module.getContext());
  for (GlobalVariable& variable : module.globals()) {
    if (variable.isDeclaration())
      continue;
    const std::uint64_t offset = placed.emplace_back(&variable, pool.reserve(variable)).second;
    variable.replaceAllUsesWith(folder.CreateAddrSpaceCast(
        folder.CreatePtrAdd(start, folder.getInt64(offset)), variable.getType()));
  }
  for (const auto [variable, offset] : placed) {
    if (!pool.write(*variable->getInitializer(), offset))
      return user_error(ErrorCode::NotSupported,
                        "the initial value of '{}' is not supported on this device",
                        ir::source_name(*variable));
    variable->eraseFromParent();
  }
  return {};
}

} // namespace heddle::spirv
