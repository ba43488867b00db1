#include "support/installation.h"

#include <dlfcn.h>
#include <link.h>

namespace heddle {
namespace {

std::filesystem::path file_of_this_code() {
  Dl_info info;
  link_map* object = nullptr;
  ::dladdr1(reinterpret_cast<void*>(&file_of_this_code), &info, reinterpret_cast<void**>(&object),
            RTLD_DL_LINKMAP);
  // The loader gives the main program no name.
  std::error_code ignored;
  return std::filesystem::canonical(*object->l_name ? object->l_name : "/proc/self/exe", ignored);
}

} // namespace

const Installation& Installation::current() {
  // Never destroyed, since programs launch kernels from their own static destructors.
  static const Installation* const installation = [] {
    std::filesystem::path folder = file_of_this_code().parent_path();
    if (folder.filename() == "heddle")
      folder = folder.parent_path();
    return new Installation{folder.parent_path()};
  }();
  return *installation;
}

} // namespace heddle
