#pragma once

#include "checker/host_stack.h"
#include "checker/shadow.h"
#include "protocol/host_abi.h"

#include <atomic>
#include <map>
#include <shared_mutex>

namespace heddle::checker {

/// A point in the program: in host code, or else in a kernel.
struct Place {
  HostStack host;
  std::vector<SourceLocation> device = {};

  Trace trace(std::string heading) const { return {std::move(heading), device, host.frames()}; }
};

/// Memory that kernels may use, or once could.
struct Region {
  host::Bounds bounds;
  std::string name; ///< As in "an allocation of 40 bytes".
  Place made_at;
  /// Whether it starts with no values, and only work that the checker sees can give it any.
  bool starts_unwritten = false;
  bool is_from_heap = false;

  std::atomic<bool> is_freed = false;
  Place freed_at = {};
  Shadow shadow{bounds.size};
};

/// Any thread may call.
class RegionMap {
public:
  /// Forgets the freed regions that it overlaps.
  void add(std::shared_ptr<Region> region);
  /// Null unless a live region starts there.
  std::shared_ptr<Region> free(std::uint64_t start, Place place);

  /// The one that holds `address`, or failing that the nearest. Null if there is none at all.
  std::shared_ptr<Region> nearest(std::uint64_t address) const;
  std::vector<std::shared_ptr<Region>> live() const;

private:
  mutable std::shared_mutex mutex_;
  std::map<std::uint64_t, std::shared_ptr<Region>> by_start_;
};

/// How far outside `bounds` the address is.
inline std::uint64_t distance(host::Bounds bounds, std::uint64_t address) {
  return address < bounds.start  ? bounds.start - address
         : bounds.holds(address) ? 0
                                 : address - (bounds.start + bounds.size) + 1;
}

} // namespace heddle::checker
