#include "device/cpu/shared_object.h"

#include "support/digest.h"
#include "support/files.h"

#include <atomic>
#include <dlfcn.h>
#include <unistd.h>

namespace heddle::cpu {
namespace {

/// A name for the file that no earlier call gave. The loader takes a path that it has seen before
/// for the library it loaded then, and descriptors are reused, so a serial number is spelt in
/// binary as "/" and "./". The process is named by number, for the sake of debuggers.
std::string fresh_path_of(const Descriptor& file) {
  static std::atomic<std::uint64_t> loads;
  std::error_code ignored;
  std::string path =
      fmt::format("/proc/{}/fd/", std::filesystem::read_symlink("/proc/self", ignored).string());
  for (std::uint64_t serial = loads++; serial != 0; serial /= 2)
    path += serial % 2 ? "./" : "/";
  return path + std::to_string(file.get());
}

/// perf reads code after the program has ended, so under it the code must be in a lasting file. It
/// tells the programs that it starts where it keeps such files.
std::optional<std::string> keep_for_perf(ByteView contents) {
  const char* perf_folder = std::getenv("PERF_BUILDID_DIR");
  if (!perf_folder)
    return std::nullopt;
  const std::filesystem::path folder = std::filesystem::path(perf_folder) / "heddle";
  const std::filesystem::path path =
      folder / fmt::format("kernel-{}.so", Digest::of(contents).hex());
  const std::filesystem::path draft = folder / std::to_string(::gettid());
  std::error_code failure;
  create_directories(folder, failure);
  if (!exists(path, failure) && write_file(draft, contents))
    rename(draft, path, failure);
  return exists(path, failure) ? std::optional(path.string()) : std::nullopt;
}

} // namespace

void SharedObject::Close::operator()(void* handle) const { ::dlclose(handle); }

Expected<SharedObject> SharedObject::load(ByteView contents, const char* entry_symbol) {
  const Descriptor file = HEDDLE_TRY(make_memory_file("heddle-kernel", contents));
  SharedObject object;
  object.handle_.reset(::dlopen(keep_for_perf(contents).value_or(fresh_path_of(file)).c_str(),
                                RTLD_NOW | RTLD_LOCAL));
  if (object.handle_)
    object.entry_ = ::dlsym(object.handle_.get(), entry_symbol);
  if (!object.entry_)
    return user_error(ErrorCode::CompileFailed, "{}", ::dlerror());
  object.code_ = Segment::holding(object.entry_).value_or(Segment());
  return object;
}

} // namespace heddle::cpu
