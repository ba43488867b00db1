// Switching stacks. This uses the layer beneath Boost's fibers, since those unwind a stack that is
// given up, and a kernel that has faulted cannot be unwound.
#pragma once

#include "device/cpu/mapping.h"

#include <boost/context/detail/fcontext.hpp>

namespace heddle::cpu {

/// A suspended flow of control.
using Context = boost::context::detail::fcontext_t;
/// What a flow gets when it starts or resumes: the one that it displaced, and a pointer.
using Handover = boost::context::detail::transfer_t;

/// A flow that will call `start`, which must not return, `inset` bytes below the top of `stack`.
inline Context make_context(const Mapping& stack, void (*start)(Handover), std::size_t inset = 0) {
  return boost::context::detail::make_fcontext(stack.end() - inset, stack.size() - inset, start);
}

/// Returns when something switches back, with what that displaced.
inline Context switch_to(Context context, void* pointer = nullptr) {
  return boost::context::detail::jump_fcontext(context, pointer).fctx;
}

} // namespace heddle::cpu
