// The part of NVIDIA's driver API that Heddle uses, declared from its reference manual.
#pragma once

#include "device/driver/gpu.h"

namespace heddle::cuda {

using driver::Result;
using ContextHandle = struct OpaqueContext*;
using DeviceHandle = int;

enum class Attribute : int {
  MaxThreads = 1,
  MaxBlockX = 2,
  MaxBlockY = 3,
  MaxBlockZ = 4,
  MaxGridX = 5,
  MaxGridY = 6,
  MaxGridZ = 7,
  DefaultSharedBytes = 8,
  ConstantBytes = 9,
  ClockKhz = 13,
  Processors = 16,
  HasWatchdog = 17,
  Integrated = 18,
  PciBus = 33,
  PciDevice = 34,
  MemoryKhz = 36,
  MemoryBusBits = 37,
  CacheBytes = 38,
  ResidentThreads = 39,
  PciDomain = 50,
  CapabilityMajor = 75,
  CapabilityMinor = 76,
  ResidentSharedBytes = 81,
  ResidentRegisters = 82,
  ConcurrentManagedAccess = 89,
  CooperativeLaunch = 95,
  MaxSharedBytes = 97,
  ResidentBlocks = 106,
  ReservedSharedBytes = 111,
};

/// CUDA_MEMCPY2D.
struct RowCopy {
  struct Side {
    std::size_t x = 0;
    std::size_t y = 0;
    int memory_type = 4; ///< Unified: the driver tells from `address` whose memory it is.
    const void* host = nullptr;
    const std::byte* address = nullptr;
    const void* array = nullptr;
    std::size_t pitch = 0;
  };

  Side from;
  Side to;
  std::size_t row_bytes = 0;
  std::size_t rows = 0;
};

struct Libcuda : driver::Api {
  /// Opens and initialises the library of that name, or the system's if it is empty.
  static Expected<std::shared_ptr<const Libcuda>> open(const std::string& name);

  std::string name_of(Result result) const;
  Status check(Result result, std::string_view action) const;

  int version = 0; ///< The newest CUDA that it supports, such as 12040 for 12.4.

  Result (*error_name)(Result, const char** name) = nullptr;
  Result (*device_count)(int* count) = nullptr;
  Result (*get_device)(DeviceHandle* device, int ordinal) = nullptr;
  Result (*device_name)(char* name, int capacity, DeviceHandle) = nullptr;
  Result (*device_memory)(std::size_t* bytes, DeviceHandle) = nullptr;
  Result (*device_attribute)(int* value, Attribute, DeviceHandle) = nullptr;
  Result (*retain_context)(ContextHandle* context, DeviceHandle) = nullptr;
  Result (*release_context)(DeviceHandle) = nullptr;
  Result (*reset_context)(DeviceHandle) = nullptr;
  Result (*set_context)(ContextHandle) = nullptr;
  Result (*copy)(std::byte* to, const std::byte* from, std::size_t bytes,
                 driver::StreamHandle) = nullptr;
  Result (*copy_rows)(const RowCopy*, driver::StreamHandle) = nullptr;
};

} // namespace heddle::cuda
