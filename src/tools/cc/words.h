// The ways in which nvcc divides text, which are those of a shell with no expansions.
#pragma once

#include "support/process.h"

#include <string_view>

namespace heddle::cc {

/// Splits at white space, honouring and removing quotes and backslashes.
Arguments split_words(std::string_view text);

/// Splits at commas that are outside double quotes and brackets and not written `\,`.
Arguments split_list(std::string_view text);

} // namespace heddle::cc
