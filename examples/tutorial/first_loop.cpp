// A first loop: the length of a quarter circle, as many short chords.
#include <cmath>
#include <cstdio>
#include <heddle/heddle.h>

// An ordinary function, which kernels and the host may both call.
double height(double x) { return std::sqrt(1 - x * x); }

int main() {
  const int chords = 1 << 20;
  heddle::Buffer<double> lengths(chords);

  heddle::forall(chords, [lengths = lengths.view()](int i) {
    const double left = 1.0 * i / chords;
    const double right = (i + 1.0) / chords;
    lengths[i] = std::hypot(right - left, height(right) - height(left));
  });

  std::printf("pi is about %.8f\n", 2 * heddle::reduce(lengths, 0.0));
}
