#include "checker/regions.h"

#include <mutex>

namespace heddle::checker {

void RegionMap::add(std::shared_ptr<Region> region) {
  const auto [start, size] = region->bounds;
  const std::scoped_lock lock(mutex_);
  auto first = by_start_.lower_bound(start);
  if (first != by_start_.begin() && std::prev(first)->second->bounds.holds(start))
    --first;
  by_start_.erase(first, by_start_.lower_bound(start + size));
  by_start_[start] = std::move(region);
}

std::shared_ptr<Region> RegionMap::free(std::uint64_t start, Place place) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_start_.find(start);
  if (found == by_start_.end() || found->second->is_freed)
    return nullptr;
  found->second->freed_at = std::move(place);
  found->second->is_freed = true;
  return found->second;
}

std::shared_ptr<Region> RegionMap::nearest(std::uint64_t address) const {
  const std::shared_lock lock(mutex_);
  const auto after = by_start_.upper_bound(address);
  if (after == by_start_.begin())
    return after == by_start_.end() ? nullptr : after->second;
  const std::shared_ptr<Region>& before = std::prev(after)->second;
  const bool is_nearer = after == by_start_.end() || distance(before->bounds, address) <=
                                                         distance(after->second->bounds, address);
  return is_nearer ? before : after->second;
}

std::vector<std::shared_ptr<Region>> RegionMap::live() const {
  const std::shared_lock lock(mutex_);
  std::vector<std::shared_ptr<Region>> found;
  for (const auto& [start, region] : by_start_)
    if (!region->is_freed)
      found.push_back(region);
  return found;
}

} // namespace heddle::checker
