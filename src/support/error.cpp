#include "support/error.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace heddle {

tl::unexpected<Error> errno_error(std::string_view action) {
  return user_error(ErrorCode::System, "{}: {}", action, std::generic_category().message(errno));
}

void internal_error(const char* file, int line, const char* what) {
  std::fprintf(stderr, "heddle: internal error at %s:%d: %s\n", file, line, what);
  std::abort();
}

} // namespace heddle
