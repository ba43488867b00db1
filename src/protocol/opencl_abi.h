// The contract between the SPIR-V back end and the OpenCL device.
//
// A kernel has two parameters: a global pointer to a LaunchHeader, which the argument buffer
// follows, and local memory, for GpuKernel::shared_bytes and then the dynamic part.
#pragma once

#include "protocol/dim3.h"
#include "protocol/image.h"

namespace heddle::opencl {

// The words of GpuTarget::features. Each names something that the device lacks.
inline constexpr const char* no_doubles = "-doubles";
inline constexpr const char* no_wide_atomics = "-wide-atomics";
inline constexpr const char* no_warps = "-warps";                   ///< Sub-groups of 32.
inline constexpr const char* no_exact_division = "-exact-division"; ///< Nor square root, of floats.

struct alignas(argument_alignment) LaunchHeader {
  std::byte* reports;   ///< A ReportBuffer.
  std::byte* variables; ///< The address of each of Image::variables.
  std::byte* constants; ///< A copy of KernelNeeds::constants.
  Dim3 block;
};

/// What the device must do for a kernel.
struct KernelNeeds {
  std::string place; ///< Where it is defined, for messages.
  Bytes constants;   ///< Its strings and tables.
  /// Where those hold an offset into themselves, of which the device must make an address.
  std::vector<std::uint64_t> constant_pointers;
  std::uint64_t private_bytes = 0; ///< For each thread.
  bool flat_blocks = false;        ///< Work-groups are one-dimensional, whatever the block's shape.
  bool reports = false;            ///< It may print or fault.
};

} // namespace heddle::opencl
