// Functions of complex numbers, for arrays, with the special values of C's Annex G. The inverse
// functions follow Kahan, "Branch cuts for complex elementary functions" (1987).

#include "real_functions.h"

namespace heddle::math {
namespace {

template <class Real> struct Complex {
  Real x, y;
};

template <class Real> bool is_infinite(Real x) { return abs(x) == infinity<Real>; }
template <class Real> bool is_finite(Real x) { return abs(x) < infinity<Real>; }
template <class Real> bool is_infinite(Complex<Real> z) {
  return is_infinite(z.x) || is_infinite(z.y);
}

/// A product in which an exact zero wins over infinity and NaN.
template <class Real> Real sure_product(Real a, Real b) {
  return a == 0 ? a * copysign(1, b) : b == 0 ? copysign(1, a) * b : a * b;
}

template <class Real> Complex<Real> times_i(Complex<Real> z) { return {-z.y, z.x}; }
template <class Real> Complex<Real> over_i(Complex<Real> z) { return {z.y, -z.x}; }

template <class Real> Complex<Real> multiply(Complex<Real> a, Complex<Real> b) {
  return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

/// By Smith's method, which squares nothing and so seldom overflows.
template <class Real> Complex<Real> divide(Complex<Real> a, Complex<Real> b) {
  if (b.x == 0 && b.y == 0)
    return {a.x / abs(b.x), a.y / abs(b.y)};
  if (abs(b.x) < abs(b.y)) {
    a = over_i(a);
    b = over_i(b);
  }
  const Real ratio = b.y / b.x;
  const Real scale = b.x + b.y * ratio;
  return {(a.x + a.y * ratio) / scale, (a.y - a.x * ratio) / scale};
}

template <class Real> Complex<Real> sqrt(Complex<Real> z) {
  if (is_infinite(z.y))
    return {infinity<Real>, z.y};
  const Real root_scale = abs(z.x) + abs(z.y) > 1 ? Real(0.5) : two_to<Real>(30);
  const Real x = z.x * (root_scale * root_scale);
  const Real y = z.y * (root_scale * root_scale);
  const Real large = math::sqrt((abs(x) + real::hypot(x, y)) / 2) / root_scale;
  const Real small = large == 0 ? 0 : abs(z.y) / (2 * large);
  return {z.x < 0 ? small : large, copysign(z.x < 0 ? large : small, z.y)};
}

template <class Real> Complex<Real> exp(Complex<Real> z) {
  if (is_infinite(z.x) && !is_finite(z.y))
    return z.x < 0 ? Complex<Real>{0, 0} : Complex<Real>{z.x, not_a_number<Real>};
  // The size may overflow although neither part does.
  const bool is_split = z.x > by_precision<Real>(80, 700);
  const Real size = real::exp(is_split ? z.x / 2 : z.x);
  const Real again = is_split ? size : 1;
  return {size * real::cos(z.y) * again, z.y == 0 ? z.y : size * real::sin(z.y) * again};
}

template <class Real> Complex<Real> expm1(Complex<Real> z) {
  const Complex<Real> whole = exp(z);
  const Real sine = real::sin(z.y / 2);
  const Real versine = 2 * sine * sine;
  return {abs(z.x) < 1 ? real::expm1(z.x) * (1 - versine) - versine : whole.x - 1, whole.y};
}

template <class Real> Complex<Real> log(Complex<Real> z) {
  const bool is_huge = abs(z.x) + abs(z.y) > two_to<Real>(bias<Real> - 1);
  const Real size = is_huge ? real::hypot(z.x / 2, z.y / 2) : real::hypot(z.x, z.y);
  const Real large = at_least(abs(z.x), abs(z.y));
  const Real small = at_most(abs(z.x), abs(z.y));
  return {size > Real(0.7) && size < Real(1.4)
              ? real::log1p(fma(large - 1, large + 1, small * small)) / 2
              : real::log(size) + (is_huge ? ln_2<Real>.high : 0),
          real::atan2(z.y, z.x)};
}

template <class Real> Complex<Real> log1p(Complex<Real> z) {
  const Complex<Real> whole = log<Real>({1 + z.x, z.y});
  const bool is_small = abs(z.x) + abs(z.y) < Real(0.5);
  return {is_small ? real::log1p(fma(z.x, 2 + z.x, z.y * z.y)) / 2 : whole.x, whole.y};
}

template <class Real> Complex<Real> scaled_log(Complex<Real> z, Pair<Real> scale) {
  const Complex<Real> natural = log(z);
  return {natural.x * scale.high, natural.y * scale.high};
}
template <class Real> Complex<Real> log2(Complex<Real> z) { return scaled_log(z, log2_e<Real>); }
template <class Real> Complex<Real> log10(Complex<Real> z) { return scaled_log(z, log10_e<Real>); }

/// Small whole powers are products, so that they are exact where they can be.
template <class Real> Complex<Real> pow(Complex<Real> z, Complex<Real> power) {
  if (power.x == 0 && power.y == 0)
    return {1, 0};
  if (z.x == 0 && z.y == 0)
    return power.x > 0 ? Complex<Real>{0, 0} : Complex{not_a_number<Real>, not_a_number<Real>};
  if (power.y != 0 || power.x != trunc(power.x) || abs(power.x) >= 100)
    return exp(multiply(power, log(z)));
  int count = int(abs(power.x));
  for (; count % 2 == 0; count /= 2)
    z = multiply(z, z);
  Complex<Real> result = z;
  while ((count /= 2) != 0) {
    z = multiply(z, z);
    if (count % 2 == 1)
      result = multiply(result, z);
  }
  return power.x < 0 ? divide({1, 0}, result) : result;
}

template <class Real> Complex<Real> sinh(Complex<Real> z) {
  if (is_infinite(z.x) && !is_finite(z.y))
    return {infinity<Real>, not_a_number<Real>};
  return {sure_product(real::sinh(z.x), real::cos(z.y)),
          sure_product(real::cosh(z.x), real::sin(z.y))};
}

template <class Real> Complex<Real> cosh(Complex<Real> z) {
  if (is_infinite(z.x) && !is_finite(z.y))
    return {infinity<Real>, not_a_number<Real>};
  return {real::cosh(z.x) * real::cos(z.y), sure_product(real::sinh(z.x), real::sin(z.y))};
}

template <class Real> Complex<Real> tanh(Complex<Real> z) {
  const Real sine = real::sin(z.y);
  const Real cosine = real::cos(z.y);
  if (abs(z.x) > 22 && (is_finite(z.y) || is_infinite(z.x)))
    return {copysign(1, z.x), is_finite(z.y) ? 4 * sine * cosine * real::exp(-2 * abs(z.x)) : 0};
  const Real s = real::sinh(z.x);
  const Real scale = s * s + cosine * cosine;
  return {z.x == 0 ? z.x : s * math::sqrt(1 + s * s) / scale,
          z.y == 0 ? z.y : sine * cosine / scale};
}

/// The imaginary part of asin(z), and what the real parts of asin and acos are made from.
template <class Real> struct Arc {
  explicit Arc(Complex<Real> z)
      : below(sqrt<Real>({1 - z.x, -z.y})), above(sqrt<Real>({1 + z.x, z.y})) {
    height = is_infinite(z) ? copysign(infinity<Real>, z.y)
                            : real::asinh(below.x * above.y - below.y * above.x);
  }

  Complex<Real> below, above;
  Real height;
};

template <class Real> Complex<Real> asin(Complex<Real> z) {
  const Arc<Real> arc(z);
  const Real width =
      is_infinite(z) ? abs(z.y) : arc.below.x * arc.above.x - arc.below.y * arc.above.y;
  return {z.x == 0 ? z.x : real::atan2(z.x, width), arc.height};
}

template <class Real> Complex<Real> acos(Complex<Real> z) {
  const Arc<Real> arc(z);
  return {z.x == 0         ? pi<Real>.high / 2
          : is_infinite(z) ? real::atan2(abs(z.y), z.x)
                           : 2 * real::atan2(arc.below.x, arc.above.x),
          -arc.height};
}

template <class Real> Complex<Real> acosh(Complex<Real> z) {
  const Complex<Real> angle = acos(z);
  return {abs(angle.y), copysign(angle.x, z.y)};
}

template <class Real> Complex<Real> atanh(Complex<Real> z) {
  const Real x = abs(z.x);
  const Real size = real::hypot(x, z.y);
  if (size > two_to<Real>(30))
    return {copysign(is_infinite(size) ? 0 : x / size / size, z.x),
            is_nan(z.y) ? z.y : copysign(pi<Real>.high / 2, z.y)};
  const Real gap = real::hypot(1 - x, z.y);
  const Real part = gap < two_to<Real>(-30) ? (ln_2<Real>.high - real::log(gap)) / 2
                                            : real::log1p(4 * x / gap / gap) / 4;
  return {x == 0 ? z.x : copysign(part, z.x),
          real::atan2(2 * z.y, (1 - x) * (1 + x) - z.y * z.y) / 2};
}

template <class Real> Complex<Real> sin(Complex<Real> z) {
  const Complex<Real> mirrored = sinh<Real>({z.y, z.x});
  return {mirrored.y, mirrored.x};
}
template <class Real> Complex<Real> cos(Complex<Real> z) { return cosh(times_i(z)); }
template <class Real> Complex<Real> tan(Complex<Real> z) { return over_i(tanh(times_i(z))); }
template <class Real> Complex<Real> atan(Complex<Real> z) { return over_i(atanh(times_i(z))); }
template <class Real> Complex<Real> asinh(Complex<Real> z) { return over_i(asin(times_i(z))); }

} // namespace

#define HEDDLE_COMPLEX_UNARY(Real, name, f)                                                        \
  extern "C" void __heddle_complex_##name##f(Complex<Real>* result, Real x, Real y) {              \
    *result = name(Complex<Real>{x, y});                                                           \
  }
#define HEDDLE_COMPLEX_BINARY(Real, name, f)                                                       \
  extern "C" void __heddle_complex_##name##f(Complex<Real>* result, Real x, Real y, Real u,        \
                                             Real v) {                                             \
    *result = name(Complex<Real>{x, y}, Complex<Real>{u, v});                                      \
  }
