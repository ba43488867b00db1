#include "ir/dialect.h"

#include "support/error.h"

#include <array>

namespace heddle::ir {

using namespace llvm;

namespace {

enum class Effect : std::uint8_t { Pure, Synchronises, Service, Observes, Ends };

struct OpInfo {
  StringLiteral name;
  /// The result and then the parameters: (v)oid, (i)32, (l)ong, (w)ide 128, (f)loat or (p)ointer.
  StringLiteral signature;
  Effect effect;
};

constexpr StringLiteral op_prefix = "__heddle_";

// In the order of Op.
constexpr auto op_table = std::to_array<OpInfo>({
    {"thread_index", "ii", Effect::Pure},
    {"block_index", "ii", Effect::Pure},
    {"block_size", "ii", Effect::Pure},
    {"grid_size", "ii", Effect::Pure},
    {"lane_index", "i", Effect::Pure},
    {"barrier", "v", Effect::Synchronises},
    {"barrier_count", "ii", Effect::Synchronises},
    {"barrier_and", "ii", Effect::Synchronises},
    {"barrier_or", "ii", Effect::Synchronises},
    {"shuffle_index", "iiiii", Effect::Synchronises},
    {"shuffle_up", "iiiii", Effect::Synchronises},
    {"shuffle_down", "iiiii", Effect::Synchronises},
    {"shuffle_xor", "iiiii", Effect::Synchronises},
    {"ballot", "iii", Effect::Synchronises},
    {"sync_warp", "vi", Effect::Synchronises},
    {"active_mask", "i", Effect::Synchronises},
    {"shared_base", "p", Effect::Pure},
    {"is_shared", "ip", Effect::Pure},
    {"print", "ipp", Effect::Service},
    {"fail_assertion", "vppip", Effect::Ends},
    {"trap", "v", Effect::Ends},
    {"allocate", "pl", Effect::Service},
    {"deallocate", "vp", Effect::Service},
    {"nanoseconds", "l", Effect::Service},
    {"reciprocal_sqrt", "ff", Effect::Pure},
    {"probe", "iiilli", Effect::Observes},
    {"rare_probe", "iiilli", Effect::Observes},
    {"is_settled", "il", Effect::Pure},
    {"bounds", "wl", Effect::Pure},
});
static_assert(op_table.size() == static_cast<std::size_t>(Op::Bounds) + 1);

const OpInfo& info(Op op) { return op_table[static_cast<std::size_t>(op)]; }

Type* type_for(char code, LLVMContext& context) {
  switch (code) {
  case 'v': return Type::getVoidTy(context);
  case 'i': return Type::getInt32Ty(context);
  case 'l': return Type::getInt64Ty(context);
  case 'w': return Type::getInt128Ty(context);
  case 'f': return Type::getFloatTy(context);
  case 'p': return PointerType::getUnqual(context);
  default: HEDDLE_UNREACHABLE("unknown type in an operation's signature");
  }
}

constexpr StringLiteral kernel_attribute = "heddle.kernel";
constexpr StringLiteral title_attribute = "heddle.title";
constexpr StringLiteral settled_attribute = "heddle.settled";
constexpr StringLiteral flush_attribute = "heddle.flush-subnormals";
constexpr StringLiteral managed_attribute = "heddle.managed";
constexpr StringLiteral variable_attribute = "heddle.variable";

} // namespace

void use_kernel_layout(Module& module) {
  module.setDataLayout(Triple("nvptx64-nvidia-cuda").computeDataLayout());
}

std::optional<Op> declared_op(const Function& function) {
  StringRef name = function.getName();
  if (!name.consume_front(op_prefix))
    return std::nullopt;
  const auto* found = find_if(op_table, [&](const OpInfo& op) { return op.name == name; });
  if (found == op_table.end())
    return std::nullopt;
  return static_cast<Op>(found - op_table.begin());
}

std::optional<Op> op_of(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee ? declared_op(*callee) : std::nullopt;
}

bool is_barrier(const Instruction& instruction) {
  const std::optional<Op> op = op_of(instruction);
  return op && is_barrier(*op);
}

bool is_warp_operation(const Instruction& instruction) {
  const std::optional<Op> op = op_of(instruction);
  return op && is_warp_operation(*op);
}

bool is_collective(const Instruction& instruction) {
  return is_barrier(instruction) || is_warp_operation(instruction);
}

FunctionType* type_of(Op op, LLVMContext& context) {
  SmallVector<Type*> types;
  for (const char code : info(op).signature)
    types.push_back(type_for(code, context));
  return FunctionType::get(types.front(), ArrayRef(types).drop_front(), false);
}

Function* declare(Module& module, Op op) {
  auto* function = cast<Function>(
      module
          .getOrInsertFunction((op_prefix + info(op).name).str(), type_of(op, module.getContext()))
          .getCallee());
  function->setAttributes({});
  function->setDoesNotThrow();
  switch (info(op).effect) {
  case Effect::Pure:
    function->setDoesNotAccessMemory();
    function->setSpeculatable();
    function->setNoSync();
    function->setWillReturn();
    break;
  case Effect::Synchronises: function->setConvergent(); break;
  case Effect::Service: function->setWillReturn(); break;
  case Effect::Observes:
    function->setMemoryEffects(MemoryEffects::readOnly() | MemoryEffects::inaccessibleMemOnly());
    function->addFnAttr(Attribute::NoMerge);
    break;
  case Effect::Ends:
    function->setDoesNotReturn();
    function->addFnAttr(Attribute::Cold);
    // Each site keeps its own source line.
    function->addFnAttr(Attribute::NoMerge);
    break;
  }
  return function;
}

CallInst* emit(IRBuilderBase& builder, Op op, ArrayRef<Value*> arguments) {
  return builder.CreateCall(declare(*builder.GetInsertBlock()->getModule(), op), arguments);
}

unsigned axis_of(const CallInst& call) {
  return cast<ConstantInt>(call.getArgOperand(0))->getZExtValue();
}

bool is_kernel(const Function& function) { return function.hasFnAttribute(kernel_attribute); }
void mark_kernel(Function& function) { function.addFnAttr(kernel_attribute); }

StringRef title_of(const Function& function) {
  return function.getFnAttribute(title_attribute).getValueAsString();
}
void set_title(Function& kernel, StringRef title) { kernel.addFnAttr(title_attribute, title); }

bool is_settled(const Function& kernel) { return kernel.hasFnAttribute(settled_attribute); }
void mark_settled(Function& kernel) { kernel.addFnAttr(settled_attribute); }

bool flushes_subnormals(const Function& function) {
  return function.hasFnAttribute(flush_attribute);
}
void mark_flushes_subnormals(Function& function) { function.addFnAttr(flush_attribute); }

bool is_managed(const GlobalVariable& variable) { return variable.hasAttribute(managed_attribute); }
void mark_managed(GlobalVariable& variable) { variable.addAttribute(managed_attribute); }

std::optional<unsigned> variable_number(const GlobalVariable& variable) {
  unsigned number = 0;
  if (!variable.hasAttribute(variable_attribute) ||
      variable.getAttribute(variable_attribute).getValueAsString().getAsInteger(10, number))
    return std::nullopt;
  return number;
}

void set_variable_number(GlobalVariable& variable, unsigned number) {
  variable.addAttribute(variable_attribute, std::to_string(number));
}

} // namespace heddle::ir
