#pragma once

#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

#include <stdexcept>
#include <string>

/// A kernel in the form that regions are cut from, with `%n` a uniform argument, `%column`, `%row`
/// and `%gang` its markers, and `@use` a sink that keeps a value alive.
class KernelText {
public:
  explicit KernelText(const std::string& body) {
    const std::string text = R"(
      declare i32 @heddle.gang() memory(none) nounwind willreturn speculatable
      declare i32 @heddle.row() memory(none) nounwind willreturn speculatable
      declare i32 @heddle.column() memory(none) nounwind willreturn speculatable
      declare void @__heddle_barrier() convergent
      declare void @use(...) memory(inaccessiblemem: readwrite)
      !0 = !{}
      define void @kernel(ptr %arguments, ptr %block, ptr %shared) {
      entry:
        %n = load i32, ptr %arguments, !invariant.load !0
        %global = load ptr, ptr %block, !invariant.load !0
        %gang = call i32 @heddle.gang()
        %row = call i32 @heddle.row()
        %column = call i32 @heddle.column()
    )" + body + "}";
    llvm::SMDiagnostic problem;
    module_ = llvm::parseAssemblyString(text, problem, context_);
    if (!module_)
      throw std::invalid_argument((problem.getMessage() + ": " + problem.getLineContents()).str());
  }

  llvm::Function& function() const { return *module_->getFunction("kernel"); }

private:
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
};