#define HEDDLE_COMPLEX(FORM, name)                                                                 \
  HEDDLE_COMPLEX_##FORM(float, name, f) HEDDLE_COMPLEX_##FORM(double, name, )

HEDDLE_COMPLEX(BINARY, multiply)
HEDDLE_COMPLEX(BINARY, divide)
HEDDLE_COMPLEX(BINARY, pow)
HEDDLE_COMPLEX(UNARY, sqrt)
HEDDLE_COMPLEX(UNARY, exp)
HEDDLE_COMPLEX(UNARY, expm1)
HEDDLE_COMPLEX(UNARY, log)
HEDDLE_COMPLEX(UNARY, log1p)
HEDDLE_COMPLEX(UNARY, log2)
HEDDLE_COMPLEX(UNARY, log10)
HEDDLE_COMPLEX(UNARY, sin)
HEDDLE_COMPLEX(UNARY, cos)
HEDDLE_COMPLEX(UNARY, tan)
HEDDLE_COMPLEX(UNARY, asin)
HEDDLE_COMPLEX(UNARY, acos)
HEDDLE_COMPLEX(UNARY, atan)
HEDDLE_COMPLEX(UNARY, sinh)
HEDDLE_COMPLEX(UNARY, cosh)
HEDDLE_COMPLEX(UNARY, tanh)
HEDDLE_COMPLEX(UNARY, asinh)
HEDDLE_COMPLEX(UNARY, acosh)
HEDDLE_COMPLEX(UNARY, atanh)

} // namespace heddle::math
