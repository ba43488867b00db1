// A moving window: the slope of a terrain, from the neighbours of each cell.
#include <cmath>
#include <cstdio>
#include <heddle/heddle.h>

int main() {
  heddle::Buffer<float, 2> terrain({600, 800}), slopes(terrain.shape());

  // A plane that rises by 3 to the east and 4 to the south.
  heddle::forall(terrain.indices(),
                 [to = terrain.view()](int y, int x) { to(y, x) = 3 * x + 4 * y; });

  // Cells at the edge lack a neighbour, so the loop leaves them out, and they stay 0.
  heddle::forall(terrain.indices().shrink(1),
                 [from = terrain.view(), to = slopes.view()](int y, int x) {
                   const float east = (from(y, x + 1) - from(y, x - 1)) / 2;
                   const float south = (from(y + 1, x) - from(y - 1, x)) / 2;
                   to(y, x) = std::sqrt(east * east + south * south);
                 });

  const auto inside = slopes.view().slice(heddle::range(1, 599), heddle::range(1, 799));
  std::printf("the mean slope is %.3f\n", heddle::reduce(inside, 0.0) / inside.size());
}
