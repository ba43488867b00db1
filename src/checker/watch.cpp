#include "checker/watch.h"
#include <numeric>

namespace heddle::checker {

Watch::Watch(Checker& checker, OwnMemory own_memory)
    : checker_(checker), own_memory_(own_memory), tracker_(checker),
      meetings_(checker, checker.checks.tracks_memory() ? &tracker_.order() : nullptr) {}

void Watch::begin(const std::shared_ptr<const Operation>& operation, Dim3 block_index,
                  ByteView shared) {
  if (operation != operation_) {
    if (!operation_ || operation->kernel != operation_->kernel || shared.size() != shared_.size)
      shared_shadow_ = Shadow(shared.size());
    operation_ = operation;
    shared_ = {std::bit_cast<std::uint64_t>(shared.data()), shared.size()};
  }
  block_index_ = block_index;
  if (checker_.checks.tracks_meetings())
    meetings_.begin(*operation, block_index);
  if (checker_.checks.tracks_memory())
    tracker_.order().begin(operation, block_index);
}

void Watch::resume() {
  if (checker_.checks.tracks_memory())
    tracker_.order().resume();
}

Region* Watch::region_at(std::uint64_t address) {
  const auto serves = [&](const std::shared_ptr<Region>& region) {
    return region && region->bounds.holds(address) && !region->is_freed;
  };
  if (const auto* recent = std::ranges::find_if(recent_regions_, serves);
      recent != recent_regions_.end())
    return recent->get();
  std::shared_ptr<Region> found = checker_.regions.nearest(address);
  return serves(found)
             ? (recent_regions_[regions_seen_++ % recent_regions_.size()] = std::move(found)).get()
             : nullptr;
}

host::Bounds Watch::bounds(std::uint64_t address) {
  if (shared_.holds(address))
    return shared_;
  if (const Region* region = region_at(address))
    return region->bounds;
  const host::Bounds own = own_memory_(address);
  return own.holds(address) ? own : checker_.constants_at(address);
}

bool Watch::is_settled(std::uint64_t address) {
  if (!operation_->runs_alone || !checker_.checks.tracks_memory())
    return false;
  const Tracker::Area area = area_at(address);
  return area.region && !area.region->is_from_heap && tracker_.is_sound(area);
}

Tracker::Area Watch::area_at(std::uint64_t address) {
  if (shared_.holds(address))
    return {shared_, &shared_shadow_};
  Region* region = region_at(address);
  return region ? Tracker::Area{region->bounds, &region->shadow, region} : Tracker::Area();
}

void Watch::probe(std::uint32_t site_number, unsigned warp, std::uint32_t lanes,
                  host::WarpProbe& probe) {
  using enum Site::Kind;
  switch (const Site& site = site_at(site_number); site.kind) {
  case Read:
  case Write:
  case Update: return access(site_number, warp, lanes, probe);
  case Fence: return tracker_.order().fence(warp, lanes, site.release);
  case ReachBarrier: return meetings_.reach_barrier(site_number, warp, lanes);
  case PassBarrier:
    if (meetings_.pass_barrier(warp, lanes) && checker_.checks.tracks_memory())
      shared_is_sound_ = tracker_.is_sound({shared_, &shared_shadow_});
    return probe.taints.fill(shared_is_sound_);
  case ReachWarp:
    for_each_lane(lanes, [&](unsigned lane) { probe.taints[lane] = share(probe.taints[lane]); });
    return meetings_.reach_warp(site_number, warp, lanes, probe);
  case PassWarp: return meetings_.pass_warp(warp, lanes, probe);
  default:
    for_each_lane(lanes, [&](unsigned lane) {
      const Actor who = actor(site_number, warp * warp_size + lane);
      if (site.kind == Allocate || site.kind == Deallocate)
        use_heap(who, probe.addresses[lane], probe.values[lane]);
      else
        report(who, probe.addresses[lane], probe.values[lane], probe.taints[lane]);
    });
  }
}

void Watch::access(std::uint32_t site_number, unsigned warp, std::uint32_t lanes,
                   host::WarpProbe& probe) {
  const Site& site = site_at(site_number);
  if (site.release != Site::Release::Nowhere)
    tracker_.order().fence(warp, lanes, site.release);
  const Stamp stamp = Stamp::of(checker_.history.now(), site_number, site.writes, site.is_strong);

  std::uint32_t tainted = 0;
  if (!site.writes)
    probe.taints = {};
  else if (std::reduce(probe.taints.begin(), probe.taints.end(), Taint(), std::bit_or()) != 0)
    for_each_lane(lanes, [&](unsigned lane) { tainted |= probe.taints[lane]; });
  const bool may_be_quick = !site.is_strong && tainted == 0 && (lanes & (lanes - 1)) != 0;

  for (std::uint32_t left = lanes; left != 0; left &= left - 1) {
    if (const Tracker::Area area =
            may_be_quick ? area_at(probe.addresses[std::countr_zero(left)]) : Tracker::Area();
        area.shadow)
      left = tracker_.track_quickly(area, site, stamp, warp, left, probe);
    if (left == 0)
      return;
    const unsigned lane = std::countr_zero(left);
    const Actor who = actor(site_number, warp * warp_size + lane);
    const Taint taint =
        access_slowly(who, {.stamp = stamp.by(who.thread),
                            .address = probe.addresses[lane],
                            .bytes = site.bytes,
                            .taint = site.writes ? share(probe.taints[lane]) : 0,
                            .probe = site.writes && !site.is_strong ? &probe : nullptr,
                            .earlier_lanes = lanes & ~left});
    // Lanes that read the same address may be passed over.
    for_each_lane(site.writes || taint == 0 ? 0 : lanes, [&](unsigned other) {
      if (probe.addresses[other] == probe.addresses[lane])
        probe.taints[other] = taint;
    });
  }
}

Taint Watch::access_slowly(const Actor& who, Tracker::Access access) {
  const Site& site = site_at(who.site_number);
  const Tracker::Area area = area_at(access.address);
  if (!area.bounds.holds(access.address, access.bytes)) {
    // The inline test may have looked its bounds up before a kernel freed them.
    if (const auto region = checker_.regions.nearest(access.address);
        region && region->is_from_heap && region->is_freed && region->bounds.holds(access.address))
      report_stray(who, access.address, access.address);
    return 0;
  }

  const bool is_update = site.kind == Site::Kind::Update;
  if (access.taint != 0 && (is_update || (area.region && site.is_assignment && !site.is_strong)))
    report_use(who, std::exchange(access.taint, 0),
               is_update ? "an atomic operation" : "a result in global memory");
  if (site.is_strong && checker_.checks.has(Check::Race))
    tracker_.order().synchronise(who.thread, access.address, !area.region, site);
  const Taint held = tracker_.track(area, access);
  if (held != 0 && is_update)
    report_use(who, held, "an atomic operation");
  return held;
}

void Watch::use_heap(const Actor& who, std::uint64_t address, std::uint64_t bytes) {
  Place place{.device = who.trace("").frames};
  if (site_at(who.site_number).kind == Site::Kind::Deallocate) {
    if (const std::shared_ptr<Region> region = checker_.regions.free(address, std::move(place)))
      region->shadow = Shadow(region->bounds.size);
  } else if (address != 0 && bytes != 0) {
    checker_.regions.add(std::make_shared<Region>(
        host::Bounds{address, bytes}, fmt::format("a kernel's allocation of {} bytes", bytes),
        std::move(place), /*starts_unwritten=*/true, /*is_from_heap=*/true));
  }
}

} // namespace heddle::checker
