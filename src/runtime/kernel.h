#pragma once

#include "protocol/image.h"
#include "runtime/properties.h"

#include <atomic>
#include <memory>

namespace heddle {

class Launcher;

struct Launch {
  Dim3 grid;
  Dim3 block;
  std::size_t dynamic_shared_bytes = 0;
  void* const* arguments = nullptr; ///< The address of each parameter's value.
  bool cooperative = false; ///< All its blocks run at once, so they may wait for each other.
  unsigned workers = 0;     ///< On a device with host threads, how many may run it; 0 for all.
};

/// What one thread of a kernel takes, and so how many fit a block.
struct Footprint {
  unsigned registers = 0;
  std::size_t local_bytes = 0;
  unsigned max_threads = 0;
};

/// A kernel that is loaded on a device, and the rules for launching it there. Each device derives
/// its own.
class Kernel {
public:
  Kernel(const KernelInfo& info, const DeviceProperties& device);
  virtual ~Kernel() = default;

  const KernelInfo& info() const { return info_; }
  unsigned max_threads() const;
  std::uint32_t max_dynamic_shared_bytes() const { return max_dynamic_shared_bytes_; }
  Status allow_dynamic_shared_bytes(std::size_t bytes);

  Status check(const Launch& launch) const;
  /// Whether all the blocks of a launch that has passed `check` fit the device at once.
  Status check_cooperative(const Launch& launch);

  /// How many such blocks fit one processor's limits.
  virtual Expected<unsigned> occupancy(unsigned threads, std::size_t dynamic_shared_bytes);
  /// Unless a device knows better, the most registers that do not limit occupancy.
  virtual Expected<Footprint> footprint();

  struct Readiness {
    const char* form; ///< What sort of code it has.
    bool is_new;
  };

  /// Does whatever compiling the launch needs, which launching would otherwise do.
  virtual Expected<Readiness> make_ready(const Launch& launch);

  /// For a holder that may outlive the kernel's module.
  std::weak_ptr<Kernel*> weak_address() const { return address_; }

  /// Set by its module, before anyone else sees it.
  Launcher* launcher = nullptr;

  /// A hint, in percent, of how to divide a cache with shared memory; -1 for none.
  std::atomic<int> shared_carveout = -1;

private:
  const KernelInfo& info_;
  const DeviceProperties& device_;
  std::atomic<std::uint32_t> max_dynamic_shared_bytes_;
  std::atomic<bool> is_prepared_ = false;
  const std::shared_ptr<Kernel*> address_ = std::make_shared<Kernel*>(this);
};

} // namespace heddle
