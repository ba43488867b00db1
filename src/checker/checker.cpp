#include "checker/checker.h"
#include "runtime/work.h"
#include "support/ranks.h"

#include <bit>
#include <unistd.h>

namespace heddle::checker {

namespace {

Checker* process_checker = nullptr;

} // namespace

Checker::Checker(Runtime& runtime)
    : checks(runtime.settings().checks),
      findings(checks,
               runtime.settings().report_folder / fmt::format("{}.findings", process_label())),
      runtime_(runtime) {
  findings.save();
}

Checker* Checker::of(Runtime& runtime) {
  if (!process_checker && !runtime.settings().checks.empty())
    process_checker = new Checker(runtime);
  return process_checker;
}

// A library's destructors run after those of the program that uses it.
void Checker::finish() {
  if (!process_checker)
    return;
  process_checker->report_leaks();
  process_checker->findings.save();
}

void Checker::report_leaks() {
  // After a fault, nothing can be freed.
  if (!std::ranges::all_of(runtime_.devices(),
                           [](const auto& device) { return device->health().has_value(); }))
    return;
  for (const std::shared_ptr<Region>& region : regions.live()) {
    const auto allocation =
        runtime_.allocations().find(std::bit_cast<std::byte*>(region->bounds.start));
    if (!region->is_from_heap &&
        !(allocation && allocation->origin == Allocation::Origin::Allocated))
      continue;
    // A graph keeps the memory that its nodes have freed, to use it again.
    if (const auto memory = GraphMemory::find(std::bit_cast<std::byte*>(region->bounds.start));
        memory && !memory->is_live())
      continue;
    const Place& place = region->made_at;
    findings.add({.kind = Check::Leak,
                  .place = region->is_from_heap && !place.device.empty()
                               ? std::hash<std::string>()(place.device.front().str())
                               : place.host.hash()},
                 [&] {
                   return Finding{.summary = region->name + " is never freed",
                                  .traces = {place.trace("allocated")}};
                 });
  }
}

void Checker::add_region(ByteView memory, std::string name, bool starts_unwritten) {
  if (!memory.empty())
    regions.add(std::make_shared<Region>(
        host::Bounds{std::bit_cast<std::uint64_t>(memory.data()), memory.size()}, std::move(name),
        Place{HostStack::capture()}, starts_unwritten));
}

void Checker::free_region(const std::byte* start) {
  const std::shared_ptr<Region> region =
      regions.free(std::bit_cast<std::uint64_t>(start), {HostStack::capture()});
  if (region && checks.tracks_memory()) {
    const std::scoped_lock lock(turnstile);
    region->shadow = Shadow(region->bounds.size);
  }
}

void Checker::free_heap() {
  for (const std::shared_ptr<Region>& region : regions.live())
    if (region->is_from_heap)
      free_region(std::bit_cast<std::byte*>(region->bounds.start));
}

const CheckedKernel& Checker::adopt(std::string name, SiteTable table, host::Bounds constants) {
  const std::scoped_lock lock(mutex_);
  constants_.push_back(constants);
  return kernels_.emplace_back(std::move(name), std::move(table));
}

host::Bounds Checker::constants_at(std::uint64_t address) {
  const std::scoped_lock lock(mutex_);
  const auto found =
      std::ranges::find_if(constants_, [&](host::Bounds bounds) { return bounds.holds(address); });
  return found == constants_.end() ? host::Bounds() : *found;
}

void Checker::note_fault(const std::string& message) {
  findings.add({.kind = Check::Fault, .place = std::hash<std::string>()(message)},
               [&] { return Finding{.summary = message}; });
  findings.save();
}

Taint Checker::taint_for(std::pair<std::uintptr_t, std::uintptr_t> key,
                         const std::function<Source()>& describe) {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = taints_.try_emplace(key, first_shared_taint + sources_.size());
  if (is_new)
    sources_.push_back(describe());
  return entry->second;
}

const Source& Checker::source_of(Taint taint) {
  const std::scoped_lock lock(mutex_);
  return sources_[taint - first_shared_taint];
}

} // namespace heddle::checker
