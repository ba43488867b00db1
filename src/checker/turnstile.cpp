#include "checker/turnstile.h"

namespace heddle::checker {

void Turnstile::lock() {
  std::unique_lock lock(mutex_);
  turned_.wait(lock, [this, ticket = issued_++] { return serving_ == ticket; });
}

void Turnstile::unlock() {
  const std::scoped_lock lock(mutex_);
  ++serving_;
  turned_.notify_all();
}

} // namespace heddle::checker
