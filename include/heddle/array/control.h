// When arrays are computed, as what, and with how much memory.
#pragma once

#include "array.h"

#pragma GCC visibility push(default)
namespace heddle::arrays {

/// Like Array::eval, but arrays of one shape share a kernel.
void eval(const std::vector<Array>& arrays, Site site = Site::here());

/// A line for each kernel that `eval` would launch. Nothing is compiled or run.
std::vector<std::string> explain(const std::vector<Array>& arrays, Site site = Site::here());
inline std::vector<std::string> explain(const Array& array, Site site = Site::here()) {
  return explain(std::vector{array}, site);
}

/// With fusion off, in any thread, each operation is its own kernel.
void set_fusion(bool is_on);

/// What arrays have used of a device.
struct Usage {
  std::uint64_t bytes = 0;        ///< Of live arrays.
  std::uint64_t pooled_bytes = 0; ///< Kept for later ones.
  std::uint64_t allocations = 0;  ///< So far, whether or not from the pool.
  std::uint64_t launches = 0;     ///< So far, of fused kernels.
  std::uint64_t kernels = 0;      ///< How many different ones those were.
};
Usage usage(Device device = Device::current());

/// Waits for the device, and gives it back its pooled memory.
void release_memory(Device device = Device::current());

} // namespace heddle::arrays
#pragma GCC visibility pop
