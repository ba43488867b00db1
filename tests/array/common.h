#pragma once

#include "harness/errors.h"

#include <heddle/array.h>

namespace xp = heddle::arrays;
using xp::Array;
using xp::Index;
using xp::newaxis;
using xp::slice;
using xp::whole;

inline std::vector<double> values_of(const Array& x) { return x.to_vector<double>(); }

#define EXPECT_VALUES(array, ...) EXPECT_EQ(values_of(array), (std::vector<double> __VA_ARGS__))

inline Array noise(const xp::Shape& shape, std::uint64_t seed = 1) {
  return xp::Generator(seed).uniform(shape, xp::float32).eval();
}

/// What `action` adds to the counts of launches, kernels and allocations.
template <class Action> xp::Usage cost_of(Action action) {
  const xp::Usage before = xp::usage();
  action();
  const xp::Usage after = xp::usage();
  return {.allocations = after.allocations - before.allocations,
          .launches = after.launches - before.launches,
          .kernels = after.kernels - before.kernels};
}
