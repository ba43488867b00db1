#include "support/log.h"

#include <cstdio>

namespace heddle {

void log_message(std::string_view message) {
  std::fprintf(stderr, "heddle: %.*s\n", static_cast<int>(message.size()), message.data());
}

} // namespace heddle
