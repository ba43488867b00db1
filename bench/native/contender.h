#pragma once

#include "formulas.h"

#include <functional>
#include <map>
#include <string>

namespace bench {

/// Memory that the host and every device can use. Arrays have `elements` values.
struct Data {
  const float* a;
  const float* b;
  const std::uint32_t* keys;
  float* reals;
  std::uint32_t* words;

  const Body* all_bodies() const { return reinterpret_cast<const Body*>(a); }
  Body* pulls() const { return reinterpret_cast<Body*>(reals); }
};

/// Each workload by name. It has finished when it returns, and gives its total or count, if any.
/// "sort" finds its keys in `words`.
using Contender = std::map<std::string, std::function<double()>>;

Contender with_heddle(Data data);
Contender with_openmp(Data data, int threads);
Contender with_standard_algorithms(Data data, int threads);

} // namespace bench
