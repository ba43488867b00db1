#pragma once

#include "protocol/messages.h"

#include <algorithm>

namespace heddle::spirv {

/// What the device has, of the things that OpenCL leaves optional.
struct Abilities {
  explicit Abilities(const GpuTarget& target) {
    const auto unless = [&](const char* lack) {
      return std::ranges::count(target.features, lack) == 0;
    };
    doubles = unless(opencl::no_doubles);
    wide_atomics = unless(opencl::no_wide_atomics);
    warps = unless(opencl::no_warps);
    exact_division = unless(opencl::no_exact_division);
  }

  bool doubles;
  bool wide_atomics;
  bool warps;
  bool exact_division;
};

/// SPIR-V's storage classes, as LLVM numbers them.
enum class Storage : std::uint8_t { Private = 0, Global = 1, Local = 3 };

} // namespace heddle::spirv
