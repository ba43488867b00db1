// A plug-in for Clang's CUDA host pass, which changes how an object registers its kernel image.
//
// Needs:  the constructor that Clang generates for a module with device code.
// Leaves: a constructor that runs before the program's own, so that those may launch kernels and
//         read __managed__ variables. Under -rdc it registers the image as any other object does,
//         where Clang would call a function that only nvcc's device link step defines.

#include "ir/debug_info.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace heddle {
namespace {

using namespace llvm;

/// Just ahead of the priorities that programs may use.
constexpr unsigned registration_priority = 100;

void run_first(Function& constructor) {
  transformGlobalCtors(*constructor.getParent(), [&](Constant* entry) {
    if (entry->getOperand(1) != &constructor)
      return entry;
    Constant* priority = ConstantInt::get(entry->getOperand(0)->getType(), registration_priority);
    return ConstantStruct::get(cast<StructType>(entry->getType()),
                               {priority, &constructor, entry->getAggregateElement(2)});
  });
}

/// Calls a C function that takes one pointer.
Value* call_with(IRBuilder<>& builder, StringRef name, Type* result, Value* argument) {
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(name, result, builder.getPtrTy()), argument);
}

Function* make_destructor(GlobalVariable& handle) {
  LLVMContext& context = handle.getContext();
  Function* destructor =
      Function::Create(FunctionType::get(Type::getVoidTy(context), false),
                       Function::InternalLinkage, "__cuda_module_dtor", handle.getParent());
  IRBuilder<> builder(BasicBlock::Create(context, "", destructor));
  call_with(builder, "__cudaUnregisterFatBinary", builder.getVoidTy(),
            builder.CreateLoad(builder.getPtrTy(), &handle));
  builder.CreateRetVoid();
  return destructor;
}

/// Replaces `__cudaRegisterLinkedBinary_<id>(register_globals, wrapper, id, callback)`.
void register_directly(CallInst& call) {
  IRBuilder<> builder(&call);
  PointerType* pointer = builder.getPtrTy();
  Value* handle = call_with(builder, "__cudaRegisterFatBinary", pointer, call.getArgOperand(1));
  builder.CreateCall(cast<Function>(call.getArgOperand(0)), handle);
  call_with(builder, "__cudaRegisterFatBinaryEnd", builder.getVoidTy(), handle);

  auto* saved = new GlobalVariable(*call.getModule(), pointer, false, Function::InternalLinkage,
                                   ConstantPointerNull::get(pointer), "__cuda_gpubin_handle");
  builder.CreateStore(handle, saved);
  call_with(builder, "atexit", builder.getInt32Ty(), make_destructor(*saved));
  call.eraseFromParent();
}

/// The runtime counts a program's wrappers by their lying side by side, so AddressSanitizer must
/// not pad them.
void keep_unpadded(GlobalVariable& wrapper) {
  GlobalValue::SanitizerMetadata exemption;
  exemption.NoAddress = true;
  wrapper.setSanitizerMetadata(exemption);
}

/// Kernels are loaded at their first launch. Until then a debugger takes a breakpoint in one for a
/// breakpoint in host code, and would refuse a condition on variables that it cannot find there.
void announce_builtin_variables(Module& module) {
  DICompileUnit* unit = *module.debug_compile_units_begin();
  DIBuilder names(module, /*AllowUnresolved=*/false, unit);
  DIType* position = ir::describe_position(names);
  auto* type = ArrayType::get(Type::getInt32Ty(module.getContext()), 3);
  for (const auto& [name, op] : ir::builtin_variables) {
    auto* variable = new GlobalVariable(module, type, true, GlobalValue::InternalLinkage,
                                        Constant::getNullValue(type), "heddle." + name);
    variable->addDebugInfo(names.createGlobalVariableExpression(unit, name, "", unit->getFile(), 0,
                                                                position, /*IsLocalToUnit=*/true));
    appendToCompilerUsed(module, variable);
  }
  names.finalize();
}

struct RegisterImages : PassInfoMixin<RegisterImages> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module& module, ModuleAnalysisManager&) {
    Function* constructor = module.getFunction("__cuda_module_ctor");
    if (!constructor)
      return PreservedAnalyses::all();
    run_first(*constructor);
    if (GlobalVariable* wrapper = module.getNamedGlobal("__cuda_fatbin_wrapper"))
      keep_unpadded(*wrapper);
    if (ir::has_variable_names(module))
      announce_builtin_variables(module);
    auto* call = dyn_cast<CallInst>(&constructor->front().front());
    if (call && call->getCalledOperand()->getName().starts_with("__cudaRegisterLinkedBinary"))
      register_directly(*call);
    // This alias serves only that link step, and two objects from like-named sources would clash.
    for (GlobalAlias& alias : make_early_inc_range(module.aliases()))
      if (alias.getName().starts_with("__fatbinwrap"))
        alias.eraseFromParent();
    return PreservedAnalyses::none();
  }
};

} // namespace
} // namespace heddle

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "heddle", HEDDLE_VERSION, [](llvm::PassBuilder& builder) {
            builder.registerPipelineStartEPCallback(
                [](llvm::ModulePassManager& passes, llvm::OptimizationLevel) {
                  passes.addPass(heddle::RegisterImages());
                });
          }};
}
