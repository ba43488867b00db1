// What the readers of arrays share.
#pragma once

#include "readers/reader.h"
#include "readers/scratch.h"

#include <heddle/array/all.h>

namespace heddle::readers {

/// Calls `read` with the path of a file. Any exception but the library's own ends the program.
Status try_as_file(std::string_view contents, auto read) {
  try {
    read(file_holding(contents).path());
    return {};
  } catch (const native::Error& error) {
    return user_error(ErrorCode::InvalidValue, "{}", error.what());
  }
}

} // namespace heddle::readers
