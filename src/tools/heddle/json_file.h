#pragma once

#include "support/files.h"

#include <nlohmann/json.hpp>

namespace heddle {

/// Names may hold any bytes; those that are not UTF-8 are replaced.
inline Status write_json(const std::filesystem::path& file, const nlohmann::json& document,
                         int indent = -1) {
  return write_file(
      file,
      bytes_of(document.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace) + '\n'));
}

} // namespace heddle
