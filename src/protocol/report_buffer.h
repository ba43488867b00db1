// The memory through which a kernel on a GPU prints and reports faults, where the driver offers no
// way. The device library writes it, so this header includes nothing.
#pragma once

namespace heddle {

enum class FaultKind : unsigned { None, Assertion, Trap, Deadlock };

/// The first fault of any thread. Strings are cut to fit, and always end in a zero.
struct FaultReport {
  FaultKind kind; ///< Written last.
  unsigned block[3];
  unsigned thread[3];
  unsigned line;
  char kernel[256];
  char file[512];
  char function[512];
  char condition[512];
};

/// One call of printf. It is followed by the arguments as the kernel stored them, the format, and
/// the text of each %s that is not null. The format and each text end in a zero.
struct PrintRecord {
  unsigned bytes; ///< Of all that and this header; a multiple of 8. Written last.
  unsigned argument_bytes;
};

/// It is followed by `capacity` bytes for PrintRecords, and starts out as zeros but for that field.
struct ReportBuffer {
  unsigned capacity;
  unsigned used;
  unsigned lost;    ///< How many calls of printf found no room.
  unsigned faulted; ///< Set by the one thread that fills in `fault`.
  FaultReport fault;
};

static_assert(sizeof(ReportBuffer) % 8 == 0);

} // namespace heddle
