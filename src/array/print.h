#pragma once

#include <heddle/array/array.h>

namespace heddle::arrays {

/// Each element, row after row, in the fewest digits that tell it from the others of its type.
std::vector<std::string> spell_elements(const Array& x);

} // namespace heddle::arrays
