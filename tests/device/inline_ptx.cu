// Inline PTX. The expected values are worked out from the definitions in NVIDIA's PTX manual.
#include "device/elementwise.h"

#include <gtest/gtest.h>

#include <numeric>

namespace {

// Each snippet has the operands %1, %2 and %3 and leaves its result in %0. All are 32 bits, which
// PTX lets an instruction take as any type of that size.
#define EXAMPLES(EXAMPLE)                                                                          \
  EXAMPLE("add.sat.s32 %0, %1, %2;", 0x7fffffff, 1, 0, 0x7fffffff)                                 \
  EXAMPLE("mul.hi.s32 %0, %1, %2;", 0x80000000, 4, 0, 0xfffffffe)                                  \
  EXAMPLE("mul24.hi.u32 %0, %1, %2;", 0xff800000, 0x800000, 0, 0x40000000)                         \
  EXAMPLE("mad.lo.s32 %0, %1, %2, %3;", 6, 7, 8, 50)                                               \
  EXAMPLE("mad.hi.cc.u32 %0, %1, %2, %3;", ~0U, ~0U, 2, 0)                                         \
  EXAMPLE("mad.hi.cc.u32 %0, %1, %2, %3; addc.u32 %0, 0, 0;", ~0U, ~0U, 2, 1)                      \
  EXAMPLE("sub.cc.u32 %0, %1, %2; subc.u32 %0, %3, 0;", 1, 2, 10, 9)                               \
  EXAMPLE("sad.u32 %0, %1, %2, %3;", 3, 10, 100, 107)                                              \
  EXAMPLE("rem.s32 %0, %1, %2;", -7, 2, 0, -1)                                                     \
  EXAMPLE("shl.b32 %0, %1, %2;", 1, 32, 0, 0)                                                      \
  EXAMPLE("shl.b32 %0, %1, %2;", 1, 33, 0, 0)                                                      \
  EXAMPLE("shr.s32 %0, %1, %2;", -8, 40, 0, -1)                                                    \
  EXAMPLE("shf.l.wrap.b32 %0, %1, %2, %3;", 0x89abcdef, 0x01234567, 36, 0x12345678)                \
  EXAMPLE("bfe.u32 %0, %1, %2, %3;", ~0U, 32, 4, 0)                                                \
  EXAMPLE("bfe.s32 %0, %1, %2, %3;", 0xa00, 8, 4, -6)                                              \
  EXAMPLE("bfe.s32 %0, %1, %2, %3;", 0x80000000, 40, 4, -1)                                        \
  EXAMPLE("bfi.b32 %0, %1, %2, %3, 8;", 0xabc, 0x11111111, 28, 0xc1111111)                         \
  EXAMPLE("bfind.s32 %0, %1;", -16, 0, 0, 3)                                                       \
  EXAMPLE("bfind.shiftamt.u32 %0, %1;", 0, 0, 0, ~0U)                                              \
  EXAMPLE("bmsk.clamp.b32 %0, %1, %2;", 28, 8, 0, 0xf0000000)                                      \
  EXAMPLE("brev.b32 %0, %1;", 6, 0, 0, 0x60000000)                                                 \
  EXAMPLE("lop3.b32 %0, %1, %2, %3, 0xe8;", 0xf0, 0xcc, 0xaa, 0xe8)                                \
  EXAMPLE("prmt.b32 %0, %1, %2, %3;", 0x33a21100, 0x77665544, 0x7a21, 0x77ffa211)                  \
  EXAMPLE("dp4a.s32.u32 %0, %1, %2, %3;", 0xff000002, 0xff000003, 1, -248)                         \
  EXAMPLE("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;", 0x01ff0305, 0x02000503, 10, 270)            \
  EXAMPLE("cvt.rz.f32.s32 %0, %1;", 2147483647, 0, 0, 0x4effffff)                                  \
  EXAMPLE("cvt.rzi.s32.f32 %0, %1;", 0x4f32d05e, 0, 0, 0x7fffffff)                                 \
  EXAMPLE("cvt.rzi.s32.f32 %0, %1;", 0xcf32d05e, 0, 0, 0x80000000)                                 \
  EXAMPLE("cvt.rzi.s32.f32 %0, %1;", 0x7fc00000, 0, 0, 0)                                          \
  EXAMPLE("cvt.rzi.u32.f32 %0, %1;", 0xbf800000, 0, 0, 0)                                          \
  EXAMPLE("cvt.rni.s32.f32 %0, %1;", 0x40200000, 0, 0, 2)                                          \
  EXAMPLE("cvt.sat.u8.s32 %0, %1;", 300, 0, 0, 255)                                                \
  EXAMPLE("cvt.rn.f16x2.f32 %0, %1, %2;", 0x3f800000, 0xc0000000, 0, 0x3c00c000)                   \
  EXAMPLE("fma.rn.f16x2 %0, %1, %2, %3;", 0x40003c00, 0x42004000, 0x3c003c00, 0x47004200)          \
  EXAMPLE("add.rp.f32 %0, %1, %2;", 0x3f800000, 1, 0, 0x3f800001)                                  \
  EXAMPLE("add.ftz.f32 %0, %1, %2;", 1, 1, 0, 0)                                                   \
  EXAMPLE("mul.sat.f32 %0, %1, 0f40000000;", 0x3f800000, 0, 0, 0x3f800000)                         \
  EXAMPLE("min.f32 %0, %1, %2;", 0x7fc00000, 0x3f800000, 0, 0x3f800000)                            \
  EXAMPLE("min.f32 %0, %1, %2;", 0, 0x80000000, 0, 0x80000000)                                     \
  EXAMPLE("max.f32 %0, %1, %2;", 0x80000000, 0, 0, 0)                                              \
  EXAMPLE("set.ltu.u32.f32 %0, %1, %2;", 0x7fc00000, 0, 0, ~0U)                                    \
  EXAMPLE("slct.b32.s32 %0, %1, %2, %3;", 5, 6, -1, 6)                                             \
  EXAMPLE("{ .reg .pred p, q; setp.lt.s32 p|q, %1, %2; selp.b32 %0, 4, 5, q; }", -1, 0, 0, 5)      \
  EXAMPLE("{ .reg .b16 l, h; mov.b32 {l, h}, %1; mov.b32 %0, {h, l}; }", 0x12345678, 0, 0,         \
          0x56781234)                                                                              \
  EXAMPLE("{ .reg .pred p; .reg .u32 n; mov.u32 %0, 0; mov.u32 n, %1; again: add.u32 %0, %0, n; "  \
          "sub.u32 n, n, 1; setp.eq.u32 p, n, 0; @!p bra again; }",                                \
          10, 0, 0, 55)

__global__ void evaluate_examples(unsigned zero, unsigned* results) {
#define EVALUATE(text, a, b, c, value)                                                             \
  asm volatile(text : "=r"(*results++) : "r"(zero + (a)), "r"(zero + (b)), "r"(zero + (c)));
  EXAMPLES(EVALUATE)
}

TEST(InlinePtx, InstructionsGiveTheValuesOfTheirDefinitions) {
  const std::vector<std::pair<const char*, unsigned>> expected = {
#define DESCRIBE(text, a, b, c, value) {text " of " #a, unsigned(value)},
      EXAMPLES(DESCRIBE)};
  const DeviceVector<unsigned> results(expected.size());
  evaluate_examples<<<1, 1>>>(0, results.data());
  const std::vector<unsigned> got = results.to_host();
  for (size_t i = 0; i < got.size(); ++i)
    EXPECT_EQ(got[i], expected[i].second) << expected[i].first;
}

TEST(InlinePtx, TheCarryPassesBetweenStatementsInEachLane) {
  const auto a = operands<std::uint64_t>(0, 2, 50), b = operands<std::uint64_t>(1, 2, 50);
  const auto add = [] __device__(std::uint64_t x, std::uint64_t y) {
    unsigned low, high;
    asm volatile("add.cc.u32 %0, %1, %2;" : "=r"(low) : "r"(unsigned(x)), "r"(unsigned(y)));
    asm volatile("addc.u32 %0, %1, %2;"
                 : "=r"(high)
                 : "r"(unsigned(x >> 32)), "r"(unsigned(y >> 32)));
    return std::uint64_t{high} << 32 | low;
  };
  const auto sums = on_device<std::uint64_t>(add, a, b);
  for (size_t i = 0; i < sums.size(); ++i)
    ASSERT_EQ(sums[i], a[i] + b[i]);
}

TEST(InlinePtx, AShuffleSaysWhetherItsSourceWasInRange) {
  const auto running_sum = [] __device__(int sum) {
    for (int distance = 1; distance < 32; distance *= 2)
      asm volatile("{ .reg .s32 r; .reg .pred p; shfl.sync.up.b32 r|p, %0, %1, 0, -1; @p add.s32 "
                   "%0, %0, r; }"
                   : "+r"(sum)
                   : "r"(distance));
    return sum;
  };
  std::vector<int> expected(32);
  std::iota(expected.begin(), expected.end(), 1);
  EXPECT_EQ(on_device<int>(running_sum, std::vector(32, 1)), expected);
}

__global__ void reverse_through_shared(const int4* in, int4* out) {
  __shared__ int4 tile[4];
  const unsigned start = __cvta_generic_to_shared(tile);
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.wait_all; bar.sync 0;" ::"r"(
                   start + 16 * threadIdx.x),
               "l"(in + threadIdx.x), "r"(12)
               : "memory");
  int4& to = out[threadIdx.x];
  asm volatile("ld.shared.v4.s32 {%0, %1, %2, %3}, [%4+48];"
               : "=r"(to.x), "=r"(to.y), "=r"(to.z), "=r"(to.w)
               : "r"(start - 16 * threadIdx.x));
}

