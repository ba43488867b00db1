// Integer intrinsics. Each is defined for every input, and overflow wraps.
#pragma once

#include "common.h"

HEDDLE_INTRINSIC int __popc(unsigned x) { return __builtin_popcount(x); }
HEDDLE_INTRINSIC int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
HEDDLE_INTRINSIC int __clz(int x) { return __builtin_clzg(unsigned(x), 32); }
HEDDLE_INTRINSIC int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
HEDDLE_INTRINSIC int __ffs(int x) { return __builtin_ffs(x); }
HEDDLE_INTRINSIC int __ffsll(long long x) { return __builtin_ffsll(x); }
HEDDLE_INTRINSIC unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
HEDDLE_INTRINSIC unsigned long long __brevll(unsigned long long x) {
  return __builtin_bitreverse64(x);
}

/// The position of the `offset`th set bit, counting from `base` downwards if `offset` is negative.
HEDDLE_INTRINSIC unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0)
    return base < 32 && (mask >> base & 1) ? base : ~0U;
  int step = offset < 0 ? -1 : 1;
  for (unsigned position = base; position < 32; position += step) {
    offset -= mask >> position & 1 ? step : 0;
    if (offset == 0)
      return position;
  }
  return ~0U;
}

HEDDLE_INTRINSIC int __mul24(int x, int y) {
  return unsigned(int(unsigned(x) << 8) >> 8) * unsigned(int(unsigned(y) << 8) >> 8);
}
HEDDLE_INTRINSIC unsigned __umul24(unsigned x, unsigned y) {
  return (x & 0xffffff) * (y & 0xffffff);
}
HEDDLE_INTRINSIC int __mulhi(int x, int y) { return (long long)x * y >> 32; }
HEDDLE_INTRINSIC unsigned __umulhi(unsigned x, unsigned y) {
  return (unsigned long long)x * y >> 32;
}

// From 32-bit halves, because vector units have no 128-bit product.
HEDDLE_INTRINSIC unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  unsigned long long x_low = unsigned(x), x_high = x >> 32, y_low = unsigned(y), y_high = y >> 32;
  unsigned long long first = x_high * y_low + (x_low * y_low >> 32);
  unsigned long long second = x_low * y_high + unsigned(first);
  return x_high * y_high + (first >> 32) + (second >> 32);
}
HEDDLE_INTRINSIC long long __mul64hi(long long x, long long y) {
  return __umul64hi(x, y) - (x < 0 ? y : 0) - (y < 0 ? x : 0);
}

// Averages that cannot overflow: __hadd rounds down and __rhadd up.
HEDDLE_INTRINSIC int __hadd(int x, int y) { return (x & y) + ((x ^ y) >> 1); }
HEDDLE_INTRINSIC int __rhadd(int x, int y) { return (x | y) - ((x ^ y) >> 1); }
HEDDLE_INTRINSIC unsigned __uhadd(unsigned x, unsigned y) { return (x & y) + ((x ^ y) >> 1); }
HEDDLE_INTRINSIC unsigned __urhadd(unsigned x, unsigned y) { return (x | y) - ((x ^ y) >> 1); }

HEDDLE_INTRINSIC unsigned __sad(int x, int y, unsigned sum) {
  return sum + (x < y ? unsigned(y) - x : unsigned(x) - y);
}
HEDDLE_INTRINSIC unsigned __usad(unsigned x, unsigned y, unsigned sum) {
  return sum + (x < y ? y - x : x - y);
}

// Shifts of high:low. The count wraps at 32, or is clamped to it in the forms that end in c.
HEDDLE_INTRINSIC unsigned __funnelshift_l(unsigned low, unsigned high, unsigned count) {
  return __builtin_elementwise_fshl(high, low, count);
}
HEDDLE_INTRINSIC unsigned __funnelshift_r(unsigned low, unsigned high, unsigned count) {
  return __builtin_elementwise_fshr(high, low, count);
}
HEDDLE_INTRINSIC unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned count) {
  return count < 32 ? __funnelshift_l(low, high, count) : low;
}
HEDDLE_INTRINSIC unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned count) {
  return count < 32 ? __funnelshift_r(low, high, count) : high;
}

/// Each of the selector's low four nibbles picks one of the eight bytes of high:low.
HEDDLE_INTRINSIC unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
#pragma unroll
  for (unsigned byte = 0; byte < 4; ++byte, selector >>= 4)
    result |= ((selector & 4 ? high : low) >> 8 * (selector & 3) & 0xff) << 8 * byte;
  return result;
}
