// A kernel is handed the storage of a std::vector instead of the device copy.
#include "expect.h"

constexpr int N = 100;

__global__ void twice(const int* in, int* out) {
  int value = in[threadIdx.x]; // BUG: host-pointer
  out[threadIdx.x] = 2 * value;
}

int main() {
  auto values = tabulate<int>(N, [](int i) { return i - 7; });
  Buffer<int> copy(values), out(N);
#ifdef FIXED
  twice<<<1, N>>>(copy, out);
#else
  twice<<<1, N>>>(values.data(), out);
#endif
  EXPECT_EACH(out, i, 2 * (i - 7));
  return finish();
}
