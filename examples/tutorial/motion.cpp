// Motion detection: the box around the pixels that differ between two frames.
#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <heddle/heddle.h>

using Frame = heddle::Buffer<std::uint8_t, 2>;

struct Box {
  int top = INT_MAX, left = INT_MAX, bottom = INT_MIN, right = INT_MIN;
};

// Stands in for a camera: a bright square that moves to the right, on a noisy ground.
void film(const Frame& frame, int time) {
  heddle::forall(frame.indices(), [pixels = frame.view(), time](int y, int x) {
    const bool is_square = y >= 100 && y < 140 && x >= 50 * time && x < 50 * time + 40;
    pixels(y, x) =
        (is_square ? 200 : 60) + heddle::Random(time, y * pixels.extent(1) + x).below(16);
  });
}

int main() {
  Frame previous({480, 640}), current(previous.shape());
  film(previous, 0);
  for (int time = 1; time <= 3; ++time, std::swap(previous, current)) {
    film(current, time);
    // A loop whose body gives a value is a reduction.
    const Box moved = heddle::reduce(
        current.indices(), Box(),
        [](Box a, Box b) {
          return Box{std::min(a.top, b.top), std::min(a.left, b.left), std::max(a.bottom, b.bottom),
                     std::max(a.right, b.right)};
        },
        [before = previous.view(), now = current.view()](int y, int x) {
          return std::abs(now(y, x) - before(y, x)) > 30 ? Box{y, x, y, x} : Box();
        });
    std::printf("frame %d: rows %d to %d, columns %d to %d\n", time, moved.top, moved.bottom,
                moved.left, moved.right);
  }
}
