#pragma once

#include "device/cpu/device_state.h"
#include "device/cpu/shared_object.h"

#include "device/cpu/tuner.h"
#include <array>

namespace heddle::cpu {

/// A kernel and its variants. The first few block shapes each get their own code; the rest share
/// general code, so that a program that varies its launches does not compile for ever.
class CpuKernel final : public Kernel {
public:
  CpuKernel(DeviceState& device, const LinkedImage& image, const KernelInfo& info,
            std::byte* const* variables)
      : Kernel(info, device.properties), device_(device), image_(image), variables_(variables) {}

  /// Takes no lock once the code exists.
  Expected<const Code*> code_for(const Launch& launch);
  Expected<Readiness> make_ready(const Launch& launch) override;

private:
  static constexpr std::size_t exact_shapes = 4;
  /// Those and two general shapes, each compact or not.
  static constexpr std::size_t max_variants = (exact_shapes + 2) * 2;

  struct Entry {
    Specialisation specialisation;
    /// An error is kept too, or every launch would pay to meet it again.
    Expected<std::unique_ptr<Code>> code;
  };

  Specialisation specialise(const Launch& launch) const;
  const Entry* find(Specialisation specialisation) const;
  Expected<const Entry*> add(const Launch& launch);
  Expected<std::unique_ptr<Code>> build(Specialisation specialisation);

  DeviceState& device_;
  const LinkedImage& image_;
  std::byte* const* variables_;

  // Both lists only grow, under the mutex, and are read up to their counts without it.
  std::mutex mutex_;
  std::atomic<std::size_t> shape_count_ = 0;
  std::atomic<std::size_t> entry_count_ = 0;
  std::array<Dim3, exact_shapes> shapes_;
  std::array<Entry, max_variants> entries_;
  std::vector<std::unique_ptr<Tuner>> tuners_;
};

} // namespace heddle::cpu
