// Floating-point arithmetic.
#include "frontend/ptx/instructions/families.h"
#include "frontend/ptx/instructions/reals.h"

#include <llvm/ADT/StringSwitch.h>

namespace heddle::ptx {
namespace real_lowerings {

using Reals = llvm::ArrayRef<Value*>;

/// Writes `compute` of the operands, element by element, with .ftz, .sat and .relu applied.
void for_each_element(Emitter& ptx, unsigned arity, llvm::function_ref<Value*(Reals)> compute) {
  const Type type = ptx.type();
  const bool flushes = ptx.take("ftz");
  const StringRef limit = ptx.take_any({"sat", "relu"});
  const auto flush = [&](Value* real) { return flushes ? flush_subnormal(ptx, real, type) : real; };
  llvm::SmallVector<Value*, 2> results;
  for (const unsigned element : llvm::seq(type.elements)) {
    llvm::SmallVector<Value*, 3> operands;
    for (const unsigned index : llvm::seq(arity))
      operands.push_back(
          flush(widen_real(ptx, ptx.field(ptx.read(1 + index), element, type.element_bits), type)));
    results.push_back(narrow_real(ptx, limit_real(ptx, flush(compute(operands)), limit), type));
  }
  ptx.write(ptx.pack(results));
}

/// An operation that is correctly rounded: by LLVM if to nearest, and else by the device library.
void rounded(Emitter& ptx, StringRef name, unsigned arity,
             llvm::function_ref<Value*(Reals)> nearest,
             llvm::function_ref<void(llvm::SmallVectorImpl<Value*>&)> adapt = nullptr) {
  const Rounding rounding = take_rounding(ptx).value_or(Rounding::Nearest);
  for_each_element(ptx, arity, [&](Reals given) {
    llvm::SmallVector<Value*, 4> operands(given);
    if (adapt)
      adapt(operands);
    if (rounding == Rounding::Nearest || !ptx.require(!ptx.type().is_narrow_real()))
      return nearest(operands);
    llvm::Type* type = operands.front()->getType();
    operands.insert(operands.begin(), ptx.getInt32(llvm::to_underlying(rounding)));
    return ptx.library("rounded_" + name + (type->isFloatTy() ? "f" : ""), type, operands);
  });
}

void add(Emitter& ptx) {
  rounded(
      ptx, "sum", 2, [&](Reals x) { return ptx.CreateFAdd(x[0], x[1]); },
      [&](auto& x) { x[1] = ptx.opcode() == "sub" ? ptx.CreateFNeg(x[1]) : x[1]; });
}

void multiply(Emitter& ptx) {
  rounded(ptx, "product", 2, [&](Reals x) { return ptx.CreateFMul(x[0], x[1]); });
}

void multiply_add(Emitter& ptx) {
  rounded(ptx, "fused", 3, [&](Reals x) {
    return ptx.type().is_narrow_real() ? ptx.library("odd_fused", ptx.getFloatTy(), x)
                                       : ptx.CreateFMA(x[0], x[1], x[2]);
  });
}

void divide(Emitter& ptx) {
  const bool is_reciprocal = ptx.opcode() == "rcp";
  const bool is_rough = ptx.take_any({"approx", "full"}) == "approx" && ptx.type() == f32;
  rounded(
      ptx, "quotient", is_reciprocal ? 1 : 2,
      [&](Reals x) {
        return is_rough && !is_reciprocal ? ptx.library("math_fast_dividef", ptx.getFloatTy(), x)
                                          : ptx.CreateFDiv(x[0], x[1]);
      },
      [&](auto& x) {
        if (is_reciprocal)
          x.insert(x.begin(), llvm::ConstantFP::get(x[0]->getType(), 1));
      });
}

Value* root_of(Emitter& ptx, Value* real) {
  return ptx.CreateUnaryIntrinsic(llvm::Intrinsic::sqrt, real);
}

void root(Emitter& ptx) {
  ptx.take("approx");
  rounded(ptx, "root", 1, [&](Reals x) { return root_of(ptx, x[0]); });
}

void reciprocal_root(Emitter& ptx) {
  ptx.take("approx");
  for_each_element(ptx, 1, [&](Reals x) {
    if (ptx.type() != f64)
      return ptx.op(ir::Op::ReciprocalSqrt, x);
    return ptx.CreateFDiv(llvm::ConstantFP::get(x[0]->getType(), 1), root_of(ptx, x[0]));
  });
}

void transcendental(Emitter& ptx) {
  if (!ptx.require(ptx.take("approx") && ptx.type() != f64))
    return;
  const StringRef name = llvm::StringSwitch<StringRef>(ptx.opcode())
                             .Case("sin", "math_fast_sinf")
                             .Case("cos", "math_fast_cosf")
                             .Case("lg2", "math_fast_log2f")
                             .Case("ex2", "math_fast_exp2f")
                             .Default("math_tanhf");
  for_each_element(ptx, 1, [&](Reals x) { return ptx.library(name, ptx.getFloatTy(), x); });
}

void absolute(Emitter& ptx) {
  for_each_element(ptx, 1,
                   [&](Reals x) { return ptx.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x[0]); });
}

void negate(Emitter& ptx) {
  for_each_element(ptx, 1, [&](Reals x) { return ptx.CreateFNeg(x[0]); });
}

void copy_sign(Emitter& ptx) {
  for_each_element(ptx, 2, [&](Reals x) { return ptx.CreateCopySign(x[1], x[0]); });
}

void extreme(Emitter& ptx) {
  const bool keeps_nan = ptx.take("NaN");
  const bool mixes_signs = ptx.take("xorsign") && ptx.require(ptx.take("abs"));
  const auto compared = [&](Value* real) {
    return mixes_signs ? ptx.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, real) : real;
  };
  for_each_element(ptx, 2, [&](Reals x) {
    const bool is_min = ptx.opcode() == "min";
    Value* result = is_min ? ptx.CreateMinNum(compared(x[0]), compared(x[1]))
                           : ptx.CreateMaxNum(compared(x[0]), compared(x[1]));
    const auto joined = [&](llvm::Instruction::BinaryOps how) {
      llvm::Type* bits = ptx.getIntNTy(ptx.bits_in(result->getType()));
      return ptx.reinterpret(
          ptx.CreateBinOp(how, ptx.reinterpret(x[0], bits), ptx.reinterpret(x[1], bits)),
          result->getType());
    };
    if (mixes_signs)
      result = ptx.CreateCopySign(result, joined(llvm::Instruction::Xor));
    else // Of two zeros, the negative one is the lesser.
      result =
          ptx.CreateSelect(ptx.CreateFCmpOEQ(x[0], x[1]),
                           joined(is_min ? llvm::Instruction::Or : llvm::Instruction::And), result);
    if (!keeps_nan)
      return result;
    return ptx.CreateSelect(ptx.CreateFCmpUNO(x[0], x[1]),
                            llvm::ConstantFP::getNaN(result->getType()), result);
  });
}

