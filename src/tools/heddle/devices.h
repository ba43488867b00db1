#pragma once

#include "support/error.h"

namespace heddle {

/// Prints every device, and whether a program started in this environment would use it.
Status list_devices();

} // namespace heddle
