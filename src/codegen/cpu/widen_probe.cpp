// The checker hears of a whole warp's accesses in one call.
#include "codegen/cpu/widen.h"
#include "codegen/host/context.h"

using namespace llvm;

namespace heddle::cpu {

Value* widen_probe(GangBuilder& gang, CallInst& call) {
  using host::WarpProbe;
  HEDDLE_ASSERT(gang.width() == warp_size);
  enum Operand : std::uint8_t { SiteOperand, ThreadOperand, Address, Content, TaintOperand };
  const Align alignment = Align::Of<WarpProbe>();

  AllocaInst* record = gang.call_buffer(sizeof(WarpProbe), alignment);
  const auto field = [&](std::size_t offset) {
    return gang.CreateInBoundsPtrAdd(record, gang.getInt64(offset));
  };
  const auto pass = [&](Operand operand, std::size_t offset) {
    if (Value& value = *call.getArgOperand(operand); !isa<UndefValue>(value))
      gang.CreateAlignedStore(gang.vector(value), field(offset), alignment);
  };
  pass(Address, offsetof(WarpProbe, addresses));
  pass(Content, offsetof(WarpProbe, values));
  pass(TaintOperand, offsetof(WarpProbe, taints));

  Value* lanes = gang.bits(gang.mask());
  Value* thread =
      gang.CreateExtractElement(gang.vector(*call.getArgOperand(ThreadOperand)),
                                gang.CreateBinaryIntrinsic(Intrinsic::cttz, lanes, gang.getTrue()));
  host::call_service(gang, gang.base(*call.getFunction()->getArg(host::BlockParameter)),
                     offsetof(host::Services, probe_warp), gang.getVoidTy(),
                     {gang.base(*call.getArgOperand(SiteOperand)),
                      gang.CreateUDiv(thread, gang.getInt32(warp_size)), lanes, record});
  return gang.CreateAlignedLoad(gang.widen(call.getType()), field(offsetof(WarpProbe, taints)),
                                alignment);
}

} // namespace heddle::cpu
