#include "checker/transfers.h"

#include "checker/tracker.h"

namespace heddle::checker {

namespace {

template <class Byte>
void track_box(Checker& checker, Tracker& tracker, Pitched<Byte> box, Extent extent) {
  const auto start = std::bit_cast<std::uint64_t>(box.start);
  const std::shared_ptr<Region> region = checker.regions.nearest(start);
  if (!region || region->is_freed || !region->bounds.holds(start, box.span(extent).value_or(0)))
    return;
  const Stamp stamp = Stamp::of(checker.history.now(), 0, !std::is_const_v<Byte>, false);
  for (std::size_t slice = 0; slice < extent.slices; ++slice)
    for (std::size_t row = 0; row < extent.rows; ++row)
      tracker.track({region->bounds, &region->shadow, region.get()},
                    {stamp, std::bit_cast<std::uint64_t>(box.row(row, slice)), extent.row_bytes});
}

} // namespace

void track(Checker& checker, std::shared_ptr<const Operation> operation, const Copy& copy) {
  const std::scoped_lock lock(checker.turnstile);
  Tracker tracker(checker);
  tracker.order().begin(std::move(operation), {});
  track_box(checker, tracker, copy.from, copy.extent);
  track_box(checker, tracker, copy.to, copy.extent);
}

void track(Checker& checker, std::shared_ptr<const Operation> operation, const Fill& fill) {
  const std::scoped_lock lock(checker.turnstile);
  Tracker tracker(checker);
  tracker.order().begin(std::move(operation), {});
  track_box(checker, tracker, fill.to, fill.extent);
}

} // namespace heddle::checker
