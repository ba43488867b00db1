#pragma once

#include "protocol/report_buffer.h"
#include "support/error.h"

#include <span>

namespace heddle::hip {

/// Empties a ReportBuffer that kernels in other streams may still be writing.
class ReportReader {
public:
  /// Starts a buffer in `memory`, which the host and the GPU see alike.
  explicit ReportReader(std::span<std::byte> memory);

  ReportBuffer& buffer() const { return buffer_; }
  /// Passes on the records up to the first that is unfinished, and a fault the first time it is
  /// seen.
  Status deliver();

private:
  std::span<std::byte> take_finished_records();

  ReportBuffer& buffer_;
  std::span<std::byte> records_;
  unsigned delivered_ = 0; ///< How many bytes of `records_` have been passed on.
  bool fault_delivered_ = false;
};

} // namespace heddle::hip
