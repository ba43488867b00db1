#pragma once

#include "runtime/allocations.h"
#include "runtime/compile_service.h"
#include "runtime/device.h"
#include "runtime/settings.h"

namespace heddle {

class Runtime;

/// How a runtime finds the devices of one kind, without depending on their room.
struct DeviceProvider {
  DeviceKind kind;
  Expected<std::vector<std::unique_ptr<Device>>> (*open)(Runtime& runtime);
};

/// The chosen devices and what they share. All the APIs of a process use one; tests make their own.
class Runtime {
public:
  /// Opens the devices that the settings choose, or else the first provider's. Starts no thread and
  /// no process.
  static Expected<std::unique_ptr<Runtime>>
  create(Settings settings, std::span<const DeviceProvider> providers,
         const Installation& installation = Installation::current());

  const Settings& settings() const { return settings_; }
  const Processor& processor() const { return processor_; }
  std::span<const std::unique_ptr<Device>> devices() const { return devices_; }
  std::size_t index_of(const Device& device) const;
  CompileService& compiler() { return compiler_; }
  AllocationTable& allocations() { return allocations_; }

  /// `bytes` is not 0.
  Expected<std::byte*> allocate(Device& device, std::size_t bytes, MemoryKind kind,
                                unsigned flags = 0);
  /// No work may still use the memory.
  void deallocate(const Allocation& allocation);

  /// Waits for the device, frees its memory and forgets its fault. Its modules must be unloaded
  /// first.
  void reset(Device& device);

private:
  Runtime(Settings settings, const Installation& installation);
  Status open(const DeviceSelector& selector, std::span<const DeviceProvider> providers);

  Settings settings_;
  Processor processor_ = Processor::host();
  CompileService compiler_;
  AllocationTable allocations_;
  std::vector<std::unique_ptr<Device>> devices_;
};

} // namespace heddle
