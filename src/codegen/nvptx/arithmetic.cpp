#include "codegen/nvptx/arithmetic.h"

#include "ir/dialect.h"
#include "ir/queries.h"
#include "ir/rewrite.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include <numbers>

namespace heddle::nvptx {

using namespace llvm;
using namespace llvm::Intrinsic;

namespace {

/// A function that is one instruction, with a factor before or after it.
struct Approximation {
  StringLiteral name;
  ID instruction;
  ID flushing_instruction;
  double before = 1;
  double after = 1;
};

constexpr double log2_of_10 = std::numbers::ln10 / std::numbers::ln2;

constexpr Approximation approximations[] = {
    {"sinf", nvvm_sin_approx_f, nvvm_sin_approx_ftz_f},
    {"cosf", nvvm_cos_approx_f, nvvm_cos_approx_ftz_f},
    {"exp2f", nvvm_ex2_approx, nvvm_ex2_approx_ftz},
    {"expf", nvvm_ex2_approx, nvvm_ex2_approx_ftz, std::numbers::log2e},
    {"exp10f", nvvm_ex2_approx, nvvm_ex2_approx_ftz, log2_of_10},
    {"log2f", nvvm_lg2_approx_f, nvvm_lg2_approx_ftz_f},
    {"logf", nvvm_lg2_approx_f, nvvm_lg2_approx_ftz_f, 1, std::numbers::ln2},
    {"log10f", nvvm_lg2_approx_f, nvvm_lg2_approx_ftz_f, 1, 1 / log2_of_10},
    {"dividef", nvvm_div_approx_f, nvvm_div_approx_ftz_f},
};

void approximate(CallInst& call, const Approximation& how) {
  IRBuilder<> builder(&call);
  const auto scale = [&](Value* value, double factor) {
    return factor == 1 ? value
                       : builder.CreateFMul(value, ConstantFP::get(value->getType(), factor));
  };
  SmallVector<Value*> operands(call.args());
  operands.front() = scale(operands.front(), how.before);
  const ID instruction =
      ir::flushes_subnormals(*call.getFunction()) ? how.flushing_instruction : how.instruction;
  ir::replace(call,
              scale(builder.CreateIntrinsic(call.getType(), instruction, operands), how.after));
}

void convert_directly(IntrinsicInst& conversion) {
  // By whether the source is a double, the result has 64 bits, and the result is signed.
  constexpr ID instructions[2][2][2] = {
      {{nvvm_f2ui_rz, nvvm_f2i_rz}, {nvvm_f2ull_rz, nvvm_f2ll_rz}},
      {{nvvm_d2ui_rz, nvvm_d2i_rz}, {nvvm_d2ull_rz, nvvm_d2ll_rz}}};
  Value* source = conversion.getArgOperand(0);
  Type* type = conversion.getType();
  const bool from_double = source->getType()->isDoubleTy();
  const bool to_long = type->isIntegerTy(64);
  if (!(from_double || source->getType()->isFloatTy()) || !(to_long || type->isIntegerTy(32)))
    return;
  IRBuilder<> builder(&conversion);
  Value* result = builder.CreateIntrinsic(
      instructions[from_double][to_long][conversion.getIntrinsicID() == fptosi_sat], {}, source);
  // Only the narrowest of them turn NaN into 0.
  if (from_double || to_long)
    result = builder.CreateSelect(builder.CreateFCmpORD(source, source), result,
                                  ConstantInt::get(type, 0));
  ir::replace(conversion, result);
}

} // namespace

void use_approximate_instructions(Module& module) {
  for (const Approximation& how : approximations)
    if (Function* function = module.getFunction(("__heddle_math_fast_" + how.name).str())) {
      for (User* call : make_early_inc_range(function->users()))
        approximate(*cast<CallInst>(call), how);
      function->eraseFromParent();
    }
}

void use_saturating_conversions(Module& module) {
  for (IntrinsicInst* call : ir::collect<IntrinsicInst>(module))
    if (call->getIntrinsicID() == fptosi_sat || call->getIntrinsicID() == fptoui_sat)
      convert_directly(*call);
}

} // namespace heddle::nvptx
