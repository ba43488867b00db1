// Arithmetic with an explicit rounding mode: __fadd_rd, __dsqrt_ru and the rest.
//
// The floating-point environment is never changed, since that would stall the processor and bind
// the optimiser. Each operation is rounded to nearest; the side on which the exact result lies is
// then worked out exactly, and the result moves by one step if it is on the wrong side.
#pragma once

#include "common.h"

namespace heddle::builtin {

/// Named as the suffixes of the intrinsics: to nearest, towards zero, up and down.
enum class Rounding { rn, rz, ru, rd };

#define HEDDLE_FOR_EACH_ROUNDING(APPLY, ...)                                                       \
  APPLY(rn, __VA_ARGS__) APPLY(rz, __VA_ARGS__) APPLY(ru, __VA_ARGS__) APPLY(rd, __VA_ARGS__)

/// -1, 0 or 1 as a is below, equal to or above b. NaN gives 0, so that it is never adjusted.
template <class Value> HEDDLE_INLINE int compare(Value a, Value b) { return (a > b) - (a < b); }

/// Rounds an exact result, given the nearest value to it and how it compares with that value.
template <Rounding mode, class Real> HEDDLE_INLINE Real redirect(Real nearest, int exact_side) {
  int outwards = __builtin_signbit(nearest) ? -1 : 1;
  int direction = mode == Rounding::ru ? 1 : mode == Rounding::rd ? -1 : -outwards;
  if (mode == Rounding::rn || exact_side != direction)
    return nearest;
  return from_bits<Real>(bits_of(nearest) + direction * outwards);
}

/// Compares the exact a * b with c. A difference that underflows to zero still keeps its sign.
template <class Real> HEDDLE_INLINE int compare_product(Real a, Real b, Real c) {
  Real excess = __builtin_elementwise_fma(a, b, -c),
       shortfall = __builtin_elementwise_fma(-a, b, c);
  if (__builtin_isnan(excess) || (c == 0 && (a == 0 || b == 0)))
    return 0;
  return bool(__builtin_signbit(shortfall)) - bool(__builtin_signbit(excess));
}

/// What rounding took from a + b (Dekker's fast two-sum).
template <class Real> HEDDLE_INLINE Real sum_error(Real a, Real b) {
  bool a_leads = __builtin_elementwise_abs(a) >= __builtin_elementwise_abs(b);
  return a_leads ? b - ((a + b) - a) : a - ((a + b) - b);
}

/// Compares the exact a * b + c with `nearest`, by comparing a * b with nearest - c.
template <class Real> HEDDLE_INLINE int compare_fused(Real a, Real b, Real c, Real nearest) {
  if (!__builtin_isfinite(a) || !__builtin_isfinite(b) || !__builtin_isfinite(c))
    return 0;
  if (__builtin_isinf(nearest))
    return compare(Real(0), nearest);
  if (__builtin_isinf(a * b))
    a /= 4, c /= 4, nearest /= 4;

  Real product = a * b, target = nearest - c, target_error = sum_error(nearest, -c);
  if (product != target)
    return compare(product, target);
  if (target_error == 0)
    return compare_product(a, b, target);

  // The product's own error decides. Scaling the smaller factor keeps that error from underflowing.
  Real scale = __builtin_elementwise_abs(product) < 1 ? 18446744073709551616.0 : 1;
  (__builtin_elementwise_abs(a) < __builtin_elementwise_abs(b) ? a : b) *= scale;
  return compare(__builtin_elementwise_fma(a, b, -product * scale), target_error * scale);
}

template <Rounding mode, class Real> HEDDLE_INLINE Real rounded_sum(Real a, Real b) {
#pragma clang fp contract(off)
  // Negating twice gives the -0 that cancellation has in this mode alone.
  if constexpr (mode == Rounding::rd)
    return -rounded_sum<Rounding::ru>(-a, -b);
  else if constexpr (mode == Rounding::rn)
    return a + b;
  else
    return redirect<mode>(a + b, compare(sum_error(a, b), Real(0)));
}

template <Rounding mode, class Real> HEDDLE_INLINE Real rounded_product(Real a, Real b) {
#pragma clang fp contract(off)
  if constexpr (mode == Rounding::rn)
    return a * b;
  else
    return redirect<mode>(a * b, compare_product(a, b, a * b));
}

template <Rounding mode, class Real> HEDDLE_INLINE Real rounded_quotient(Real a, Real b) {
  Real nearest = a / b;
  return redirect<mode>(nearest, compare_product(nearest, b, a) * (b < 0 ? 1 : -1));
}

template <Rounding mode, class Real> HEDDLE_INLINE Real rounded_root(Real a) {
  Real nearest = __builtin_elementwise_sqrt(a);
  return redirect<mode>(nearest, -compare_product(nearest, nearest, a));
}

template <Rounding mode, class Real> HEDDLE_INLINE Real rounded_fused(Real a, Real b, Real c) {
  if constexpr (mode == Rounding::rd)
    return -rounded_fused<Rounding::ru>(-a, b, -c);
  Real nearest = __builtin_elementwise_fma(a, b, c);
  if constexpr (mode == Rounding::rn)
    return nearest;
  else
    return redirect<mode>(nearest, compare_fused(a, b, c, nearest));
}

} // namespace heddle::builtin

#define HEDDLE_ROUNDED(operation, mode)                                                            \
  heddle::builtin::rounded_##operation<heddle::builtin::Rounding::mode>

#define HEDDLE_ROUNDED_ARITHMETIC(mode, Real, prefix, fma_name)                                    \
  HEDDLE_INTRINSIC Real prefix##add_##mode(Real a, Real b) {                                       \
    return HEDDLE_ROUNDED(sum, mode)(a, b);                                                        \
  }                                                                                                \
  HEDDLE_INTRINSIC Real prefix##sub_##mode(Real a, Real b) {                                       \
    return HEDDLE_ROUNDED(sum, mode)(a, -b);                                                       \
  }                                                                                                \
  HEDDLE_INTRINSIC Real prefix##mul_##mode(Real a, Real b) {                                       \
    return HEDDLE_ROUNDED(product, mode)(a, b);                                                    \
  }                                                                                                \
  HEDDLE_INTRINSIC Real prefix##div_##mode(Real a, Real b) {                                       \
    return HEDDLE_ROUNDED(quotient, mode)(a, b);                                                   \
  }                                                                                                \
  HEDDLE_INTRINSIC Real prefix##rcp_##mode(Real a) { return prefix##div_##mode(1, a); }            \
  HEDDLE_INTRINSIC Real prefix##sqrt_##mode(Real a) { return HEDDLE_ROUNDED(root, mode)(a); }      \
  HEDDLE_INTRINSIC Real fma_name##_##mode(Real a, Real b, Real c) {                                \
    return HEDDLE_ROUNDED(fused, mode)(a, b, c);                                                   \
  }

HEDDLE_FOR_EACH_ROUNDING(HEDDLE_ROUNDED_ARITHMETIC, float, __f, __fmaf)
HEDDLE_FOR_EACH_ROUNDING(HEDDLE_ROUNDED_ARITHMETIC, double, __d, __fma)

HEDDLE_INTRINSIC float __frsqrt_rn(float x) { return float(1 / __builtin_sqrt(x)); }
