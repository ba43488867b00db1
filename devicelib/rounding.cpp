// Directed rounding and the 16-bit formats, for inline PTX and for cuda_fp16.h. Bits travel in
// whole words, so that no calling convention has to extend them.

#include <heddle/cuda/conversions.h>
#include <heddle/cuda/narrow_float.h>

namespace heddle::builtin {
namespace {

using narrow::BFloat16;
using narrow::SoftHalf;

/// Rounds to odd, given the nearest float and the side of it on which the exact number lies.
float make_odd(float nearest, int exact_side) {
  return from_bits<float>(bits_of(redirect<Rounding::rz>(nearest, exact_side)) | (exact_side != 0));
}

template <class Format> unsigned add_atomically(void* address, unsigned addends, unsigned count) {
  const unsigned shift = 8 * (reinterpret_cast<unsigned long>(address) & 2);
  auto* word = reinterpret_cast<unsigned*>(static_cast<char*>(address) - shift / 8);
  const unsigned mask = count == 2 ? ~0U : 0xffffU << shift;
  const auto sum = [&](unsigned old, unsigned from) {
    return Format::encode(Format::decode(old >> from & 0xffff) +
                          Format::decode(addends << shift >> from & 0xffff))
           << from;
  };
  unsigned old = *word;
  while (!__atomic_compare_exchange_n(word, &old,
                                      (old & ~mask) | ((sum(old, 0) | sum(old, 16)) & mask), false,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return (old & mask) >> shift;
}

} // namespace

// The mode is a constant, so only one arm is left after inlining.
#define HEDDLE_DIRECTED(name, Real, parameters, function, arguments)                               \
  extern "C" Real __heddle_rounded_##name parameters {                                             \
    return mode == Rounding::rz   ? function<Rounding::rz, Real> arguments                         \
           : mode == Rounding::ru ? function<Rounding::ru, Real> arguments                         \
                                  : function<Rounding::rd, Real>                                   \
                                        arguments;                                                 \
  }
#define HEDDLE_ALL_DIRECTED(suffix, Real)                                                          \
  HEDDLE_DIRECTED(sum##suffix, Real, (Rounding mode, Real a, Real b), rounded_sum, (a, b))         \
  HEDDLE_DIRECTED(product##suffix, Real, (Rounding mode, Real a, Real b), rounded_product, (a, b)) \
  HEDDLE_DIRECTED(quotient##suffix, Real, (Rounding mode, Real a, Real b), rounded_quotient,       \
                  (a, b))                                                                          \
  HEDDLE_DIRECTED(root##suffix, Real, (Rounding mode, Real a), rounded_root, (a))                  \
  HEDDLE_DIRECTED(fused##suffix, Real, (Rounding mode, Real a, Real b, Real c), rounded_fused,     \
                  (a, b, c))                                                                       \
  HEDDLE_DIRECTED(from_signed##suffix, Real, (Rounding mode, long a), to_real, (a))                \
  HEDDLE_DIRECTED(from_unsigned##suffix, Real, (Rounding mode, unsigned long a), to_real, (a))

HEDDLE_ALL_DIRECTED(f, float)
HEDDLE_ALL_DIRECTED(, double)
HEDDLE_DIRECTED(from_doublef, float, (Rounding mode, double a), to_real, (a))

extern "C" {

float __heddle_odd_from_double(double value) { return narrow::to_odd(value); }
float __heddle_odd_from_signed(long value) { return narrow::to_odd(value); }
float __heddle_odd_from_unsigned(unsigned long value) { return narrow::to_odd(value); }

float __heddle_odd_fused(float a, float b, float c) {
  const float nearest = __builtin_elementwise_fma(a, b, c);
  return make_odd(nearest, compare_fused(a, b, c, nearest));
}

unsigned __heddle_rounded_half(narrow::Rounding mode, float value) {
  return SoftHalf::encode(value, mode);
}
unsigned __heddle_rounded_bfloat16(narrow::Rounding mode, float value) {
  return BFloat16::encode(value, mode);
}

float __heddle_half_to_float(unsigned bits) { return SoftHalf::decode(bits); }
unsigned __heddle_half_from_float(float value) { return SoftHalf::encode(value); }

/// The product of two halves is exact as a float.
float __heddle_odd_half_fused(float a, float b, float c) {
  return make_odd(a * b + c, compare(sum_error(a * b, c), 0.0F));
}

unsigned __heddle_half_atomic_add(void* address, unsigned addends, unsigned count) {
  return add_atomically<SoftHalf>(address, addends, count);
}
unsigned __heddle_bfloat16_atomic_add(void* address, unsigned addends, unsigned count) {
  return add_atomically<BFloat16>(address, addends, count);
}

} // extern "C"

} // namespace heddle::builtin
