// A float4 load from an address that is only 8-byte aligned.
#include "expect.h"

constexpr int T = 64;
#ifdef FIXED
constexpr int HEADER = 4;
#else
constexpr int HEADER = 2;
#endif

__global__ void sum_fours(const float* record, float* out) {
  const float4* body = reinterpret_cast<const float4*>(record + HEADER);
  float4 v = body[threadIdx.x]; // BUG: misaligned
  out[threadIdx.x] = v.x + v.y + v.z + v.w;
}

int main() {
  Buffer<float> record(tabulate<float>(HEADER + 4 * T, [](int i) { return i - HEADER; })), out(T);
  sum_fours<<<1, T>>>(record, out);
  EXPECT_EACH(out, t, 16 * t + 6);
  return finish();
}
