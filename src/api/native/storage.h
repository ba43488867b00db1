#pragma once

#include <heddle/native/memory.h>

namespace heddle::native {

/// Throws for an extent below zero, or a size that no machine has.
std::size_t size_in_bytes(Shape<3> shape, std::size_t element_bytes, Site site);

} // namespace heddle::native
