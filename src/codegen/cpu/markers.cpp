#include "codegen/cpu/markers.h"

#include <array>

namespace heddle::cpu {

using namespace llvm;

namespace {

constexpr StringLiteral marker_prefix = "heddle.";
// In the order of Marker.
constexpr auto marker_names = std::to_array<StringLiteral>(
    {"gang", "row", "column", "scratch", "yield", "meet", "in_step", "post", "collect", "leader",
     "prefetch", "restore", "save", "suspend"});
static_assert(marker_names.size() == static_cast<std::size_t>(Marker::Suspend) + 1);

} // namespace

std::optional<Marker> marker_of(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  StringRef name = callee ? callee->getName() : "";
  if (!name.consume_front(marker_prefix))
    return std::nullopt;
  return static_cast<Marker>(find(marker_names, name.split('.').first) - marker_names.begin());
}

CallInst* emit_marker(IRBuilderBase& builder, Marker marker, Type* result,
                      ArrayRef<Value*> arguments) {
  const auto types = to_vector(map_range(arguments, [](Value* value) { return value->getType(); }));
  std::string name = (marker_prefix + marker_names[static_cast<unsigned>(marker)]).str();
  if (marker == Marker::Restore || marker == Marker::Save || marker == Marker::Leader)
    raw_string_ostream(name) << '.' << *(marker == Marker::Save ? types.back() : result);
  Module& module = *builder.GetInsertBlock()->getModule();
  auto* function = cast<Function>(
      module.getOrInsertFunction(name, FunctionType::get(result, types, false)).getCallee());
  function->setDoesNotThrow();
  function->setWillReturn();
  if (marker == Marker::InStep)
    function->setConvergent();
  if (marker <= Marker::Scratch) {
    function->setDoesNotAccessMemory();
    function->setSpeculatable();
  } else if (marker == Marker::Restore) {
    function->setMemoryEffects(MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref));
  } else if (marker != Marker::Yield && marker != Marker::Meet) {
    function->setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
  }
  return builder.CreateCall(function, arguments);
}

unsigned slot_of(const CallInst& marker) {
  return cast<ConstantInt>(marker.getArgOperand(0))->getZExtValue();
}

} // namespace heddle::cpu
