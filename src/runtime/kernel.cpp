#include "runtime/kernel.h"

#include <algorithm>

namespace heddle {
namespace {

bool is_within(Dim3 size, Dim3 limit) {
  return size.x != 0 && size.y != 0 && size.z != 0 && size.x <= limit.x && size.y <= limit.y &&
         size.z <= limit.z;
}

Status bad_extent(const KernelInfo& kernel, std::string_view what, Dim3 size, Dim3 limit) {
  return user_error(
      ErrorCode::InvalidLaunch,
      "kernel '{}' was launched with a {} of {}x{}x{}, but that must be from 1x1x1 to {}x{}x{}",
      kernel.source_name, what, size.x, size.y, size.z, limit.x, limit.y, limit.z);
}

std::uint32_t left_after(std::uint32_t used, std::uint32_t total) {
  return total - std::min(used, total);
}

} // namespace

Kernel::Kernel(const KernelInfo& info, const DeviceProperties& device)
    : info_(info), device_(device),
      max_dynamic_shared_bytes_(left_after(info.static_shared_bytes, device.default_shared_bytes)) {
}

unsigned Kernel::max_threads() const {
  return info_.max_threads ? std::min(info_.max_threads, device_.max_threads) : device_.max_threads;
}

Status Kernel::allow_dynamic_shared_bytes(std::size_t bytes) {
  const std::uint32_t most = left_after(info_.static_shared_bytes, device_.max_shared_bytes);
  if (bytes > most)
    return user_error(
        ErrorCode::InvalidValue,
        "kernel '{}' asks for {} bytes of dynamic shared memory, but this device can give it {}",
        info_.source_name, bytes, most);
  max_dynamic_shared_bytes_ = bytes;
  return {};
}

Status Kernel::check(const Launch& launch) const {
  if (!is_within(launch.grid, device_.max_grid))
    return bad_extent(info_, "grid", launch.grid, device_.max_grid);
  if (!is_within(launch.block, device_.max_block))
    return bad_extent(info_, "block", launch.block, device_.max_block);
  if (const std::uint64_t threads = launch.block.volume(); threads > max_threads()) {
    const bool own_bound = threads <= device_.max_threads;
    return user_error(own_bound ? ErrorCode::InvalidValue : ErrorCode::InvalidLaunch,
                      "kernel '{}' was launched with {} threads in a block, but {} allows {}",
                      info_.source_name, threads,
                      own_bound ? "its __launch_bounds__" : "this device",
                      own_bound ? max_threads() : device_.max_threads);
  }
  if (launch.dynamic_shared_bytes > max_dynamic_shared_bytes_)
    return user_error(
        ErrorCode::InvalidValue,
        "kernel '{}' was launched with {} bytes of dynamic shared memory, but its limit is {}; "
        "the kernel's attribute can raise that to {}",
        info_.source_name, launch.dynamic_shared_bytes, max_dynamic_shared_bytes(),
        left_after(info_.static_shared_bytes, device_.max_shared_bytes));
  if (info_.static_shared_bytes > device_.max_shared_bytes)
    return user_error(ErrorCode::LaunchTooLarge,
                      "kernel '{}' declares {} bytes of shared memory, but this device has {}",
                      info_.source_name, info_.static_shared_bytes, device_.max_shared_bytes);
  if (info_.argument_bytes > device_.max_argument_bytes)
    return user_error(ErrorCode::LaunchTooLarge,
                      "kernel '{}' has {} bytes of parameters, but this device takes {}",
                      info_.source_name, info_.argument_bytes, device_.max_argument_bytes);
  for (std::size_t index = 0; index < info_.parameters.size(); ++index)
    if (!launch.arguments || !launch.arguments[index])
      return user_error(ErrorCode::InvalidValue,
                        "kernel '{}' was launched with no value for parameter {}",
                        info_.source_name, index + 1);
  return {};
}

Status Kernel::check_cooperative(const Launch& launch) {
  if (!device_.cooperative_launch)
    return user_error(
        ErrorCode::NotSupported,
        "cannot launch kernel '{}': a cooperative launch is not supported on this device",
        info_.source_name);
  const std::uint64_t most =
      std::uint64_t{device_.processors} *
      HEDDLE_TRY(occupancy(launch.block.volume(), launch.dynamic_shared_bytes));
  if (launch.grid.volume() > most)
    return user_error(
        ErrorCode::TooManyBlocks,
        "kernel '{}' was launched cooperatively with {} blocks, but only {} can run at once",
        info_.source_name, launch.grid.volume(), most);
  return {};
}

Expected<Kernel::Readiness> Kernel::make_ready(const Launch& /*launch*/) {
  HEDDLE_TRY(footprint());
  return Readiness{"device", !is_prepared_.exchange(true)};
}

Expected<Footprint> Kernel::footprint() {
  return Footprint{.registers = device_.resident_registers / device_.resident_threads,
                   .max_threads = max_threads()};
}

Expected<unsigned> Kernel::occupancy(unsigned threads, std::size_t dynamic_shared_bytes) {
  if (threads == 0 || threads > max_threads() || dynamic_shared_bytes > max_dynamic_shared_bytes_)
    return 0;
  const unsigned warps = (threads + warp_size - 1) / warp_size;
  const auto shared_bytes = static_cast<std::uint32_t>(
      info_.static_shared_bytes + dynamic_shared_bytes + device_.reserved_shared_bytes);
  return std::min({device_.resident_blocks, device_.resident_threads / warp_size / warps,
                   device_.resident_shared_bytes / std::max(shared_bytes, 1U)});
}

} // namespace heddle
