// A per-thread histogram has one bin too few for the largest score.
#include "expect.h"

constexpr int T = 64, SCORES = 20, TOP = 10;
#ifdef FIXED
constexpr int BINS = TOP + 1;
#else
constexpr int BINS = TOP;
#endif

__global__ void count_own(const int* scores, int* out) {
  int t = threadIdx.x, bins[BINS] = {};
  for (int k = 0; k < SCORES; ++k) {
    int score = scores[t * SCORES + k];
    ++bins[score]; // BUG: out-of-bounds
  }
  out[t] = bins[t % TOP];
}

int main() {
  auto scores = tabulate<int>(T * SCORES, [](int i) { return i == 777 ? TOP : mix(i) % TOP; });
  Buffer<int> input(scores), out(T);
  count_own<<<1, T>>>(input, out);
  EXPECT_EACH(out, t, std::count(&scores[t * SCORES], &scores[t * SCORES] + SCORES, t % TOP));
  return finish();
}
