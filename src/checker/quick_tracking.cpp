// Nearly all accesses are plain, have nothing to report, and come from lanes that share an address
// or have consecutive ones. Those are tracked a run of lanes at a time.
#include "checker/tracker.h"

namespace heddle::checker {
namespace {

/// Consecutive cells, each reached by a thread `thread_step` after the one before.
struct CellRun {
  Stamp* __restrict writes;
  Stamp* __restrict firsts;
  Stamp* __restrict latests;
  std::uint64_t count;
  std::uint64_t thread;
  std::uint64_t thread_step;
};

/// These two change nothing, and give false, if any cell needs a closer look.
[[gnu::always_inline]] inline bool write_run(CellRun run, Stamp stamp,
                                             BlockOrder::Horizon horizon) {
  std::uint64_t doubts = 0;
  for (std::uint64_t index = 0, thread = run.thread; index < run.count;
       ++index, thread += run.thread_step)
    doubts |= 1 ^ (int{horizon.has_passed(run.writes[index], thread)} &
                   int{horizon.has_passed(run.firsts[index], thread)} &
                   int{horizon.has_passed(run.latests[index], thread)});
  if (doubts != 0)
    return false;
  for (std::uint64_t index = 0, thread = run.thread; index < run.count;
       ++index, thread += run.thread_step) {
    run.writes[index].bits = stamp.by(thread).bits;
    run.firsts[index].bits = run.latests[index].bits = 0;
  }
  return true;
}

[[gnu::always_inline]] inline bool read_run(CellRun run, Stamp stamp, BlockOrder::Horizon horizon,
                                            std::uint64_t born) {
  std::uint64_t doubts = 0;
  for (std::uint64_t index = 0, thread = run.thread; index < run.count;
       ++index, thread += run.thread_step) {
    const Stamp write = run.writes[index];
    const Stamp first = run.firsts[index];
    doubts |= int{!horizon.has_passed(write, thread)} | int{write.bits < born} |
              (int{!horizon.has_passed(first, thread)} & int{first.bits < horizon.sure}) |
              ((first.bits | run.latests[index].bits) & Stamp::writes_bit);
  }
  if (doubts != 0)
    return false;
  for (std::uint64_t index = 0, thread = run.thread; index < run.count;
       ++index, thread += run.thread_step) {
    const bool follows = horizon.has_passed(run.firsts[index], thread);
    const std::uint64_t own = stamp.by(thread).bits;
    run.firsts[index].bits = follows ? own : run.firsts[index].bits;
    run.latests[index].bits = follows ? run.latests[index].bits : own;
  }
  return true;
}

/// The lanes whose address is `step` more than the previous lane's.
[[gnu::always_inline]] inline std::uint32_t lanes_stepping(const host::WarpProbe& probe,
                                                           std::uint64_t step) {
  using Addresses [[clang::ext_vector_type(warp_size)]] = std::uint64_t;
  using Lanes [[clang::ext_vector_type(warp_size)]] = bool;
  Addresses own;
  Addresses next;
  // The last lane looks into the values, and is then shifted out.
  __builtin_memcpy(&own, &probe, sizeof own);
  __builtin_memcpy(&next, reinterpret_cast<const std::byte*>(&probe) + sizeof step, sizeof next);
  return __builtin_bit_cast(std::uint32_t, __builtin_convertvector(next - own == step, Lanes)) << 1;
}

[[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
std::uint32_t track_runs(const Tracker::Area& area, Stamp stamp, std::uint64_t bytes, unsigned warp,
                         std::uint32_t lanes, const host::WarpProbe& probe,
                         const BlockOrder::Horizon& horizon, std::uint64_t born) {
  const bool writes = stamp.writes();
  const std::uint32_t followers = lanes & lanes << 1;
  const std::uint32_t consecutive = lanes_stepping(probe, bytes) & followers;
  // Of lanes that read one address, the first and the last stand for all.
  if (const std::uint32_t repeating = writes ? 0 : lanes_stepping(probe, 0) & followers)
    lanes &= ~(repeating & repeating >> 1);

  while (lanes != 0) {
    const unsigned lane = std::countr_zero(lanes);
    const std::uint64_t address = probe.addresses[lane];
    if (!area.bounds.holds(address, bytes))
      return lanes;
    const std::uint64_t offset = address - area.bounds.start;
    const std::uint64_t byte = offset % Shadow::page_bytes;
    const std::uint64_t room = std::min(Shadow::page_bytes - byte, area.bounds.size - offset);
    Shadow::Page& page = area.shadow->page_for(offset, bytes, writes);
    const std::uint64_t cell_bytes = 1U << page.shift;
    const std::uint64_t within = byte & (cell_bytes - 1);
    if (!page.taints.empty() || bytes > room || !std::has_single_bit(bytes) ||
        (within & (bytes - 1)) != 0)
      return lanes;

    // A lane that takes many cells is a run by itself. Of narrow reads, a cell keeps the first
    // lane's.
    const unsigned size_shift = std::countr_zero(bytes);
    const std::uint64_t length =
        bytes > cell_bytes
            ? 1
            : std::min<std::uint64_t>(1 + std::countr_one(consecutive >> lane >> 1),
                                      (within != 0 ? cell_bytes - within : room) >> size_shift);
    const Cell cell = page.cell(byte >> page.shift);
    CellRun run{&cell.write,
                &cell.first,
                &cell.latest,
                ((within + length * bytes - 1) >> page.shift) + 1,
                warp * warp_size + lane,
                cell_bytes >> size_shift};
    const Stamp own = bytes < cell_bytes ? stamp.of_byte(within) : stamp;
    const auto track = [&](std::uint64_t count) __attribute__((always_inline)) {
      run.count = count;
      return writes ? write_run(run, own, horizon) : read_run(run, own, horizon, born);
    };
    // The usual lengths get code of their own.
    if (!(run.count == 1    ? track(1)
          : run.count == 32 ? track(32)
          : run.count == 16 ? track(16)
          : run.count == 8  ? track(8)
                            : track(run.count)))
      return lanes;
    lanes &= ~((std::uint64_t{1} << (lane + length)) - 1);
  }
  return 0;
}

} // namespace

std::uint32_t Tracker::track_quickly(const Area& area, const Site& site, Stamp stamp, unsigned warp,
                                     std::uint32_t lanes, const host::WarpProbe& probe) {
  return track_runs(area, stamp, site.bytes, warp, lanes, probe, order_.horizon(!area.region),
                    birth_of(area).bits);
}

} // namespace heddle::checker
