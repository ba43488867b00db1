// What the probes that run only when something seems wrong have to say.
#include "checker/watch.h"

#include <sys/mman.h>
#include <unistd.h>

namespace heddle::checker {

namespace {

bool is_mapped(std::uint64_t address) {
  return ::msync(std::bit_cast<void*>(__builtin_align_down(address, ::getpagesize())), 1,
                 MS_ASYNC) == 0;
}

/// As in "4 bytes past the end of".
std::string position_in(std::uint64_t size, std::int64_t offset) {
  if (offset < 0)
    return fmt::format("{} bytes before the start of", -static_cast<std::uint64_t>(offset));
  if (const auto within = static_cast<std::uint64_t>(offset); within >= size)
    return within == size ? "just past the end of"
                          : fmt::format("{} bytes past the end of", within - size);
  return fmt::format("at byte {} of", offset);
}

std::string describe_arithmetic(const Site& site, std::int64_t left, std::int64_t right) {
  if (site.kind == Site::Kind::DivisionByZero)
    return "division by zero";
  if (site.kind == Site::Kind::Shift)
    return fmt::format("a shift of a {}-bit integer by {}", 8 * site.bytes, right);
  return fmt::format("{} {} {} overflows a signed {}-bit integer", left, site.subject, right,
                     8 * site.bytes);
}

} // namespace

void Watch::report(const Actor& who, std::uint64_t address, std::uint64_t value, Taint taint) {
  const auto as_signed = [](std::uint64_t word) { return static_cast<std::int64_t>(word); };
  switch (const Site& site = site_at(who.site_number); site.kind) {
  case Site::Kind::Stray: return report_stray(who, address, value);
  case Site::Kind::Overrun: return report_overrun(who, as_signed(address));
  case Site::Kind::Branch: return report_use(who, share(taint), "a branch");
  case Site::Kind::Address: return report_use(who, share(taint), "an address");
  default:
    checker_.findings.add({Check::Undefined, false, who.place()}, [&] {
      return Finding{.summary = describe_arithmetic(site, as_signed(address), as_signed(value)),
                     .traces = {who.trace("computed")}};
    });
  }
}

void Watch::report_stray(const Actor& who, std::uint64_t address, std::uint64_t base) {
  const Site& site = site_at(who.site_number);
  const auto add = [&](Check kind, const Region* region,
                       const std::function<std::string()>& where) {
    checker_.findings.add({kind, false, who.place()}, [&] {
      Finding finding{.summary = fmt::format("a {} {}", describe_access(site), where()),
                      .traces = {who.trace(site.writes ? "write" : "read")}};
      if (region)
        add_traces(*region, finding.traces);
      return finding;
    });
  };

  // Programs shift pointers so that indices need not start at 0. Only a pointer to the very start
  // of an allocation is sure to be meant for it.
  const Region* meant = region_at(base);
  const host::Bounds found = bounds(address);
  if (found.holds(address, site.bytes) &&
      !(meant && meant->bounds.start == base && found.start != base)) {
    if (address % site.alignment != 0)
      add(Check::Misaligned, region_at(address), [&] {
        return fmt::format("is at byte {} of its memory, but needs a multiple of {}",
                           address - found.start, site.alignment);
      });
    return;
  }

  constexpr std::uint64_t near = 64 << 10;
  const auto is_in = [&](host::Bounds bounds, const char* name) {
    return [=] {
      return fmt::format(
          "is {} {}", position_in(bounds.size, static_cast<std::int64_t>(address - bounds.start)),
          name);
    };
  };
  const std::shared_ptr<Region> nearest = checker_.regions.nearest(base);
  if (distance(shared_, base) < near)
    add(Check::OutOfBounds, nullptr, is_in(shared_, "the block's shared memory"));
  else if (const host::Bounds own = own_memory_(base); own.size != 0)
    add(Check::OutOfBounds, nullptr, [] { return "is far outside the thread's own memory"; });
  else if (nearest && nearest->is_freed && nearest->bounds.holds(base))
    add(Check::UseAfterFree, nearest.get(), is_in(nearest->bounds, "memory that has been freed"));
  else if (meant ||
           (nearest && nearest->starts_unwritten && distance(nearest->bounds, base) < near))
    add(Check::OutOfBounds, nearest.get(), is_in(nearest->bounds, "its allocation"));
  else if (is_mapped(address))
    add(Check::HostPointer, nullptr, [] { return "is in host memory, which a GPU cannot reach"; });
  else
    add(Check::OutOfBounds, nullptr,
        [&] { return fmt::format("is at the wild address {:#x}", address); });
}

void Watch::report_overrun(const Actor& who, std::int64_t offset) {
  const Site& site = site_at(who.site_number);
  const bool is_inside = host::Bounds{0, site.subject_bytes}.holds(offset, site.bytes);
  checker_.findings.add(
      {is_inside ? Check::Misaligned : Check::OutOfBounds, false, who.place()}, [&] {
        return Finding{.summary =
                           fmt::format("a {} is {} {}, which has {} bytes", describe_access(site),
                                       position_in(site.subject_bytes, offset), site.subject,
                                       site.subject_bytes),
                       .traces = {who.trace(site.writes ? "write" : "read")}};
      });
}

void Watch::report_use(const Actor& who, Taint taint, const char* use) {
  const Source& source = checker_.source_of(taint);
  checker_.findings.add({source.kind, false, who.place()}, [&] {
    Finding finding{.summary = fmt::format("{} depends on a value {}", use,
                                           source.kind == Check::Uninitialised
                                               ? "that was never written"
                                               : "from a lane that was not in the shuffle"),
                    .traces = {who.trace("used")}};
    finding.traces.insert(finding.traces.end(), source.traces.begin(), source.traces.end());
    return finding;
  });
}

Taint Watch::share(Taint taint) {
  if (taint == 0 || taint >= first_shared_taint)
    return taint;
  const Actor declarer = actor(taint - 1, 0);
  return checker_.taint_for({declarer.place(), 0}, [&] {
    return Source{Check::Uninitialised,
                  {{"it comes from a local variable, declared", declarer.trace("").frames}}};
  });
}

} // namespace heddle::checker
