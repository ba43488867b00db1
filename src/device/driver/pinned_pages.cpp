#include "device/driver/pinned_pages.h"

#include "device/driver/context.h"
#include "support/log.h"

#include <unistd.h>

namespace heddle::driver {
namespace {

Status pin_run(Context& context, std::byte* start, const std::byte* end) {
  const Api& api = context.api();
  HEDDLE_TRY(context.check(api.pin(start, end - start, portable_and_mapped), "pin host memory"));
  std::byte* mapped = nullptr;
  if (api.mapped_address(&mapped, start, 0) == Result::Success && mapped == start)
    return {};
  api.unpin(start);
  return user_error(ErrorCode::NotSupported,
                    "using the program's own memory at its host address is not supported on this "
                    "device, {}",
                    context.name());
}

} // namespace

Status PinnedPages::add(Context& context, ByteView memory) {
  if (memory.empty())
    return {};
  const std::size_t page = ::sysconf(_SC_PAGESIZE);
  const std::byte* start = __builtin_align_down(memory.data(), page);
  const std::byte* end = __builtin_align_up(memory.data() + memory.size(), page);

  const std::scoped_lock lock(mutex_);
  for (const std::byte* next = start; next < end;) {
    auto run = runs_.upper_bound(next);
    if (run == runs_.end() || run->second.start > next) {
      auto* gap = const_cast<std::byte*>(next);
      const std::byte* gap_end =
          run == runs_.end() ? end : std::min<const std::byte*>(end, run->second.start);
      if (Status pinned = pin_run(context, gap, gap_end); !pinned) {
        release(start, next);
        return pinned;
      }
      run = runs_.emplace(gap_end, Run{gap, &context, 0}).first;
    }
    ++run->second.users;
    next = run->first;
  }
  return {};
}

void PinnedPages::remove(ByteView memory) {
  const std::scoped_lock lock(mutex_);
  release(memory.data(), memory.data() + memory.size());
}

void PinnedPages::release(const std::byte* start, const std::byte* end) {
  for (auto run = runs_.upper_bound(start);
       start != end && run != runs_.end() && run->second.start < end;) {
    if (--run->second.users > 0) {
      ++run;
      continue;
    }
    if (Context& owner = *run->second.owner; owner.enter())
      owner.api().unpin(run->second.start);
    run = runs_.erase(run);
  }
}

void PinnedPages::restore(Context& context) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [end, run] : runs_)
    if (run.owner == &context)
      if (const Status pinned =
              context.enter().and_then([&] { return pin_run(context, run.start, end); });
          !pinned)
        log_once(pinned.error().message);
}

bool PinnedPages::touches(ByteView memory) const {
  const std::scoped_lock lock(mutex_);
  const auto run = runs_.upper_bound(memory.data());
  return run != runs_.end() && run->second.start < memory.data() + memory.size();
}

std::size_t PinnedPages::uniform_prefix(ByteView memory) const {
  const std::scoped_lock lock(mutex_);
  const auto run = runs_.upper_bound(memory.data());
  if (run == runs_.end())
    return memory.size();
  const std::byte* change = run->second.start > memory.data() ? run->second.start : run->first;
  return std::min<std::size_t>(memory.size(), change - memory.data());
}

} // namespace heddle::driver
