#include "api/sycl/kernel.h"

#include "api/cudart/registry.h"

#include <heddle/sycl/queue.h>

#include <fmt/ranges.h>

namespace sycl {
namespace detail {
namespace {

/// Records are added before `main`, and as libraries are loaded.
struct KnownRecords {
  static KnownRecords& get() {
    static KnownRecords& known = *new KnownRecords;
    return known;
  }

  std::mutex mutex;
  std::multimap<const void*, const KernelRecord*> by_name;
};

std::string_view aspect_name(size_t number) {
  constexpr std::array names{"cpu",
                             "gpu",
                             "accelerator",
                             "custom",
                             "emulated",
                             "host_debuggable",
                             "fp16",
                             "fp64",
                             "atomic64",
                             "image",
                             "online_compiler",
                             "online_linker",
                             "queue_profiling",
                             "usm_device_allocations",
                             "usm_host_allocations",
                             "usm_atomic_host_allocations",
                             "usm_shared_allocations",
                             "usm_atomic_shared_allocations",
                             "usm_system_allocations"};
  // Every device has those of the extensions, which come next.
  static_assert(names.size() == static_cast<size_t>(aspect::ext_oneapi_graph));
  return number < names.size() ? names[number] : "unknown";
}

} // namespace

heddle::Kernel& runtime_kernel(const device& worker, const void* stub) {
  return *take(heddle::cudart::Registry::get().kernel(runtime_device(worker), stub));
}

range<3> required_group_size(const KernelAttributes& attributes) {
  range<3> size = attributes.group_size[0] > 0 ? range<3>(1, 1, 1) : range<3>();
  for (const size_t extent : attributes.group_size)
    if (extent > 0)
      size = {size[1], size[2], extent};
  return size;
}

std::string unmet_requirement(const KernelAttributes& attributes, const device& offered) {
  if (const size_t width = attributes.sub_group_size;
      width > 0 &&
      (!std::has_single_bit(width) || width < narrowest_sub_group || width > widest_sub_group))
    return fmt::format("sub-groups of {} work-items", width);
  if (const size_t items = required_group_size(attributes).size();
      items > offered.facts().group_size)
    return fmt::format("work-groups of {} work-items", items);
  if (const std::uint64_t lacking = attributes.aspects & ~offered.facts().aspects)
    return fmt::format("aspect::{}", aspect_name(std::countr_zero(lacking)));
  return {};
}

KernelRecord::KernelRecord(const void* name, const void* stub, const KernelAttributes& attributes)
    : name(name), stub(stub), attributes(attributes) {
  KnownRecords& known = KnownRecords::get();
  const std::scoped_lock lock(known.mutex);
  known.by_name.emplace(name, this);
}

KernelRecord::~KernelRecord() {
  KnownRecords& known = KnownRecords::get();
  const std::scoped_lock lock(known.mutex);
  auto entry = known.by_name.lower_bound(name);
  while (entry->second != this)
    ++entry;
  known.by_name.erase(entry);
}

kernel_id find_kernel(const void* name) {
  KnownRecords& known = KnownRecords::get();
  const std::scoped_lock lock(known.mutex);
  const auto found = known.by_name.find(name);
  if (found == known.by_name.end())
    fail(errc::runtime, "the program has no kernel of this name");
  return {Internal(), *found->second};
}

} // namespace detail

const char* kernel_id::get_name() const noexcept {
  try {
    return detail::runtime_kernel(device(), record().stub).info().source_name.c_str();
  } catch (const exception&) {
    return "a kernel that cannot be loaded";
  }
}

std::vector<kernel_id> get_kernel_ids() {
  detail::KnownRecords& known = detail::KnownRecords::get();
  const std::scoped_lock lock(known.mutex);
  std::vector<kernel_id> ids;
  for (const auto& [name, record] : known.by_name)
    if (ids.empty() || ids.back().identity() != name)
      ids.emplace_back(detail::Internal(), *record);
  return ids;
}

bool is_compatible(const std::vector<kernel_id>& kernels, const device& offered) {
  return std::ranges::all_of(kernels, [&](const kernel_id& id) {
    return unmet_requirement(id.record().attributes, offered).empty();
  });
}

kernel::kernel(const detail::UntypedBundle& bundle, const kernel_id& id)
    : bundle_(bundle), id_(id) {
  if (!bundle.has_kernel(id))
    detail::fail(errc::invalid, "the bundle does not have this kernel");
}

kernel_bundle<bundle_state::executable> kernel::get_kernel_bundle() const {
  return kernel_bundle<bundle_state::executable>(bundle_);
}

std::string kernel::attributes() const {
  const detail::KernelAttributes& given = id_.record().attributes;
  std::vector<std::string> words;
  if (given.group_size[0] > 0)
    words.push_back(fmt::format(
        "reqd_work_group_size({})",
        fmt::join(std::begin(given.group_size), std::ranges::find(given.group_size, 0), ",")));
  if (given.sub_group_size > 0)
    words.push_back(fmt::format("reqd_sub_group_size({})", given.sub_group_size));
  return fmt::to_string(fmt::join(words, " "));
}

detail::KernelFacts kernel::facts(const device& offered) const {
  const detail::KernelAttributes& given = id_.record().attributes;
  const heddle::Footprint footprint =
      detail::take(detail::runtime_kernel(offered, id_.record().stub).footprint());
  const auto width = static_cast<std::uint32_t>(given.sub_group_size);
  return {.group_size = footprint.max_threads,
          .private_bytes = footprint.local_bytes,
          .required_group_size = required_group_size(given),
          .required_sub_group_size = width,
          .sub_group_size = width > 0 ? width : detail::widest_sub_group};
}

size_t kernel::resident_groups(const queue& user, size_t group_size, size_t local_bytes) const {
  const detail::DeviceFacts& device = user.own_device().facts();
  if (group_size == 0)
    detail::fail(errc::invalid, "a work-group cannot be empty");
  heddle::Kernel& loaded = detail::runtime_kernel(user.own_device(), id_.record().stub);
  if (group_size > device.group_size || (local_bytes > loaded.max_dynamic_shared_bytes() &&
                                         !loaded.allow_dynamic_shared_bytes(local_bytes)))
    return 0;
  return size_t{device.processors} * detail::take(loaded.occupancy(group_size, local_bytes));
}

} // namespace sycl
