// Waves from raindrops on a pond: slices, assignment, and a kernel for each step.
//
//   ripples [PICTURE.ppm]
#include "picture.h"

#include <iostream>

namespace xp = heddle::arrays;
using xp::Array;
using xp::slice;

int main(int count, char** arguments) {
  constexpr int side = 512;
  const Array drops = xp::Generator(7).uniform({2, 12, 1, 1}, xp::float32) * side;
  const Array x = xp::arange(side, xp::float32);
  const Array distance = hypot(x - drops(0), x(xp::whole, xp::newaxis) - drops(1));
  Array now = sum(exp(-square(distance) / 18), {/*axis=*/0});
  Array before = now;

  const xp::Slice inner = slice(1, -1);
  const xp::Slice lower = slice({}, -2);
  const xp::Slice upper = slice(2, {});
  for (int step = 0; step < 150; ++step) {
    const Array around =
        now(lower, inner) + now(upper, inner) + now(inner, lower) + now(inner, upper);
    before(inner, inner) = around / 2 - before(inner, inner);
    std::swap(now, before);
  }

  const Array light = 0.5 + now / (2 * max(abs(now)));
  write_picture(count > 1 ? arguments[1] : "ripples.ppm",
                pow(light(xp::ellipsis, xp::newaxis), xp::asarray({2.5F, 1.2F, 0.6F})));
  std::cout << "the highest wave is " << max(now) << '\n';
}
