// printf and faults, written to a ReportBuffer. Strings are copied, since the host cannot read all
// of a device's memory.

#include "../src/protocol/report_buffer.h"

namespace heddle {
namespace {

constexpr unsigned unlimited = ~0U;

unsigned round_up(unsigned value, unsigned multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

bool is_one_of(char letter, auto... letters) { return ((letter == letters) || ...); }

/// Copies at most `limit` letters and a zero, unless `to` is null. Gives how many bytes that takes.
[[clang::no_builtin]] unsigned copy_text(char* to, const char* from, unsigned limit) {
  unsigned length = 0;
#pragma nounroll
  for (; from && length < limit && from[length]; ++length)
    if (to)
      to[length] = from[length];
  if (to)
    to[length] = 0;
  return length + 1;
}

/// Finds the arguments that a format consumes, by the same rules as the host's formatter.
struct FormatWalk {
  const char* rest;
  const char* arguments;
  char* texts; ///< Where to copy each %s; null if only measuring.
  unsigned argument_count = 0;
  unsigned argument_bytes = 0;
  unsigned text_bytes = 0;

  template <class T> const T& next_argument() {
    ++argument_count;
    argument_bytes = round_up(argument_bytes, sizeof(T)) + sizeof(T);
    return *reinterpret_cast<const T*>(arguments + argument_bytes - sizeof(T));
  }

  bool accept(auto... letters) {
    const bool found = is_one_of(*rest, letters...);
    rest += found;
    return found;
  }

  unsigned take_number() {
    if (accept('*'))
      return next_argument<unsigned>();
    unsigned number = 0;
    while (*rest >= '0' && *rest <= '9')
      number = (number * 10) + (*rest++ - '0');
    return number;
  }

  void convert() {
    while (accept('#', '0', '-', '+', ' ')) {
    }
    take_number();
    const unsigned precision = accept('.') ? take_number() : unlimited;
    bool is_long = false;
    while (accept('h', 'l', 'L', 'j', 'z', 't'))
      is_long |= rest[-1] != 'h';
    const char type = *rest ? *rest++ : '\0';
    const bool is_integer = is_one_of(type, 'd', 'i', 'o', 'u', 'x', 'X');
    if (type == 'c' || (is_integer && !is_long))
      next_argument<int>();
    else if (is_integer || is_one_of(type, 'a', 'A', 'e', 'E', 'f', 'F', 'g', 'G', 'p'))
      next_argument<long>();
    else if (const char* text = type == 's' ? next_argument<const char*>() : nullptr)
      text_bytes += copy_text(texts ? texts + text_bytes : nullptr, text, precision);
  }

  FormatWalk run() && {
    while (*rest)
      if (*rest++ == '%')
        convert();
    return *this;
  }
};

/// Null if there is no room.
PrintRecord* reserve(ReportBuffer& reports, unsigned bytes) {
  unsigned start = __atomic_load_n(&reports.used, __ATOMIC_RELAXED);
  do {
    if (bytes > reports.capacity - start) {
      __atomic_fetch_add(&reports.lost, 1, __ATOMIC_RELAXED);
      return nullptr;
    }
  } while (!__atomic_compare_exchange_n(&reports.used, &start, start + bytes, /*weak=*/false,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  return reinterpret_cast<PrintRecord*>(reinterpret_cast<char*>(&reports + 1) + start);
}

} // namespace

extern "C" [[clang::no_builtin]] int
__heddle_report_print(ReportBuffer* reports, const char* format, const char* arguments) {
  if (!format)
    return -1;
  const FormatWalk needs = FormatWalk{format, arguments, nullptr}.run();
  const unsigned format_bytes = needs.rest - format + 1;
  const unsigned bytes =
      round_up(sizeof(PrintRecord) + needs.argument_bytes + format_bytes + needs.text_bytes, 8);
  if (PrintRecord* record = reserve(*reports, bytes)) {
    record->argument_bytes = needs.argument_bytes;
    char* next = reinterpret_cast<char*>(record + 1);
#pragma nounroll
    for (unsigned byte = 0; byte < needs.argument_bytes; ++byte)
      *next++ = arguments[byte];
    next += copy_text(next, format, unlimited);
    FormatWalk{format, arguments, next}.run();
    __atomic_store_n(&record->bytes, bytes, __ATOMIC_RELEASE);
  }
  return needs.argument_count;
}

extern "C" void __heddle_report_fault(ReportBuffer* reports, FaultKind kind, const char* kernel,
                                      const char* condition, const char* file, unsigned line,
                                      const char* function, unsigned block_x, unsigned block_y,
                                      unsigned block_z, unsigned thread_x, unsigned thread_y,
                                      unsigned thread_z) {
  if (__atomic_exchange_n(&reports->faulted, 1, __ATOMIC_RELAXED))
    return;
  FaultReport& fault = reports->fault;
  fault.block[0] = block_x, fault.block[1] = block_y, fault.block[2] = block_z;
  fault.thread[0] = thread_x, fault.thread[1] = thread_y, fault.thread[2] = thread_z;
  fault.line = line;
  copy_text(fault.kernel, kernel, sizeof fault.kernel - 1);
  copy_text(fault.file, file, sizeof fault.file - 1);
  copy_text(fault.function, function, sizeof fault.function - 1);
  copy_text(fault.condition, condition, sizeof fault.condition - 1);
  __atomic_store(&fault.kind, &kind, __ATOMIC_RELEASE);
}

} // namespace heddle
