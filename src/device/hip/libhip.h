// The part of AMD's HIP runtime that Heddle uses, declared from its reference manual. It is the
// same in ROCm 6 and 7.
#pragma once

#include "device/driver/gpu.h"

#include <array>

namespace heddle::hip {

using driver::Result;

/// hipDeviceProp_tR0600, less the members that Heddle does not read. Nothing else gives the name of
/// the processor.
struct Description {
  template <std::size_t From, std::size_t To> using Skipped = std::array<std::byte, To - From>;

  std::array<char, 256> name;
  Skipped<256, 288> identifiers;
  std::size_t memory_bytes;
  std::size_t shared_bytes;
  unsigned registers;
  Skipped<308, 320> pitch;
  unsigned max_threads;
  Dim3 max_block;
  Dim3 max_grid;
  unsigned clock_khz;
  Skipped<352, 388> versions;
  unsigned processors;
  unsigned has_watchdog;
  unsigned integrated;
  Skipped<400, 584> textures;
  unsigned pci_bus;
  unsigned pci_device;
  unsigned pci_domain;
  Skipped<596, 608> engines;
  unsigned memory_khz;
  unsigned memory_bus_bits;
  unsigned cache_bytes;
  unsigned persisting_cache_bytes;
  unsigned resident_threads;
  Skipped<628, 676> caches;
  unsigned concurrent_managed_access;
  Skipped<680, 1160> abilities;
  std::array<char, 256> architecture; ///< Such as "gfx90a:sramecc+:xnack-".
  Skipped<1416, 1472> rest;
};

static_assert(offsetof(Description, architecture) == 1160 && sizeof(Description) == 1472);

enum class Attribute : int { SteadyCounterKhz = 10017 };
enum class Direction : int { FromAddresses = 4 }; ///< hipMemcpyDefault.

/// For allocate_pinned: the host and a running kernel see each other's writes.
inline constexpr unsigned coherent = 0x4000'0000;

struct Libhip : driver::Api {
  /// Opens and initialises the library of that name, or the system's if it is empty.
  static Expected<std::shared_ptr<const Libhip>> open(const std::string& name);

  Status check(Result result, std::string_view action) const;

  const char* (*error_name)(Result) = nullptr;
  Result (*device_count)(int* count) = nullptr;
  Result (*describe)(Description* description, int ordinal) = nullptr;
  Result (*device_attribute)(int* value, Attribute, int ordinal) = nullptr;
  Result (*set_device)(int ordinal) = nullptr;
  Result (*reset_device)() = nullptr;
  Result (*copy)(std::byte* to, const std::byte* from, std::size_t bytes, Direction,
                 driver::StreamHandle) = nullptr;
  Result (*copy_rows)(std::byte* to, std::size_t to_pitch, const std::byte* from,
                      std::size_t from_pitch, std::size_t row_bytes, std::size_t rows, Direction,
                      driver::StreamHandle) = nullptr;
};

} // namespace heddle::hip
