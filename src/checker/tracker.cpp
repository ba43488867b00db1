#include "checker/tracker.h"

#include <cstring>

namespace heddle::checker {

Taint Tracker::track(const Area& area, const Access& access) {
  const bool writes = access.stamp.writes();
  bool is_reported = false;
  bool holds_sound = false;
  Taint held = 0;

  for (std::uint64_t offset = access.address - area.bounds.start, end = offset + access.bytes;
       offset < end;) {
    const std::uint64_t within = offset % Shadow::page_bytes;
    const std::uint64_t bytes = std::min(end - offset, Shadow::page_bytes - within);
    if (Shadow::Page& page = area.shadow->page_at(offset);
        bytes == Shadow::page_bytes && page.cells == 0) {
      visit(area, access, page.whole(), access.stamp, is_reported);
      offset += bytes;
      continue;
    }

    Shadow::Page& page = area.shadow->page_for(offset, bytes, writes);
    if (access.taint != 0)
      area.shadow->allow_taints(page);
    const std::uint64_t cell_bytes = 1U << page.shift;
    for (std::uint64_t byte = within; byte < within + bytes; byte = (byte | (cell_bytes - 1)) + 1) {
      const std::size_t index = byte >> page.shift;
      const bool is_part = byte % cell_bytes != 0 || byte + cell_bytes > within + bytes;
      const Taint taint = page.taints.empty() ? 0 : page.taints[index];
      holds_sound |= taint == 0 && page.cell(index).write.bits >= birth_of(area).bits;
      held = std::max(held, taint);
      visit(area, access, page.cell(index),
            is_part ? access.stamp.of_byte(byte % cell_bytes) : access.stamp, is_reported);
      if (writes && !page.taints.empty())
        page.taints[index] = access.taint;
    }
    offset += bytes;
  }

  const Site* site = actor_of(access.stamp, order_.turn()).site();
  if (holds_sound || !site || site->kind == Site::Kind::Write)
    return 0;
  return held != 0 ? held : taint_of_unwritten(area, access.stamp);
}

void Tracker::visit(const Area& area, const Access& access, Cell cell, Stamp stamp,
                    bool& is_reported) {
  const BlockOrder::Horizon horizon = order_.horizon(!area.region);
  const std::uint32_t thread = stamp.thread();
  const auto is_before = [&](Stamp earlier) {
    return horizon.has_passed(earlier, thread) || order_.is_before(earlier, thread);
  };

  // Of the races that one access has, the worst is told: with a read, else with a write.
  for (const Stamp earlier : {cell.first, cell.latest, cell.write})
    if (!is_reported && earlier.conflicts_with(stamp) && !is_before(earlier)) {
      report_race(area, access, earlier);
      is_reported = true;
    }

  // An atomic must not hide a plain write from the atomics of other threads.
  if (stamp.writes() && !stamp.is_strong())
    std::tie(cell.write, cell.first, cell.latest) = std::tuple(stamp, Stamp(), Stamp());
  else if (stamp.writes() && (cell.write.is_strong() || cell.write.bits < horizon.floor))
    cell.write = stamp;
  else
    (is_before(cell.first) ? cell.first : cell.latest) = stamp;
}

Taint Tracker::taint_of_unwritten(const Area& area, Stamp read) {
  if (!checker_.checks.has(Check::Uninitialised))
    return 0;
  const Actor reader = actor_of(read, order_.turn());
  return checker_.taint_for(
      {reader.place(), area.region ? area.region->made_at.host.hash() : 0}, [&] {
        Source source{
            Check::Uninitialised,
            {reader.trace(area.region ? "it was read" : "it was read from shared memory")}};
        if (area.region)
          add_traces(*area.region, source.traces);
        return source;
      });
}

bool Tracker::rewrites_value(const Access& access) const {
  if (!access.probe)
    return false;
  const unsigned own = access.stamp.thread() % warp_size;
  const void* old = std::bit_cast<const void*>(access.address);
  for_each_lane(access.earlier_lanes, [&](unsigned lane) {
    if (access.probe->addresses[lane] == access.address)
      old = &access.probe->values[lane];
  });
  const Site* site = actor_of(access.stamp, order_.turn()).site();
  return site && std::memcmp(old, &access.probe->values[own], site->subject_bytes) == 0;
}

void Tracker::report_race(const Area& area, const Access& access, Stamp earlier) {
  const Turn* then = checker_.history.turn_at(earlier.epoch());
  if (!then)
    return;
  const Actor now = actor_of(access.stamp, order_.turn());
  const Actor other = actor_of(earlier, *then);
  const bool is_harmless = earlier.writes() && !earlier.is_strong() && rewrites_value(access);

  checker_.findings.add({Check::Race, is_harmless, now.place(), other.place()}, [&] {
    const auto action = [](Stamp stamp) {
      return fmt::format("{}{}", stamp.is_strong() ? "atomic " : "",
                         stamp.writes() ? "write" : "read");
    };
    Finding finding{.summary =
                        fmt::format("nothing orders two {} {} memory",
                                    is_harmless ? "writes of the same value to" : "accesses to",
                                    area.region ? "global" : "shared"),
                    .traces = {now.trace(action(access.stamp)), other.trace(action(earlier))}};
    if (&now.operation != &other.operation)
      for (const Operation* operation : {&now.operation, &other.operation})
        if (operation->kernel)
          finding.traces.push_back({fmt::format("'{}' was launched", operation->kernel->name),
                                    {},
                                    operation->submitted_at.frames()});
    if (area.region)
      add_traces(*area.region, finding.traces);
    return finding;
  });
}

} // namespace heddle::checker
