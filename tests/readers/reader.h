// What each reader's file defines, for replay.cpp and fuzzer.cpp to call.
#pragma once

#include "support/bytes.h"
#include "support/error.h"

#include <string>
#include <vector>

namespace heddle::readers {

struct Case {
  std::string name;
  std::string input;
  std::string refusal{}; ///< Part of the error's message. Empty if the input is good.
};

/// The seeds of fuzzing, and inputs that once went wrong.
std::vector<Case> cases();

/// Gives any bytes to the reader, and asserts what must hold of its answer.
Status try_reading(std::string_view input);

} // namespace heddle::readers
