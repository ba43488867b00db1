#pragma once

#include "frontend/ptx/emitter.h"

namespace heddle::ptx {

/// The value of %tid.x and its like. Null if `operand` is none that Heddle has.
Value* read_special_register(Emitter& ptx, const Operand& operand);

} // namespace heddle::ptx
