// An entry is the file <first digit of key>/<key>.entry: its contents, its key, and a checksum of
// both. Each of the 16 subfolders has an equal share of the capacity, so that a store looks at only
// a small part of a large cache, and no shared index is needed.
#include "support/cache.h"

#include "support/log.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace heddle {
namespace {

constexpr unsigned cache_subfolders = 16;
constexpr std::string_view entry_extension = ".entry";

ByteView bytes_of_digest(const Digest& digest) { return std::as_bytes(std::span(&digest, 1)); }

void append_digest(Bytes& bytes, Digest digest) {
  const ByteView tail = bytes_of_digest(digest);
  bytes.insert(bytes.end(), tail.begin(), tail.end());
}

/// Removes `digest` from the end of `bytes`; false if something else is there.
bool strip_digest(Bytes& bytes, Digest digest) {
  const bool found =
      std::ranges::equal(ByteView(bytes).last(sizeof digest), bytes_of_digest(digest));
  bytes.resize(bytes.size() - sizeof digest);
  return found;
}

bool is_trusted(const struct stat& status) {
  return (status.st_uid == ::geteuid() || status.st_uid == 0) &&
         (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

void make_private_folders(const std::filesystem::path& folder) {
  if (::mkdir(folder.c_str(), S_IRWXU) != 0 && errno == ENOENT && folder.has_relative_path()) {
    make_private_folders(folder.parent_path());
    ::mkdir(folder.c_str(), S_IRWXU);
  }
}

/// The file system's own clock is too coarse to tell one use from the next.
void mark_as_used(const Descriptor& entry) {
  timespec now{};
  std::timespec_get(&now, TIME_UTC);
  ::futimens(entry.get(), std::array{now, now}.data());
}

/// Removes the entries of `folder` that were used longest ago until the rest fit, but never
/// `newest`. It leaves other files alone, since the user chooses the folder.
void evict(const std::filesystem::path& folder, std::uint64_t capacity,
           const std::filesystem::path& newest) {
  struct Entry {
    std::filesystem::file_time_type used;
    std::uint64_t size;
    std::filesystem::path path;
  };
  std::vector<Entry> entries;
  std::error_code failure;
  for (std::filesystem::directory_iterator file(folder, failure), end; !failure && file != end;
       file.increment(failure)) {
    std::error_code gone;
    const std::uint64_t size = file->file_size(gone);
    if (!gone && file->path().extension() == entry_extension)
      entries.push_back({file->last_write_time(gone), size, file->path()});
  }
  std::ranges::sort(entries, std::greater(), &Entry::used);
  std::uint64_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.size;
    if (total > capacity && entry.path != newest)
      std::filesystem::remove(entry.path, failure);
  }
}

std::filesystem::path folder_named_by(const char* variable) {
  const char* value = std::getenv(variable);
  return value ? value : "";
}

} // namespace

std::filesystem::path DiskCache::default_folder() {
  std::error_code ignored;
  if (const auto chosen = folder_named_by("HEDDLE_CACHE"); !chosen.empty())
    return std::filesystem::absolute(chosen, ignored);
  if (const auto caches = folder_named_by("XDG_CACHE_HOME"); caches.is_absolute())
    return caches / "heddle";
  if (const auto home = folder_named_by("HOME"); !home.empty())
    return home / ".cache/heddle";
  return {};
}

std::filesystem::path DiskCache::path_of(Digest key) const {
  const std::string name = key.hex();
  return folder_ / name.substr(0, 1) / (name + std::string(entry_extension));
}

Status DiskCache::check_folder() const {
  if (folder_.empty())
    return user_error(ErrorCode::NotFound, "there is no cache; set HEDDLE_CACHE to a folder");
  if (struct stat status{}; ::stat(folder_.c_str(), &status) != 0 || is_trusted(status))
    return {};
  const auto refusal =
      user_error(ErrorCode::InvalidValue,
                 "the cache '{}' is not used, since another user can write to it; it must belong "
                 "to you or to root, and be writable by its owner alone (chmod go-w)",
                 folder_.string());
  log_once(refusal.value().message);
  return refusal;
}

std::optional<Bytes> DiskCache::load(Digest key) const {
  if (!check_folder())
    return std::nullopt;
  // It is the open file that is judged, so nothing can be swapped in afterwards.
  const Descriptor file(
      ::open(path_of(key).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) || !is_trusted(status))
    return std::nullopt;
  std::optional<Bytes> entry = read_all(file);
  if (!entry || entry->size() < 2 * sizeof(Digest))
    return std::nullopt;
  const Digest checksum = Digest::of(ByteView(*entry).first(entry->size() - sizeof(Digest)));
  if (!strip_digest(*entry, checksum) || !strip_digest(*entry, key))
    return std::nullopt;
  mark_as_used(file);
  return entry;
}

Descriptor DiskCache::lock() const {
  make_private_folders(folder_);
  Descriptor folder(::open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder)
    TEMP_FAILURE_RETRY(::flock(folder.get(), LOCK_EX));
  return folder;
}

Status DiskCache::store(Digest key, ByteView contents) const {
  const std::filesystem::path path = path_of(key);
  if (!folder_.empty())
    make_private_folders(path.parent_path());
  HEDDLE_TRY(check_folder());
  Bytes entry = copy_bytes(contents);
  append_digest(entry, key);
  append_digest(entry, Digest::of(entry));

  // A draft is named like an entry, so that one left by a killed process is evicted in time.
  std::string draft =
      fmt::format("{}/draft-XXXXXX{}", path.parent_path().string(), entry_extension);
  const Descriptor file(::mkostemps(draft.data(), entry_extension.size(), O_CLOEXEC));
  if (!file || !write_all(file, entry) || ::rename(draft.c_str(), path.c_str()) != 0) {
    const auto failure =
        errno_error(fmt::format("cannot write to the cache '{}'", folder_.string()));
    if (file)
      ::unlink(draft.c_str());
    return failure;
  }
  mark_as_used(file);
  evict(path.parent_path(), capacity_ / cache_subfolders, path);
  return {};
}

} // namespace heddle
