// Inline PTX: carry chains, lop3, prmt, predicates, scoped registers, labels, special registers.
#include "expect.h"

constexpr int T = 256, OUT = 11;

__device__ __forceinline__ unsigned distance(unsigned a,
                                             unsigned b) { // inlined twice: names are scoped
  unsigned d;
  asm("{ .reg .pred p; .reg .u32 t; setp.lo.u32 p, %1, %2;"
      "  @p sub.u32 t, %2, %1; @!p sub.u32 t, %1, %2; mov.u32 %0, t; }"
      : "=r"(d)
      : "r"(a), "r"(b));
  return d;
}

__global__ void kernel(unsigned* out) {
  unsigned t = threadIdx.x, a = mix(t), b = mix(a), c = t % 2 ? ~b : mix(b), *r = out + t * OUT;
  unsigned low = a, middle = b, high = 0;
  asm("add.cc.u32 %0, %0, %3; addc.cc.u32 %1, %1, %3; addc.u32 %2, %2, 0;"
      : "+r"(low), "+r"(middle), "+r"(high)
      : "r"(c));
  r[0] = low, r[1] = middle, r[2] = high;
  low = c;
  asm volatile("mad.lo.cc.u32 %0, %1, %2, %0;" : "+r"(low) : "r"(a), "r"(b));
  asm volatile("madc.hi.u32 %0, %1, %2, 0;"
               : "=r"(high)
               : "r"(a), "r"(b)); // carry across statements
  r[3] = low, r[4] = high;
  asm("lop3.b32 %0, %1, %2, %3, %4;"
      : "=r"(r[5])
      : "r"(a), "r"(b), "r"(c), "n"(((0xf0 & 0xcc) | ~0xaa) & 0xff));
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(r[6]) : "r"(a), "r"(b), "r"(c));
  r[7] = distance(distance(a, b), c);
  asm("{ .reg .pred p; .reg .u32 n; mov.u32 n, %1; mov.u32 %0, 0;"
      "again: add.u32 %0, %0, n; sub.u32 n, n, 1; setp.ne.u32 p, n, 0; @p bra again; }"
      : "=r"(r[8])
      : "r"(t + 1));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(r[9]));
  asm("{ .reg .b32 unused; mov.b64 {unused, %0}, %1; }" : "=r"(r[10]) : "l"(1ULL * a * c));
}

unsigned permute(uint64_t bytes, unsigned selector) {
  unsigned result = 0;
  for (int k = 0; k < 4; ++k, selector >>= 4) {
    uint8_t byte = bytes >> 8 * (selector & 7);
    if (selector & 8)
      byte = byte & 0x80 ? 0xff : 0; // replicate the sign
    result |= unsigned(byte) << 8 * k;
  }
  return result;
}

int main() {
  Buffer<unsigned> out(T * OUT);
  kernel<<<1, T>>>(out);
  auto got = out.read();
  auto gap = [](uint64_t x, uint64_t y) { return x < y ? y - x : x - y; };
  for (unsigned t = 0; t < T; ++t) {
    uint64_t a = mix(t), b = mix(a), c = t % 2 ? unsigned(~b) : mix(b);
    uint64_t middle = b + c + ((a + c) >> 32), product = a * b + c;
    uint64_t want[OUT] = {a + c,
                          middle,
                          middle >> 32,
                          product,
                          product >> 32,
                          (a & b) | ~c,
                          permute(b << 32 | a, c),
                          gap(gap(a, b), c),
                          (t + 1) * (t + 2) / 2,
                          (1u << t % 32) - 1,
                          a * c >> 32};
    for (int k = 0; k < OUT; ++k)
      EXPECT_EQ(got[t * OUT + k], unsigned(want[k]));
  }
  return finish();
}
