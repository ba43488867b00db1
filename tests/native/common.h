#pragma once

#include "harness/errors.h"

#include <heddle/heddle.h>
#include <random>
#include <vector>

using heddle::Buffer;
using heddle::forall;
using heddle::Index;
using heddle::range;
using heddle::View;

/// What a kernel gives for `function` of `argument`, which the compiler cannot fold.
template <class T, class Function> auto on_device(T argument, Function function) {
  Buffer<decltype(function(argument))> result(1);
  forall(1, [argument, function, to = result.view()](int) { to[0] = function(argument); });
  return result.to_vector()[0];
}

template <class T> std::vector<T> random_values(Index count, int lowest, int highest) {
  std::mt19937 engine(count);
  std::uniform_int_distribution<int> pick(lowest, highest);
  std::vector<T> values(count);
  for (T& value : values)
    value = static_cast<T>(pick(engine));
  return values;
}
