#pragma once

#include "protocol/checks.h"

#include <filesystem>

namespace heddle {

/// Findings that the user does not want to hear of. Each line of a file is `KINDS:PATTERN`.
class Suppressions {
public:
  Status read(const std::filesystem::path& file);
  bool covers(const Finding& finding) const;

private:
  std::vector<std::pair<CheckSet, std::string>> rules_;
};

} // namespace heddle
