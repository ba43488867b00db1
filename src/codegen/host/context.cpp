#include "codegen/host/context.h"

#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"
#include "ir/shared_layout.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ReplaceConstant.h>

namespace heddle::host {

using namespace llvm;
using ir::Op;

namespace {

bool depends_on_launch(const Value* value) {
  const auto* variable = dyn_cast<GlobalVariable>(value);
  return variable && (ir::is_in(*variable, ir::Space::Shared) || ir::variable_number(*variable));
}

bool needs_context(const Instruction& instruction) {
  const std::optional<Op> op = ir::op_of(instruction);
  return (op && op != Op::ReciprocalSqrt) || any_of(instruction.operands(), depends_on_launch);
}

/// Once a variable is only an address in a table, LLVM cannot tell that it is constant.
void mark_constant_loads(Module& module) {
  for (LoadInst* load : ir::collect<LoadInst>(module)) {
    const Value* object = getUnderlyingObject(load->getPointerOperand(), 0);
    const auto* variable = dyn_cast<GlobalVariable>(object);
    if (load->isSimple() && variable && variable->isConstant())
      ir::mark_invariant(*load);
  }
}

/// Appends pointer parameters to `function`. Its callers pass poison until they are lowered.
Function* append_pointers(Function& function, unsigned count) {
  auto* pointer = PointerType::getUnqual(function.getContext());
  SmallVector<Type*> parameters(function.getFunctionType()->params());
  parameters.append(count, pointer);
  Function* extended = ir::move_body(function, parameters);
  extended->setAttributes(function.getAttributes());
  extended->removeFnAttr(Attribute::Memory);
  for (auto [from, to] : zip(function.args(), extended->args())) {
    from.replaceAllUsesWith(&to);
    to.takeName(&from);
  }
  for (User* user : make_early_inc_range(function.users())) {
    auto* call = cast<CallInst>(user);
    SmallVector<Value*> arguments(call->args());
    arguments.append(count, PoisonValue::get(pointer));
    CallInst* longer = IRBuilder<>(call).CreateCall(extended, arguments);
    longer->setAttributes(call->getAttributes());
    longer->removeFnAttr(Attribute::Memory);
    longer->setCallingConv(call->getCallingConv());
    ir::replace(*call, longer);
  }
  function.eraseFromParent();
  return extended;
}

/// Lowers one function, which has been given its new parameters.
class ContextLowering {
public:
  ContextLowering(Function& function, bool has_thread, const ir::SharedLayout& layout)
      : function_(function), layout_(layout), builder_(function.getContext()),
        thread_(has_thread ? function.getArg(function.arg_size() - 1) : nullptr) {}

  void run(const DenseSet<const Function*>& take_thread) {
    for (Instruction* instruction : ir::collect(function_)) {
      for (Use& operand : instruction->operands())
        if (depends_on_launch(operand))
          operand.set(address_of(*cast<GlobalVariable>(operand)));

      auto* call = dyn_cast<CallInst>(instruction);
      if (!call)
        continue;
      builder_.SetInsertPoint(call);
      if (take_thread.contains(call->getCalledFunction())) {
        call->setArgOperand(call->arg_size() - 1, thread());
      } else if (const std::optional<Op> op = ir::op_of(*call)) {
        if (Value* lowered = lower(*call, *op))
          ir::replace(*call, lowered);
      }
    }
  }

private:
  Value* block() {
    return thread_ ? pointer_field(thread_, offsetof(Thread, block))
                   : function_.getArg(BlockParameter);
  }

  Value* shared() {
    return thread_ ? pointer_field(block(), offsetof(Block, shared))
                   : function_.getArg(SharedParameter);
  }

