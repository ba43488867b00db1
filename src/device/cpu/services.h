#pragma once

#include "protocol/host_abi.h"

namespace heddle::cpu {

/// What kernels call. Each acts on the calling thread's Executor.
extern const host::Services kernel_services;

} // namespace heddle::cpu
