// Switching stacks. This uses the layer beneath Boost's fibers, since those unwind a stack that is
// given up, and a kernel that has faulted cannot be unwound.
#pragma once

#include "device/cpu/mapping.h"
#include "device/cpu/sanitizers.h"

#include <boost/context/detail/fcontext.hpp>

namespace heddle::cpu {

/// A suspended flow of control.
struct Context {
  boost::context::detail::fcontext_t registers = nullptr;
  [[no_unique_address]] WatchedStack stack{};
};

/// What a flow gets when it starts or resumes: the one that it displaced, and a pointer.
using Handover = boost::context::detail::transfer_t;

/// A flow that will call `start` `inset` bytes below the top of `stack`. That begins with `arrive`,
/// ends with `leave_for`, and is marked HEDDLE_UNWATCHED.
inline Context make_context(const Mapping& stack, void (*start)(Handover), std::size_t inset = 0) {
  return {boost::context::detail::make_fcontext(stack.end() - inset, stack.size() - inset, start),
          WatchedStack::fresh({stack.begin(), stack.size()})};
}

/// Gives the flow that a new one displaced.
HEDDLE_UNWATCHED inline Context arrive(Handover handover) {
  return {handover.fctx, WatchedStack::end_switch(nullptr)};
}

/// Returns when something switches back, with what that displaced.
HEDDLE_UNWATCHED inline Context switch_to(Context context, void* pointer = nullptr) {
  void* locals = nullptr;
  context.stack.begin_switch(&locals);
  const Handover handover = boost::context::detail::jump_fcontext(context.registers, pointer);
  return {handover.fctx, WatchedStack::end_switch(locals)};
}

/// Ends this flow.
[[noreturn]] HEDDLE_UNWATCHED inline void leave_for(Context context) {
  context.stack.begin_switch(nullptr);
  boost::context::detail::jump_fcontext(context.registers, nullptr);
  HEDDLE_UNREACHABLE("a flow was resumed after its end");
}

} // namespace heddle::cpu
