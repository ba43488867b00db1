// The program's kernels, and what each requires of a device.
#pragma once

#include "api/sycl/devices.h"

#include <heddle/sycl/bundle.h>

namespace sycl::detail {

heddle::Kernel& runtime_kernel(const device& worker, const void* stub);

/// With three dimensions, the added ones first. It is all zeros if the kernel takes any.
range<3> required_group_size(const KernelAttributes& attributes);

/// The first thing that a kernel's attributes require and the device lacks; empty if there is none.
std::string unmet_requirement(const KernelAttributes& attributes, const device& offered);

} // namespace sycl::detail
