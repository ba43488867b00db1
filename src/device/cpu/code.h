#pragma once

#include "device/cpu/device_state.h"
#include "device/cpu/shared_object.h"

namespace heddle::cpu {

class Tuner;

/// One compiled variant of a kernel, with all that is needed to run it.
struct Code {
  DeviceState& device;
  const KernelInfo& kernel;
  std::byte* const* variables;
  CompiledKernel compiled;
  SharedObject object;
  const checker::CheckedKernel* checked = nullptr;
  Tuner* tuner = nullptr; ///< Null unless other code might be faster.
};

} // namespace heddle::cpu
