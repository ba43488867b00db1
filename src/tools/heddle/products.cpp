#include "tools/heddle/products.h"

#include "protocol/encoding.h"
#include "protocol/jobs.h"
#include "support/cache.h"
#include "support/files.h"
#include "support/installation.h"
#include "tools/cc/clang.h"
#include "tools/cc/toolkit.h"

#include <algorithm>
#include <chrono>
#include <sys/stat.h>

namespace heddle {
namespace {

using cc::Path;
using Clock = std::chrono::system_clock;

struct Ingredient {
  std::string path;
  Digest digest;
};

struct CacheEntry {
  std::vector<Ingredient> ingredients;
  Bytes contents;
};

/// The last time that anything about the file changed. Unlike its modification time, no tool can
/// set this back.
Clock::time_point change_time(const Path& file) {
  struct stat status{};
  ::stat(file.c_str(), &status);
  return Clock::from_time_t(status.st_ctim.tv_sec) +
         std::chrono::nanoseconds(status.st_ctim.tv_nsec);
}

/// Tools and shared libraries are too large to read at each run, and are replaced, not edited.
Digest identify_by_time(const Path& file) {
  return Digest::of(encode(change_time(file).time_since_epoch().count()));
}

Digest identify(const Path& file) {
  if (file.extension() == ".so" || file.filename().string().find(".so.") != std::string::npos)
    return identify_by_time(file);
  const Expected<Bytes> contents = read_file(file);
  return contents ? Digest::of(*contents) : Digest();
}

std::optional<Bytes> find_product(const DiskCache& cache, Digest key) {
  const std::optional<Bytes> bytes = cache.load(key);
  std::optional<CacheEntry> entry = bytes ? decode<CacheEntry>(*bytes) : std::nullopt;
  const auto is_unchanged = [](const Ingredient& file) {
    return identify(file.path) == file.digest;
  };
  if (!entry || !std::ranges::all_of(entry->ingredients, is_unchanged))
    return std::nullopt;
  return std::move(entry->contents);
}

} // namespace

Digest cache_key(const char* purpose, const Arguments& arguments) {
  std::error_code ignored;
  const Installation& installation = Installation::current();
  Arguments facts{purpose, std::filesystem::current_path(ignored), installation.root};
  const auto add_tool = [&](const Path& tool) { facts.push_back(identify_by_time(tool).hex()); };
  add_tool("/proc/self/exe");
  add_tool(installation.compile_program());
  add_tool(installation.device_library());
  add_tool(cc::toolkit_folder() / libdevice_in_toolkit);
  std::ranges::for_each(cc::clang_files(), add_tool);
  for (const auto& [variable, folders] : cc::search_paths_without_toolkits())
    facts.insert(facts.end(), {variable, folders});
  facts.insert(facts.end(), arguments.begin(), arguments.end());
  return Digest::of(encode(facts));
}

Expected<Bytes> make_or_recall(Digest key, const std::function<Expected<Product>()>& recipe) {
  const DiskCache cache;
  if (std::optional<Bytes> found = find_product(cache, key))
    return *std::move(found);

  const Clock::time_point start = Clock::now();
  Product product = HEDDLE_TRY(recipe());
  CacheEntry entry{.contents = std::move(product.contents)};
  for (const std::string& file : product.files_read)
    entry.ingredients.push_back({file, identify(file)});
  // A file that was saved during the build may no longer hold what the compiler read.
  if (std::ranges::none_of(entry.ingredients,
                           [&](const Ingredient& file) { return change_time(file.path) > start; }))
    std::ignore = cache.store(key, encode(entry));
  return std::move(entry.contents);
}

} // namespace heddle