TEST(InlinePtx, AnAsynchronousCopyFillsWithZeros) {
  const DeviceVector<int> in{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}, out(16);
  reverse_through_shared<<<1, 4>>>(reinterpret_cast<int4*>(in.data()),
                                   reinterpret_cast<int4*>(out.data()));
  EXPECT_EQ(out.to_host(), std::vector({13, 14, 15, 0, 9, 10, 11, 0, 5, 6, 7, 0, 1, 2, 3, 0}));
}

TEST(InlinePtx, AConstantOperandIsPastedIn) {
  const auto step = [] __device__(long long value) {
    asm("and.b64 %0, %0, %1; add.s64 %0, %0, %2; shl.b64 %0, %0, 7-%3;"
        : "+l"(value)
        : "n"(~15), "n"(short(-1)), "n"(3));
    return value;
  };
  EXPECT_EQ(on_device<long long>(step, std::vector{0x123400000013LL}),
            std::vector{0x12340000000fLL << 4});
}

TEST(InlinePtx, AnApproximationFlushesADouble) {
  const auto reciprocal = [] __device__(double value) {
    asm("rcp.approx.ftz.f64 %0, %0;" : "+d"(value));
    return value;
  };
  EXPECT_EQ(on_device<double>(reciprocal, std::vector{1.5e-308, 0.25}),
            std::vector({HUGE_VAL, 4.0}));
}

} // namespace
