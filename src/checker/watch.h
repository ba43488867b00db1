#pragma once

#include "checker/meetings.h"
#include "checker/tracker.h"

namespace heddle::checker {

/// Answers the probes of one running block after another.
class Watch {
public:
  /// Finds memory at an address that is the running thread's own: its stack, or its code's
  /// constants.
  using OwnMemory = host::Bounds (*)(std::uint64_t address);

  Watch(Checker& checker, OwnMemory own_memory);

  /// While memory is tracked, the caller of these holds the turnstile.
  void begin(const std::shared_ptr<const Operation>& operation, Dim3 block_index, ByteView shared);
  void resume();
  void probe(std::uint32_t site_number, unsigned warp, std::uint32_t lanes, host::WarpProbe& probe);
  host::Bounds bounds(std::uint64_t address);
  bool is_settled(std::uint64_t address);

private:
  Actor actor(std::uint32_t site_number, std::uint32_t thread) const {
    return {*operation_, block_index_, thread, site_number};
  }
  const Site& site_at(std::uint32_t number) const {
    return operation_->kernel->table.sites[number];
  }

  /// The live region that holds `address`.
  Region* region_at(std::uint64_t address);
  Tracker::Area area_at(std::uint64_t address);
  void access(std::uint32_t site_number, unsigned warp, std::uint32_t lanes,
              host::WarpProbe& probe);
  Taint access_slowly(const Actor& who, Tracker::Access access);
  void use_heap(const Actor& who, std::uint64_t address, std::uint64_t bytes);

  // In faults.cpp.
  void report(const Actor& who, std::uint64_t address, std::uint64_t value, Taint taint);
  void report_stray(const Actor& who, std::uint64_t address, std::uint64_t base);
  void report_overrun(const Actor& who, std::int64_t offset);
  void report_use(const Actor& who, Taint taint, const char* use);
  /// The runtime's own form of a taint that code may have made.
  Taint share(Taint taint);

  Checker& checker_;
  OwnMemory own_memory_;
  Tracker tracker_;
  Meetings meetings_;

  std::shared_ptr<const Operation> operation_;
  Dim3 block_index_;
  host::Bounds shared_;
  Shadow shared_shadow_;
  bool shared_is_sound_ = false; ///< As of the last barrier.
  std::array<std::shared_ptr<Region>, 8> recent_regions_;
  unsigned regions_seen_ = 0;
};

} // namespace heddle::checker
