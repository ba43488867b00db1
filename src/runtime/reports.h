// The host's side of a ReportBuffer.
#pragma once

#include "protocol/report_buffer.h"
#include "support/bytes.h"
#include "support/error.h"

namespace heddle {

inline constexpr const char* deadlock_cause =
    "deadlock (a warp operation waits for lanes of its mask that wait elsewhere)";

/// The line that CUDA prints, for which programs search. Positions look like "[1,0,0]".
std::string assertion_line(const SourceLocation& place, std::string_view block,
                           std::string_view thread, std::string_view condition);

/// Passes on what kernels have left in a buffer: their output to standard output, and a failed
/// assertion's words to standard error. Their fault is the result. `records` is the used part of
/// what follows `header`. The caller then empties the buffer.
Status deliver_reports(const ReportBuffer& header, ByteView records);

} // namespace heddle
