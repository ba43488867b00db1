#pragma once

#include "checker/operation.h"
#include "checker/regions.h"

namespace heddle::checker {

/// Who did something, and where in the program.
struct Actor {
  const Operation& operation;
  Dim3 block_index;
  std::uint32_t thread;
  std::uint32_t site_number;

  /// Null for a copy, or if the kernel has too many for a Stamp to tell which.
  const Site* site() const;
  /// The same for all who do the same thing in the source.
  std::uintptr_t place() const;
  /// As in "`action` by thread [0,0,0] of block [0,0,0] in kernel 'k'".
  Trace trace(std::string_view action) const;
};

/// As in "read of 4 bytes".
std::string describe_access(const Site& site);
/// Where the region was made and, if so, freed.
void add_traces(const Region& region, std::vector<Trace>& traces);

} // namespace heddle::checker
