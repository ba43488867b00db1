#pragma once

#include "protocol/checks.h"

#include <filesystem>
#include <span>

namespace heddle {

/// Writes findings in SARIF 2.1.0, which code hosts and editors show beside the source.
Status write_sarif(const std::filesystem::path& file, std::span<const Finding> findings);

} // namespace heddle
