#pragma once

#include "support/bytes.h"
#include "support/error.h"

#include <map>
#include <mutex>

namespace heddle::driver {

class Context;

/// The program's own memory that all the GPUs of a driver can reach, at the host's addresses.
///
/// A driver pins whole pages, and each only once, but several small objects may share a page. It
/// also refuses a copy that lies partly in a pinned range, as one of a neighbouring object may.
class PinnedPages {
public:
  /// The context has been entered.
  Status add(Context& context, ByteView memory);
  /// Undoes one `add` of the same memory.
  void remove(ByteView memory);
  /// Pins again what a reset of `context` has taken from other GPUs.
  void restore(Context& context);

  bool touches(ByteView memory) const;
  /// How many of the first bytes of `memory` are all unpinned, or all in one pinned range.
  std::size_t uniform_prefix(ByteView memory) const;

private:
  /// Pages that were pinned by one call.
  struct Run {
    std::byte* start;
    Context* owner;
    unsigned users;
  };
  using Runs = std::map<const std::byte*, Run>; ///< By where they end.

  void release(const std::byte* start, const std::byte* end);

  mutable std::mutex mutex_;
  Runs runs_;
};

} // namespace heddle::driver
