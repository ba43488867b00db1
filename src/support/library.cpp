#include "support/library.h"

#include <dlfcn.h>

namespace heddle {

Expected<Library> Library::open(const std::string& name) {
  if (void* handle = ::dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL))
    return Library(handle);
  return user_error(ErrorCode::NotFound, "{}", ::dlerror());
}

void* Library::find(const char* symbol) const { return ::dlsym(handle_, symbol); }

} // namespace heddle