void classify(Emitter& ptx) {
  const auto classes = ptx.choose<llvm::FPClassTest>({{"finite", llvm::fcFinite},
                                                      {"infinite", llvm::fcInf},
                                                      {"number", ~llvm::fcNan},
                                                      {"notanumber", llvm::fcNan},
                                                      {"normal", llvm::fcNormal | llvm::fcZero},
                                                      {"subnormal", llvm::fcSubnormal}});
  if (ptx.require(classes && !ptx.type().is_narrow_real()))
    ptx.write(ptx.createIsFPClass(ptx.read(1), *classes));
}

constexpr Lowering all[] = {
    {"add", add},
    {"sub", add},
    {"mul", multiply},
    {"fma", multiply_add},
    {"mad", multiply_add},
    {"div", divide},
    {"rcp", divide},
    {"sqrt", root},
    {"rsqrt", reciprocal_root},
    {"sin", transcendental},
    {"cos", transcendental},
    {"lg2", transcendental},
    {"ex2", transcendental},
    {"tanh", transcendental},
    {"abs", absolute},
    {"neg", negate},
    {"copysign", copy_sign},
    {"min", extreme},
    {"max", extreme},
    {"testp", classify},
};

} // namespace real_lowerings

Family real_family() { return real_lowerings::all; }

} // namespace heddle::ptx
