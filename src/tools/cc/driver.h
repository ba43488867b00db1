#pragma once

#include "support/process.h"

namespace heddle::cc {

/// Does what nvcc would do with these arguments, and gives the exit status.
Expected<int> drive(const Arguments& arguments);

} // namespace heddle::cc
