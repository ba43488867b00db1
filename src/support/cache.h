#pragma once

#include "support/bytes.h"
#include "support/digest.h"
#include "support/error.h"
#include "support/files.h"

#include <cstdint>
#include <filesystem>
#include <optional>

namespace heddle {

/// Results that are costly to make, kept in a folder that any number of threads and processes may
/// share. It never fails: a damaged, missing or read-only cache only forgets.
///
/// Entries get executed, so those that it writes are private, and it reads only what nobody but
/// this user or root could have written.
class DiskCache {
public:
  static constexpr std::uint64_t default_capacity = std::uint64_t{1} << 30;

  /// HEDDLE_CACHE, else XDG_CACHE_HOME/heddle, else ~/.cache/heddle. Empty if there is no home.
  static std::filesystem::path default_folder();

  /// With an empty `folder` it keeps nothing.
  explicit DiskCache(std::filesystem::path folder = default_folder(),
                     std::uint64_t capacity = default_capacity)
      : folder_(std::move(folder)), capacity_(capacity) {}

  const std::filesystem::path& folder() const { return folder_; }

  /// Exactly what was stored under `key`, or nothing.
  std::optional<Bytes> load(Digest key) const;

  /// May evict the entries that have gone unused for longest. The error is only for a caller whose
  /// purpose is to fill the cache.
  Status store(Digest key, ByteView contents) const;

  /// Holds back all others who ask for the lock, until the result goes. It is for a caller that
  /// loads an entry in order to add to it.
  [[nodiscard]] Descriptor lock() const;

private:
  /// Tells the user, once, about a folder that is not to be trusted.
  Status check_folder() const;
  std::filesystem::path path_of(Digest key) const;

  std::filesystem::path folder_;
  std::uint64_t capacity_;
};

} // namespace heddle
