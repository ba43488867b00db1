// A Julia set. Many rounds of the loop become one kernel, so `z` is seldom in memory.
//
//   julia [PICTURE.ppm]
#include "picture.h"

#include <iostream>

namespace xp = heddle::arrays;

int main(int count, char** arguments) {
  const xp::Array x = xp::linspace(-1.6, 1.6, 800, {xp::float32});
  const xp::Array y = xp::linspace(1.0, -1.0, 500, {xp::float32});
  xp::Array z = x + y(xp::whole, xp::newaxis) * std::complex(0.0, 1.0);
  xp::Array age = zeros_like(z, xp::float32);

  constexpr int rounds = 200;
  for (int round = 0; round < rounds; ++round) {
    const xp::Array is_near = abs(z) < 2;
    z = where(is_near, z * z + std::complex(-0.8, 0.156), z);
    age += is_near;
  }

  const xp::Array gammas = xp::asarray({1.2F, 0.7F, 0.4F});
  write_picture(count > 1 ? arguments[1] : "julia.ppm",
                pow(age(xp::ellipsis, xp::newaxis) / rounds, gammas));
  std::cout << count_nonzero(age == rounds) << " points stay near\n";
}
