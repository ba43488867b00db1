// An entry is the file <first digit of key>/<key>.entry: its contents, its key, and a checksum of
// both. Each of the 16 subfolders has an equal share of the capacity, so that a store looks at only
// a small part of a large cache, and no shared index is needed.
#include "support/cache.h"

#include "support/files.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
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

void mark_as_used(const std::filesystem::path& entry) {
  std::error_code ignored;
  std::filesystem::last_write_time(entry, std::filesystem::file_time_type::clock::now(), ignored);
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

std::optional<Bytes> DiskCache::load(Digest key) const {
  if (folder_.empty())
    return std::nullopt;
  const std::filesystem::path path = path_of(key);
  Expected<Bytes> entry = read_file(path);
  if (!entry || entry->size() < 2 * sizeof(Digest))
    return std::nullopt;
  const Digest checksum = Digest::of(ByteView(*entry).first(entry->size() - sizeof(Digest)));
  if (!strip_digest(*entry, checksum) || !strip_digest(*entry, key))
    return std::nullopt;
  mark_as_used(path);
  return *std::move(entry);
}

void DiskCache::store(Digest key, ByteView contents) const {
  if (folder_.empty())
    return;
  Bytes entry = copy_bytes(contents);
  append_digest(entry, key);
  append_digest(entry, Digest::of(entry));

  // A draft is named like an entry, so that one left by a killed process is evicted in time.
  static std::atomic<unsigned> drafts;
  const std::filesystem::path path = path_of(key);
  const auto draft = std::filesystem::path(path).replace_extension(
      fmt::format(".{}-{}{}", ::getpid(), drafts++, entry_extension));
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  if (!write_file(draft, entry) || ::rename(draft.c_str(), path.c_str()) != 0) {
    std::filesystem::remove(draft, ignored);
    return;
  }
  mark_as_used(path);
  evict(path.parent_path(), capacity_ / cache_subfolders, path);
}

} // namespace heddle
