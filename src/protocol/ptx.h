// What the PTX back end and the NVIDIA device agree on.
#pragma once

#include "protocol/messages.h"

namespace heddle::ptx {

/// The first with independent thread scheduling and scoped atomics.
inline constexpr unsigned oldest_architecture = 70;

/// An array in constant memory, of the addresses of the image's variables. It is only as long as
/// the kernel needs, and absent if it needs none.
inline constexpr const char* variable_table_symbol = "heddle_variables";

/// The PTX version to write for a driver, such as 78 for the 11080 of CUDA 11.8. A driver refuses
/// any that is newer than itself.
unsigned version_for_driver(int cuda_version);

inline std::uint32_t max_argument_bytes(unsigned version) { return version >= 81 ? 32764 : 4096; }

struct Target {
  unsigned architecture = 0; ///< The GPU's own, such as 90. The code may be for an older one.
  unsigned version = 0;
  unsigned threads = 0; ///< Unless 0, a block of this many must fit the registers.
};

GpuTarget to_gpu_target(Target target);
/// Without features, it has the newest version.
Expected<Target> parse_target(const GpuTarget& target);

} // namespace heddle::ptx
