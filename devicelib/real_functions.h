// The library's own functions, as templates, for those that are built on several of them.
#pragma once

#include "real.h"

namespace heddle::math::real {

#define HEDDLE_DECLARE_UNARY(name)                                                                 \
  HEDDLE_MATH(float, name##f, float x);                                                            \
  HEDDLE_MATH(double, name, double x);                                                             \
  inline float name(float x) { return __heddle_math_##name##f(x); }                                \
  inline double name(double x) { return __heddle_math_##name(x); }
#define HEDDLE_DECLARE_BINARY(name)                                                                \
  HEDDLE_MATH(float, name##f, float x, float y);                                                   \
  HEDDLE_MATH(double, name, double x, double y);                                                   \
  inline float name(float x, float y) { return __heddle_math_##name##f(x, y); }                    \
  inline double name(double x, double y) { return __heddle_math_##name(x, y); }

HEDDLE_DECLARE_UNARY(asinh)
HEDDLE_DECLARE_UNARY(cos)
HEDDLE_DECLARE_UNARY(cosh)
HEDDLE_DECLARE_UNARY(exp)
HEDDLE_DECLARE_UNARY(expm1)
HEDDLE_DECLARE_UNARY(log)
HEDDLE_DECLARE_UNARY(log1p)
HEDDLE_DECLARE_UNARY(sin)
HEDDLE_DECLARE_UNARY(sinh)
HEDDLE_DECLARE_BINARY(atan2)
HEDDLE_DECLARE_BINARY(fmod)
HEDDLE_DECLARE_BINARY(hypot)

} // namespace heddle::math::real
