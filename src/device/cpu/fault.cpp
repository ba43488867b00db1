#include "device/cpu/fault.h"

#include "runtime/reports.h"

namespace heddle::cpu {
namespace {

std::string position_text(Dim3 index) {
  return fmt::format("[{},{},{}]", index.x, index.y, index.z);
}

Error cause_of(const Fault& fault, const DeviceState& device) {
  using enum Fault::Kind;
  switch (fault.kind) {
  case BadAddress:
    return {ErrorCode::IllegalAddress,
            fault.address ? fmt::format("illegal memory access at {:#x}", *fault.address)
                          : "illegal memory access at a wild or misaligned address"};
  case StackOverflow:
    return {ErrorCode::StackOverflow,
            fmt::format("stack overflow (the stack limit is {} bytes a thread)",
                        device.stack_limit.load())};
  case BadArithmetic: return {ErrorCode::KernelTrapped, "arithmetic fault"};
  case BadInstruction: return {ErrorCode::KernelTrapped, "illegal instruction"};
  case Trap: return {ErrorCode::KernelTrapped, "trap"};
  case Assertion: return {ErrorCode::AssertFailed, "failed assertion"};
  case BadFree:
    return {ErrorCode::IllegalAddress,
            fmt::format("free of {:#x}, which is not a live result of malloc,",
                        fault.address.value_or(0))};
  case Deadlock: return {ErrorCode::KernelTrapped, deadlock_cause};
  case NoWorkingMemory:
    return {ErrorCode::KernelTrapped, "no memory for stacks and local variables"};
  case Interrupted: break;
  }
  HEDDLE_UNREACHABLE("an interruption follows another fault");
}

} // namespace

Error describe(const Fault& fault, const Code& code) {
  Error error = cause_of(fault, code.device);
  error.message +=
      fmt::format(" in kernel '{}', block {}", code.kernel.source_name, position_text(fault.block));
  if (fault.thread)
    error.message += ", thread " + position_text(*fault.thread);
  error.kernel = code.kernel.source_name;
  if (fault.assertion.file)
    error.location = {.file = fault.assertion.file, .line = fault.assertion.line};
  if (!code.object.holds_code_at(fault.instruction))
    return error;
  for (const SourceLocation& frame : code.device.runtime.compiler().locate(
           code.compiled.object, code.object.offset_of(fault.instruction))) {
    if (frame.file.empty())
      continue;
    error.message += fmt::format("\n  at {}:{} in {}", frame.file, frame.line, frame.function);
    if (error.location.file.empty())
      error.location = frame;
  }
  return error;
}

std::string assertion_report(const Fault& fault) {
  const auto text = [](const char* string) { return string ? string : ""; };
  return assertion_line(
      {text(fault.assertion.function), text(fault.assertion.file), fault.assertion.line},
      position_text(fault.block), position_text(fault.thread.value_or(Dim3{0, 0, 0})),
      text(fault.assertion.condition));
}

} // namespace heddle::cpu
