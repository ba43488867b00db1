// Kernel bundles, and their specialization constants.
#include "api/sycl/devices.h"

#include <heddle/sycl/bundle.h>

#include <cstring>

namespace sycl::detail {

struct BundleState {
  context owner;
  std::vector<device> devices;
  std::vector<kernel_id> kernels;
  ConstantTable constants{};
};

namespace {

template <class T> void append_new(std::vector<T>& list, const std::vector<T>& added) {
  for (const T& each : added)
    if (std::ranges::count(list, each) == 0)
      list.push_back(each);
}

bool suits_any(const kernel_id& id, const std::vector<device>& devices) {
  return std::ranges::any_of(devices,
                             [&](const device& each) { return is_compatible({id}, each); });
}

void require_devices(const context& owner, const std::vector<device>& devices) {
  if (devices.empty())
    fail(errc::invalid, "a kernel bundle needs at least one device");
  for (const device& each : devices)
    require_member(owner, each);
}

std::shared_ptr<BundleState> make_bundle(const context& owner, const std::vector<device>& devices,
                                         const std::vector<kernel_id>* kernels) {
  require_devices(owner, devices);
  BundleState state{owner, {}, {}};
  append_new(state.devices, devices);
  append_new(state.kernels, kernels ? *kernels : get_kernel_ids());
  if (std::erase_if(state.kernels, [&](const kernel_id& id) { return !suits_any(id, devices); }) >
          0 &&
      kernels)
    fail(errc::invalid, "one of these kernels is not supported on any of these devices");
  return std::make_shared<BundleState>(std::move(state));
}

std::shared_ptr<BundleState> join_bundles(const std::vector<UntypedBundle>& parts,
                                          const std::vector<device>* devices) {
  if (parts.empty())
    fail(errc::invalid, "there are no kernel bundles to join");
  BundleState state{parts.front().get_context(), {}, {}};
  append_new(state.devices, devices ? *devices : parts.front().get_devices());
  require_devices(state.owner, state.devices);
  for (const UntypedBundle& part : parts) {
    const auto is_in_part = [&](const device& each) {
      return std::ranges::count(part.state()->devices, each) > 0;
    };
    if (part.get_context() != state.owner || !std::ranges::all_of(state.devices, is_in_part))
      fail(errc::invalid, "these kernel bundles do not all have this context and these devices");
    append_new(state.kernels, part.state()->kernels);
    for (const std::uint64_t* entry = part.constants().data(); entry && entry[0] != 0;
         entry += 2 + entry[1])
      set_constant(state.constants, entry[0], entry + 2, entry[1] * sizeof *entry);
  }
  return std::make_shared<BundleState>(std::move(state));
}

} // namespace

void set_constant(ConstantTable& table, std::uint64_t key, const void* value, size_t bytes) {
  const size_t words = (bytes + sizeof key - 1) / sizeof key;
  size_t start = 0;
  while (start + 1 < table.size() && table[start] != key)
    start += 2 + table[start + 1];
  table.resize(std::max(table.size(), start + 2 + words + 1));
  table[start] = key;
  table[start + 1] = words;
  std::memcpy(&table[start + 2], value, bytes);
}

UntypedBundle::UntypedBundle(const context& owner, const std::vector<device>& devices,
                             const std::vector<kernel_id>* kernels)
    : Shared(Internal(), make_bundle(owner, devices, kernels)) {}

UntypedBundle::UntypedBundle(const std::vector<UntypedBundle>& parts,
                             const std::vector<device>* devices)
    : Shared(Internal(), join_bundles(parts, devices)) {}

context UntypedBundle::get_context() const noexcept { return state()->owner; }
std::vector<device> UntypedBundle::get_devices() const noexcept { return state()->devices; }
std::vector<kernel_id> UntypedBundle::get_kernel_ids() const { return state()->kernels; }
ConstantTable& UntypedBundle::constants() const { return state()->constants; }

bool UntypedBundle::has_kernel(const kernel_id& wanted) const noexcept {
  return std::ranges::count(state()->kernels, wanted) > 0;
}

bool UntypedBundle::has_kernel(const kernel_id& wanted, const device& offered) const noexcept {
  return has_kernel(wanted) && is_compatible({wanted}, offered);
}

bool has_bundle(const context& owner, const std::vector<device>& devices,
                const std::vector<kernel_id>* kernels) {
  require_devices(owner, devices);
  const auto suits = [&](const kernel_id& id) { return suits_any(id, devices); };
  return kernels ? std::ranges::all_of(*kernels, suits)
                 : std::ranges::any_of(get_kernel_ids(), suits);
}

} // namespace sycl::detail
