// The host's side of a ReportBuffer.
#pragma once

#include "protocol/report_buffer.h"
#include "support/bytes.h"
#include "support/error.h"

namespace heddle {

/// Passes on what kernels have left in a buffer: their output to standard output, and their fault,
/// which is also the result, to standard error. `records` is the used part of what follows
/// `header`. The caller then empties the buffer.
Status deliver_reports(const ReportBuffer& header, ByteView records);

} // namespace heddle
