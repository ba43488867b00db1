#include "runtime/health.h"

#include "support/log.h"

namespace heddle {

bool Health::fail(const std::function<Error()>& describe) {
  const std::scoped_lock lock(mutex_);
  if (failed_.exchange(true))
    return false;
  error_ = describe();
  log_message(error_.message);
  return true;
}

Status Health::error() const {
  const std::scoped_lock lock(mutex_);
  return tl::unexpected(error_);
}

} // namespace heddle
