// Lazy arrays that fuse into few kernels, with the names of the Python Array API standard. Any
// C++17 compiler can build a program on them. docs/arrays.md is their manual.
#pragma once

#include "array/all.h"

namespace heddle {
using arrays::Array;
using native::Device;
using native::Error;
} // namespace heddle
