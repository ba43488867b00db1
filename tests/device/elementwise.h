// Runs a function over vectors of operands on the device, and makes such operands.
#pragma once

#include "harness/device_vector.h"

#include <cstdint>
#include <cstring>
#include <limits>
#include <random>
#include <type_traits>
#include <vector>

template <class Function, class Result, class... Operand>
__global__ void elementwise(Function function, size_t count, Result* results,
                            const Operand*... operands) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    results[i] = function(operands[i]...);
}

/// function(operands[i]...) for each i. Thread i of the grid computes it, in blocks of 128.
template <class Result, class Function, class First, class... Rest>
std::vector<Result> on_device(Function function, const std::vector<First>& first,
                              const std::vector<Rest>&... rest) {
  const DeviceVector<Result> results(first.size());
  const auto launch = [&](const auto&... operands) {
    elementwise<<<(first.size() + 127) / 128, 128>>>(function, first.size(), results.data(),
                                                     operands.data()...);
    return results.to_host();
  };
  return launch(DeviceVector<First>(first), DeviceVector<Rest>(rest)...);
}

template <class To, class From> To reinterpret(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

/// Equal, counting the sign of a zero but not the payload of a NaN.
template <class Value> bool identical(Value a, Value b) {
  return (std::isnan(a) && std::isnan(b)) || (a == b && std::signbit(a) == std::signbit(b));
}

/// The values at which functions change their behaviour.
template <class Value> std::vector<Value> edge_values() {
  using Limits = std::numeric_limits<Value>;
  if constexpr (Limits::is_integer) {
    return {0,
            1,
            2,
            31,
            32,
            33,
            Value(-1),
            Value(-2),
            Limits::min(),
            Limits::min() + 1,
            Limits::max(),
            Limits::max() - 1,
            0x7f80807f,
            0x7fff8000,
            Value(0x80007fff),
            0x1000001};
  } else {
    const Value epsilon = Limits::epsilon();
    std::vector<Value> values{Limits::quiet_NaN()};
    for (const Value value : std::initializer_list<Value>{
             0, Limits::denorm_min(), Limits::min(), epsilon, 0.5, 1 - epsilon / 2, 1, 1 + epsilon,
             1.5, 2, 2.5, 3, 1 / epsilon + 1, 0x1p31, 0x1p63, Limits::max(), Limits::infinity()})
      values.insert(values.end(), {value, -value});
    return values;
  }
}

/// Operand number `position` of a function of `arity` operands. The operands run through every
/// combination of edge values, then `count` each of random bit patterns, numbers between `low` and
/// `high`, and numbers of every smaller magnitude.
template <class Value>
std::vector<Value> operands(int position, int arity, size_t count, double low = -8,
                            double high = 8) {
  const std::vector<Value> edges = edge_values<Value>();
  const auto combinations = size_t(std::pow(edges.size(), arity));
  const auto stride = size_t(std::pow(edges.size(), position));
  std::vector<Value> values;
  for (size_t i = 0; i < combinations; ++i)
    values.push_back(edges[i / stride % edges.size()]);

  std::mt19937_64 random(position);
  const auto between = [&] {
    return low + (high - low) * std::generate_canonical<long double, 64>(random);
  };
  for (size_t i = 0; i < count; ++i) {
    values.push_back(reinterpret<Value>(random()));
    if constexpr (std::is_integral_v<Value>) {
      values.push_back(Value(std::int64_t(between())));
      values.push_back(reinterpret<Value>(random()) >> random() % (8 * sizeof(Value)));
    } else {
      values.push_back(Value(between()));
      values.push_back(Value(std::ldexp(between(), -int(random() % 32))));
    }
  }
  return values;
}
