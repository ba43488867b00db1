// The host's side of a ReportBuffer.
#pragma once

#include "protocol/report_buffer.h"
#include "support/bytes.h"
#include "support/error.h"

namespace heddle {

/// Passes on what kernels have left in a buffer: their output to standard output, and a failed
/// assertion's words to standard error. Their fault is the result. `records` is the used part of
/// what follows `header`. The caller then empties the buffer.
Status deliver_reports(const ReportBuffer& header, ByteView records);

} // namespace heddle
