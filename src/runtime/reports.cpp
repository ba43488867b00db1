#include "runtime/reports.h"

#include "runtime/print.h"
#include "support/log.h"

#include <fmt/ranges.h>

#include <cstdio>
#include <cstring>

namespace heddle {
namespace {

void print_records(ByteView records) {
  while (records.size() >= sizeof(PrintRecord)) {
    PrintRecord record;
    std::memcpy(&record, records.data(), sizeof record);
    // A kernel that was stopped may have left its record unwritten.
    if (record.bytes > records.size() || record.bytes <= sizeof record + record.argument_bytes)
      break;
    const ByteView arguments = records.subspan(sizeof record);
    const char* format = text_of(arguments.subspan(record.argument_bytes)).data();
    const std::string text =
        format_print(format, arguments.data(), format + std::strlen(format) + 1).text;
    std::fwrite(text.data(), 1, text.size(), stdout);
    records = records.subspan(record.bytes);
  }
  std::fflush(stdout);
}

const char* cause_of(FaultKind kind) {
  return kind == FaultKind::Assertion ? "failed assertion"
         : kind == FaultKind::Trap    ? "trap"
                                      : deadlock_cause;
}

Error announce(const FaultReport& fault) {
  const std::string block = fmt::format("[{}]", fmt::join(fault.block, ","));
  const std::string thread = fmt::format("[{}]", fmt::join(fault.thread, ","));
  const bool is_assertion = fault.kind == FaultKind::Assertion;
  if (is_assertion)
    fmt::print(
        stderr, "{}",
        assertion_line({fault.function, fault.file, fault.line}, block, thread, fault.condition));
  return {is_assertion ? ErrorCode::AssertFailed : ErrorCode::KernelTrapped,
          fmt::format("{} in kernel '{}', block {}, thread {}\n  at {}:{} in {}",
                      cause_of(fault.kind), fault.kernel, block, thread, fault.file, fault.line,
                      fault.function),
          fault.kernel,
          {fault.function, fault.file, fault.line}};
}

} // namespace

std::string assertion_line(const SourceLocation& place, std::string_view block,
                           std::string_view thread, std::string_view condition) {
  return fmt::format("{}:{}: {}: block: {}, thread: {} Assertion `{}` failed.\n", place.file,
                     place.line, place.function, block, thread, condition);
}

Status deliver_reports(const ReportBuffer& header, ByteView records) {
  if (!records.empty())
    print_records(records);
  if (header.lost != 0)
    log_message(fmt::format("the output of {} calls of printf was lost, since its buffer of {} "
                            "bytes was full; raise cudaLimitPrintfFifoSize",
                            header.lost, header.capacity));
  if (header.faulted)
    return tl::unexpected(announce(header.fault));
  return {};
}

} // namespace heddle
