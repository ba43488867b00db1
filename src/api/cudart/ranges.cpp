// NVTX's ranges and marks.
#include "runtime/per_thread.h"
#include "runtime/profiler.h"

#include <heddle/cuda/trace.h>

#include <bit>
#include <codecvt>
#include <locale>
#include <set>

namespace heddle::cudart {
namespace {

struct OpenRanges {
  std::mutex mutex;
  std::map<std::uint64_t, Span> by_number;
  std::uint64_t count = 0;
  std::set<std::string> texts;
};

using RangeStacks = PerThread<std::map<std::uint64_t, std::vector<Span>>>;

std::string narrow_text(const char* text, const wchar_t* wide) {
  if (!wide)
    return text ? text : "";
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
  return std::wstring_convert<std::codecvt_utf8<wchar_t>>("?").to_bytes(wide);
#pragma clang diagnostic pop
}

std::int64_t trace(Profiler& profiler, heddleTraceAction action, std::uint64_t subject,
                   std::string text) {
  static OpenRanges& open = *new OpenRanges;
  const std::scoped_lock lock(open.mutex);
  switch (action) {
  case heddleTraceMark: profiler.close(Profiler::open(Span::Kind::Mark, std::move(text))); return 0;
  case heddleTracePush: {
    std::vector<Span>& stack = RangeStacks::get()[subject];
    stack.push_back(Profiler::open(Span::Kind::Range, std::move(text)));
    return std::ssize(stack) - 1;
  }
  case heddleTracePop: {
    std::vector<Span>& stack = RangeStacks::get()[subject];
    if (stack.empty())
      return -1;
    profiler.close(std::move(stack.back()));
    stack.pop_back();
    return std::ssize(stack);
  }
  case heddleTraceStart:
    open.by_number[++open.count] = Profiler::open(Span::Kind::Range, std::move(text));
    return static_cast<std::int64_t>(open.count);
  case heddleTraceEnd:
    if (auto range = open.by_number.extract(subject))
      profiler.close(std::move(range.mapped()));
    return 0;
  case heddleTraceKeep:
    return std::bit_cast<std::int64_t>(open.texts.insert(std::move(text)).first->c_str());
  }
  return 0;
}

} // namespace
} // namespace heddle::cudart

int64_t heddleTrace(heddleTraceAction action, uint64_t subject, const char* text,
                    const wchar_t* wide, int64_t idle) {
  using namespace heddle;
  Profiler* profiler = Profiler::get();
  return profiler ? cudart::trace(*profiler, action, subject, cudart::narrow_text(text, wide))
                  : idle;
}
