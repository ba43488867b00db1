#pragma once

#include "protocol/opencl_abi.h"

#include <llvm/IR/Module.h>

namespace heddle::spirv {

/// Gathers the strings and tables of `module` in `needs`, for the device to put in global memory,
/// since a pointer to OpenCL's constant memory can go nowhere that others can.
///
/// Leaves: each of them an offset from `start`.
Status gather_constants(llvm::Module& module, llvm::Constant* start, opencl::KernelNeeds& needs);

} // namespace heddle::spirv
