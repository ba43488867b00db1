// Comparisons and selections.
#include "frontend/ptx/instructions/families.h"
#include "frontend/ptx/instructions/reals.h"

namespace heddle::ptx {
namespace comparison_lowerings {

using Relation = llvm::CmpInst::Predicate;
using enum llvm::CmpInst::Predicate;

std::optional<Relation> take_relation(Emitter& ptx, Type type) {
  if (type.is_real())
    return ptx.choose<Relation>({{"eq", FCMP_OEQ},
                                 {"ne", FCMP_ONE},
                                 {"lt", FCMP_OLT},
                                 {"le", FCMP_OLE},
                                 {"gt", FCMP_OGT},
                                 {"ge", FCMP_OGE},
                                 {"equ", FCMP_UEQ},
                                 {"neu", FCMP_UNE},
                                 {"ltu", FCMP_ULT},
                                 {"leu", FCMP_ULE},
                                 {"gtu", FCMP_UGT},
                                 {"geu", FCMP_UGE},
                                 {"num", FCMP_ORD},
                                 {"nan", FCMP_UNO}});
  const auto found = ptx.choose<Relation>({{"eq", ICMP_EQ},
                                           {"ne", ICMP_NE},
                                           {"lt", ICMP_ULT},
                                           {"le", ICMP_ULE},
                                           {"gt", ICMP_UGT},
                                           {"ge", ICMP_UGE},
                                           {"lo", ICMP_ULT},
                                           {"ls", ICMP_ULE},
                                           {"hi", ICMP_UGT},
                                           {"hs", ICMP_UGE}});
  return found && type.is_signed() ? llvm::ICmpInst::getSignedPredicate(*found) : found;
}

/// The comparison of each element, and then the opposite of the first.
llvm::SmallVector<Value*, 3> compare(Emitter& ptx, Type type) {
  const std::optional<Relation> relation = take_relation(ptx, type);
  if (!ptx.require(relation.has_value()))
    return {ptx.getFalse(), ptx.getFalse()};
  const bool flushes = type.is_real() && ptx.take("ftz") && type != f64;
  llvm::SmallVector<Value*, 3> results;
  for (const unsigned element : llvm::seq(type.elements)) {
    const auto side = [&](unsigned index) {
      Value* value =
          widen_real(ptx, ptx.field(ptx.read(index, type), element, type.element_bits), type);
      return flushes ? flush_subnormal(ptx, value, type) : value;
    };
    results.push_back(ptx.CreateCmp(*relation, side(1), side(2)));
  }
  results.push_back(ptx.CreateNot(results.front()));

  using Logic = llvm::Instruction::BinaryOps;
  if (const auto logic =
          ptx.choose<Logic>({{"and", Logic::And}, {"or", Logic::Or}, {"xor", Logic::Xor}}))
    for (Value*& result : results)
      result = ptx.CreateBinOp(*logic, result, ptx.read(3, pred));
  return results;
}

void set_predicate(Emitter& ptx) {
  const auto results = compare(ptx, ptx.type());
  ptx.write_pair(results[0], results[1]);
}

void set(Emitter& ptx) {
  const Type type = ptx.type(0);
  const unsigned elements = ptx.type(1).elements;
  auto results = compare(ptx, ptx.type(1));
  results.truncate(elements);
  for (Value*& result : results) {
    llvm::Type* real = type == f64 ? ptx.getDoubleTy() : ptx.getFloatTy();
    result = type.is_real() ? narrow_real(ptx, ptx.CreateUIToFP(result, real), type)
                            : ptx.CreateSExt(result, ptx.getIntNTy(type.bits() / elements));
  }
  ptx.write(ptx.pack(results));
}

void select(Emitter& ptx) {
  ptx.write(ptx.CreateSelect(ptx.read(3, pred), ptx.read(1), ptx.read(2)));
}

void select_by_sign(Emitter& ptx) {
  const Type type = ptx.type(1);
  Value* test = ptx.read(3, type);
  if (type == f32 && ptx.take("ftz"))
    test = flush_subnormal(ptx, test, type);
  Value* is_first = ptx.CreateCmp(test->getType()->isIntegerTy() ? ICMP_SGE : FCMP_OGE, test,
                                  llvm::Constant::getNullValue(test->getType()));
  ptx.write(ptx.CreateSelect(is_first, ptx.read(1), ptx.read(2)));
}

constexpr Lowering all[] = {
    {"setp", set_predicate},
    {"set", set},
    {"selp", select},
    {"slct", select_by_sign},
};

} // namespace comparison_lowerings

Family comparison_family() { return comparison_lowerings::all; }

} // namespace heddle::ptx
