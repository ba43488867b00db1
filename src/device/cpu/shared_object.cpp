#include "device/cpu/shared_object.h"

#include "support/files.h"

#include <atomic>
#include <dlfcn.h>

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

} // namespace

void SharedObject::Close::operator()(void* handle) const { ::dlclose(handle); }

Expected<SharedObject> SharedObject::load(ByteView contents, const char* entry_symbol) {
  const Descriptor file = HEDDLE_TRY(make_memory_file("heddle-kernel", contents));
  SharedObject object;
  object.handle_.reset(::dlopen(fresh_path_of(file).c_str(), RTLD_NOW | RTLD_LOCAL));
  if (object.handle_)
    object.entry_ = ::dlsym(object.handle_.get(), entry_symbol);
  if (!object.entry_)
    return user_error(ErrorCode::CompileFailed, "{}", ::dlerror());
  object.code_ = Segment::holding(object.entry_).value_or(Segment());
  return object;
}

} // namespace heddle::cpu
