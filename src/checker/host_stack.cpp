#include "checker/host_stack.h"

#include <bit>
#include <dlfcn.h>
#include <execinfo.h>
#include <filesystem>
#include <link.h>

namespace heddle::checker {

namespace {

const link_map* library_holding(const void* code) {
  Dl_info symbol{};
  link_map* library = nullptr;
  return ::dladdr1(code, &symbol, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP) ? library
                                                                                       : nullptr;
}

} // namespace

HostStack HostStack::capture() {
  HostStack stack;
  ::backtrace(stack.returns_.data(), stack.returns_.size());
  return stack;
}

std::vector<HostFrame> HostStack::frames() const {
  std::vector<HostFrame> frames;
  const link_map* own = library_holding(returns_.front());
  for (const void* address : returns_) {
    const link_map* library = library_holding(address);
    if (!library || library == own)
      continue;
    // The loader gives the main program no name.
    std::error_code ignored;
    frames.push_back({*library->l_name ? std::filesystem::absolute(library->l_name, ignored)
                                       : std::filesystem::read_symlink("/proc/self/exe", ignored),
                      std::bit_cast<std::uintptr_t>(address) - 1 - library->l_addr});
  }
  return frames;
}

std::uintptr_t HostStack::hash() const {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(returns_.data()), sizeof returns_});
}

} // namespace heddle::checker