  /// Where the thread is implicit, a Thread is filled in just before each call that takes one.
  Value* thread() {
    if (thread_)
      return thread_;
    if (!local_thread_) {
      local_thread_ =
          new AllocaInst(ArrayType::get(builder_.getInt8Ty(), sizeof(Thread)), 0, nullptr,
                         Align(alignof(Thread)), "", function_.getEntryBlock().begin());
    }
    const auto fill = [&](Value* value, std::size_t offset) {
      builder_.CreateStore(value,
                           builder_.CreateInBoundsPtrAdd(local_thread_, builder_.getInt64(offset)));
    };
    fill(block(), offsetof(Thread, block));
    for (unsigned axis = 0; axis < 3; ++axis)
      fill(ir::emit(builder_, Op::ThreadIndex, builder_.getInt32(axis)),
           offsetof(Thread, index) + (axis * sizeof(std::uint32_t)));
    return local_thread_;
  }

  Value* pointer_field(Value* record, std::size_t offset) {
    return load_field(builder_, builder_.getPtrTy(), record, offset);
  }

  Value* address_of(GlobalVariable& variable) {
    Value*& address = addresses_[&variable];
    if (address)
      return address;
    builder_.SetInsertPoint(function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder_.SetCurrentDebugLocation({});
    if (const std::optional<unsigned> number = ir::variable_number(variable))
      address = pointer_field(pointer_field(block(), offsetof(Block, variables)),
                              *number * sizeof(std::byte*));
    else
      address = builder_.CreateInBoundsPtrAdd(shared(),
                                              builder_.getInt64(layout_.offsets.lookup(&variable)));
    return address = builder_.CreateAddrSpaceCast(address, variable.getType());
  }

  Value* position(CallInst& call, Value* record, std::size_t offset) {
    LoadInst* load = load_axis(builder_, record, offset, ir::axis_of(call));
    if (const std::optional<ConstantRange> range = call.getRange())
      load->setMetadata(
          LLVMContext::MD_range,
          MDBuilder(call.getContext()).createRange(range->getLower(), range->getUpper()));
    return load;
  }

  Value* lane_index() {
    Value* linear = builder_.getInt32(0);
    for (const unsigned axis : {2, 1, 0})
      linear = builder_.CreateAdd(
          builder_.CreateMul(linear,
                             load_axis(builder_, block(), offsetof(Block, block_size), axis)),
          load_axis(builder_, thread_, offsetof(Thread, index), axis));
    return builder_.CreateAnd(linear, warp_size - 1);
  }

  Value* is_shared(Value* address) {
    Value* dynamic_bytes =
        load_field(builder_, builder_.getInt32Ty(), block(), offsetof(Block, dynamic_shared_bytes));
    Value* bytes = builder_.CreateAdd(builder_.CreateZExt(dynamic_bytes, builder_.getInt64Ty()),
                                      builder_.getInt64(layout_.dynamic_offset));
    Value* offset = builder_.CreatePtrDiff(builder_.getInt8Ty(), address, shared());
    return builder_.CreateZExt(builder_.CreateICmpULT(offset, bytes), builder_.getInt32Ty());
  }

  CallInst* service(CallInst& call, std::size_t offset, Value* first_argument = nullptr) {
    SmallVector<Value*> arguments(call.args());
    if (first_argument)
      arguments.insert(arguments.begin(), first_argument);
    CallInst* lowered = call_service(builder_, block(), offset, call.getType(), arguments);
    lowered->setMemoryEffects(MemoryEffects::readOnly() | MemoryEffects::inaccessibleMemOnly());
    lowered->setCannotMerge();
    return lowered;
  }

  /// Lanes with one address share the call.
  Value* look_up(CallInst& call, std::size_t offset) {
    CallInst* lowered = service(call, offset);
    lowered->setDoesNotAccessMemory();
    lowered->addFnAttr(Attribute::WillReturn);
    lowered->setDoesNotThrow();
    return lowered;
  }

  /// Null for an operation that stays.
  Value* lower(CallInst& call, Op op) {
    switch (op) {
    case Op::ThreadIndex:
      return thread_ ? position(call, thread_, offsetof(Thread, index)) : nullptr;
    case Op::LaneIndex: return thread_ ? lane_index() : nullptr;
    case Op::BlockIndex: return position(call, block(), offsetof(Block, block_index));
    case Op::BlockSize: return position(call, block(), offsetof(Block, block_size));
    case Op::GridSize: return position(call, block(), offsetof(Block, grid_size));
    case Op::SharedBase: return shared();
    case Op::IsShared: return is_shared(call.getArgOperand(0));
    case Op::Print: return service(call, offsetof(Services, print));
    case Op::FailAssertion: return service(call, offsetof(Services, fail_assertion), thread());
    case Op::Trap: return service(call, offsetof(Services, trap));
    case Op::Allocate: return service(call, offsetof(Services, allocate));
    case Op::Deallocate: return service(call, offsetof(Services, deallocate));
    case Op::Nanoseconds: return service(call, offsetof(Services, nanoseconds));
    case Op::Probe: return thread_ ? service(call, offsetof(Services, probe)) : nullptr;
    case Op::RareProbe: return service(call, offsetof(Services, probe));
    case Op::IsSettled: return look_up(call, offsetof(Services, is_settled));
    case Op::Bounds: return look_up(call, offsetof(Services, bounds));
    default: return nullptr;
    }
  }

  Function& function_;
  const ir::SharedLayout& layout_;
  IRBuilder<> builder_;
  Value* thread_;
  AllocaInst* local_thread_ = nullptr;
  DenseMap<GlobalVariable*, Value*> addresses_;
};

} // namespace

LoadInst* load_field(IRBuilderBase& builder, Type* type, Value* record, std::size_t offset) {
  LoadInst* load =
      builder.CreateLoad(type, builder.CreateInBoundsPtrAdd(record, builder.getInt64(offset)));
  ir::mark_invariant(*load);
  return load;
}

LoadInst* load_axis(IRBuilderBase& builder, Value* record, std::size_t offset, unsigned axis) {
  return load_field(builder, builder.getInt32Ty(), record, offset + (axis * sizeof(std::uint32_t)));
}

CallInst* call_service(IRBuilderBase& builder, Value* block, std::size_t offset, Type* result,
                       ArrayRef<Value*> arguments) {
  Value* services = load_field(builder, builder.getPtrTy(), block, offsetof(Block, services));
  const auto types = to_vector(map_range(arguments, [](Value* value) { return value->getType(); }));
  CallInst* call =
      builder.CreateCall(FunctionType::get(result, types, false),
                         load_field(builder, builder.getPtrTy(), services, offset), arguments);
  // A fault within a service is traced to the kernel's line by the return address.
  call->setTailCallKind(CallInst::TCK_NoTail);
  return call;
}

std::uint32_t lower_context(Function& kernel, bool keep_thread_implicit) {
  Module& module = *kernel.getParent();
  constexpr Align cache_line = Align::Constant<64>();
  const ir::SharedLayout layout = ir::lay_out_shared(kernel, cache_line);
  mark_constant_loads(module);
  SmallVector<Constant*> variables;
  for (GlobalVariable& variable : module.globals())
    if (depends_on_launch(&variable))
      variables.push_back(&variable);
  convertUsersOfConstantsToInstructions(variables);

  // Volatile and atomic accesses need the thread in order to yield.
  auto needy = ir::functions_reaching(module, [&](const Instruction& instruction) {
    return needs_context(instruction) ||
           (!keep_thread_implicit && ir::is_signalling_access(instruction));
  });
  needy.insert(&kernel);
  SmallVector<Function*> extended;
  DenseSet<const Function*> take_thread;
  for (Function* function : to_vector(make_pointer_range(module))) {
    if (!needy.contains(function))
      continue;
    const bool implicit = function == &kernel && keep_thread_implicit;
    extended.push_back(append_pointers(*function, implicit ? 2 : 1));
    if (!implicit)
      take_thread.insert(extended.back());
  }
  for (Function* function : extended)
    ContextLowering(*function, take_thread.contains(function), layout).run(take_thread);
  return layout.dynamic_offset;
}

} // namespace heddle::host
