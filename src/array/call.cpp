#include "array/call.h"

namespace heddle::arrays {

void Call::raise(heddle::Error error) {
  if (outermost)
    error.message = fmt::format("{}: {}", outermost->name_, error.message);
  native::raise(error, site());
}

} // namespace heddle::arrays
