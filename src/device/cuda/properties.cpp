#include "device/cuda/properties.h"

#include "protocol/ptx.h"

#include <array>

namespace heddle::cuda {

Expected<DeviceProperties> read_properties(const Libcuda& libcuda, DeviceHandle device) {
  Result outcome = Result::Success;
  const auto note = [&](Result result) { outcome = result == Result::Success ? outcome : result; };
  const auto read = [&](Attribute attribute) -> unsigned {
    int value = 0;
    note(libcuda.device_attribute(&value, attribute, device));
    return value;
  };
  // NVIDIA has deprecated the clocks, and some GPUs give 0 for their memory.
  const auto read_or = [&](Attribute attribute, unsigned otherwise) -> unsigned {
    int value = 0;
    libcuda.device_attribute(&value, attribute, device);
    return value > 0 ? value : otherwise;
  };
  std::array<char, 256> name{};
  std::size_t memory_bytes = 0;
  note(libcuda.device_name(name.data(), name.size() - 1, device));
  note(libcuda.device_memory(&memory_bytes, device));

  using enum Attribute;
  const DeviceProperties usual;
  DeviceProperties gpu{.name = name.data(),
                       .memory_bytes = memory_bytes,
                       .cache_bytes = read(CacheBytes),
                       .processors = read(Processors),
                       .clock_khz = read_or(ClockKhz, 1'000'000),
                       .integrated = read(Integrated) != 0,
                       .concurrent_managed_access = read(ConcurrentManagedAccess) != 0,
                       .has_watchdog = read_or(HasWatchdog, 0) != 0,
                       .cooperative_launch = read_or(CooperativeLaunch, 0) != 0,
                       .pci_address = PciAddress{read(PciDomain), read(PciBus), read(PciDevice)},
                       .memory_khz = read_or(MemoryKhz, usual.memory_khz),
                       .memory_bus_bits = read_or(MemoryBusBits, usual.memory_bus_bits),
                       .capability_major = read(CapabilityMajor),
                       .capability_minor = read(CapabilityMinor),
                       .max_threads = read(MaxThreads),
                       .max_block = {read(MaxBlockX), read(MaxBlockY), read(MaxBlockZ)},
                       .max_grid = {read(MaxGridX), read(MaxGridY), read(MaxGridZ)},
                       .max_argument_bytes =
                           ptx::max_argument_bytes(ptx::version_for_driver(libcuda.version)),
                       .constant_bytes = read(ConstantBytes),
                       .default_shared_bytes = read(DefaultSharedBytes),
                       .max_shared_bytes = read(MaxSharedBytes),
                       .reserved_shared_bytes = read(ReservedSharedBytes),
                       .resident_threads = read(ResidentThreads),
                       .resident_blocks = read(ResidentBlocks),
                       .resident_registers = read(ResidentRegisters),
                       .resident_shared_bytes = read(ResidentSharedBytes)};
  HEDDLE_TRY(libcuda.check(outcome, "describe a GPU"));
  if (10 * gpu.capability_major + gpu.capability_minor < ptx::oldest_architecture)
    gpu.obstacle =
        fmt::format("{} has compute capability {}.{}, and Heddle needs {}.0", gpu.name,
                    gpu.capability_major, gpu.capability_minor, ptx::oldest_architecture / 10);
  return gpu;
}

} // namespace heddle::cuda
