// Data that stays on the device: one upload, a thousand loops, and one download.
#include <cstdio>
#include <heddle/heddle.h>
#include <vector>

int main() {
  // A rod that is held at 100 degrees at one end, and at 0 at the other.
  std::vector<double> rod(11);
  rod.front() = 100;
  heddle::Buffer<double> now(rod), next = now.clone();

  const heddle::Stream stream;
  for (int step = 0; step < 1000; ++step, std::swap(now, next))
    heddle::forall(now.indices().shrink(1),
                   [from = now.view(), to = next.view()](int x) {
                     to[x] = (from[x - 1] + from[x] + from[x + 1]) / 3;
                   },
                   {.stream = stream});

  // The loops were only queued. This copy comes after them, and waits.
  heddle::copy(now, rod, {.stream = stream});
  std::printf("%.1f %.1f %.1f\n", rod[1], rod[5], rod[9]);
}
