// Plain C++ in kernels.
#include "common.h"

#include <array>
#include <complex>
#include <optional>
#include <tuple>

namespace {

using heddle::DoubleDouble;

int factorial(int n) {
  int product = 1;
  for (; n > 1; --n)
    product *= n;
  return product;
}

template <class T> struct Scale {
  T factor;
  View<T> values;
  void operator()(int i) const { values[i] *= factor; }
};

TEST(Language, HasFunctionsFunctorsAndTemplates) {
  EXPECT_EQ(on_device(5, [](int n) { return factorial(n); }), 120);
  Buffer<short> values{1, 2, 3};
  forall(3, Scale<short>{7, values.view()});
  EXPECT_EQ(values.to_vector(), std::vector<short>({7, 14, 21}));
}

struct Polygon {
  virtual ~Polygon() = default;
  virtual int sides() const { return 3; }
};

TEST(Language, HasVirtualFunctionsOfItsOwnObjects) {
  struct Square : Polygon {
    int sides() const override { return 4; }
  };
  EXPECT_EQ(on_device(true,
                      [](bool is_square) {
                        const Polygon triangle;
                        const Square square;
                        const Polygon* chosen = is_square ? &square : &triangle;
                        return chosen->sides();
                      }),
            4);
}

TEST(Language, HasCmath) {
  using Results = std::array<float, 4>;
  Buffer<Results> results(1024);
  forall(1024, [zero = 0.0F, to = results.view()](int i) {
    to[i] = {std::pow(zero - 2, zero + 3), std::exp(zero), std::sin(zero), std::sinh(zero)};
  });
  for (const Results found : results.to_vector()) {
    ASSERT_FLOAT_EQ(found[0], -8);
    ASSERT_EQ(found, Results({found[0], 1, 0, 0}));
  }
  const auto many = [](double x) {
    int exponent = 0;
    return std::array{std::erf(x),
                      std::atan2(x, 2),
                      std::cbrt(x),
                      std::log1p(x),
                      std::tgamma(x),
                      std::fmod(7.0, x),
                      std::frexp(x, &exponent),
                      std::ldexp(x, 3),
                      double(std::lround(x)),
                      std::hypot(x, x, x),
                      std::lerp(1.0, 3.0, x)};
  };
  const auto found = on_device(0.7, many);
  for (std::size_t index = 0; index < found.size(); ++index)
    EXPECT_NEAR(found[index], many(0.7)[index], 1e-14) << index;
}

TEST(Language, HasTheStandardLibrarysValues) {
  using Complex = std::complex<double>;
  EXPECT_EQ(
      on_device(Complex(1, 2),
                [](Complex z) { return z * z / Complex(0, 1) + std::abs(z + Complex(2, 2)); }),
      Complex(9, 3));
  EXPECT_EQ(on_device(Complex(-3, 4), [](Complex z) { return std::sqrt(z); }), Complex(1, 2));
  EXPECT_NEAR(on_device(Complex(0, 1), [](Complex z) { return std::exp(z); }).real(), std::cos(1.0),
              1e-15);
  EXPECT_EQ(on_device(std::array{4, 9, 2},
                      [](std::array<int, 3> values) {
                        const auto [low, high] = std::minmax({values[0], values[1], values[2]});
                        const std::optional<int> middle = std::min(values[0], 100);
                        std::reverse(values.begin(), values.end());
                        return std::array{low, *middle, high,
                                          std::get<1>(std::tuple(0, values.front()))};
                      }),
            (std::array{2, 4, 9, 2}));
}

TEST(Language, HasHalf) {
  EXPECT_EQ(float(on_device(heddle::half(2048),
                            [](heddle::half x) -> heddle::half { return x + heddle::half(3); })),
            2052);
  // Rounding to a float first would make this a tie, and give 1.
  EXPECT_EQ(float(on_device(1 + 0x1p-11 + 0x1p-40, [](double x) { return heddle::half(x); })),
            1 + 0x1p-10);
  EXPECT_EQ(on_device(heddle::half(2.5),
                      [](heddle::half x) { return x > 2 ? int(-x * heddle::half(3)) : 0; }),
            -7);
}

TEST(Language, HasIntegersOf128Bits) {
  const auto work = [](__int128 x) { return (x * x + (x << 70)) / (x + 12) - x % 1000; };
  EXPECT_TRUE(on_device(__int128{1} << 50, work) == work(__int128{1} << 50));
}

TEST(Language, HasDoubleDouble) {
  const auto tiny = on_device(0x1p-100, [](double x) { return (DoubleDouble(1) + x) - 1; });
  EXPECT_EQ(tiny.high(), 0x1p-100);
  // From exact rational arithmetic.
  const auto [root, third, square] = on_device(2.0, [](DoubleDouble two) {
    return std::array{sqrt(two), 1 / (two + 1), (two + 0x1p-40) * (two - 0x1p-40)};
  });
  EXPECT_EQ(root.high(), 0x1.6a09e667f3bcdp0);
  EXPECT_NEAR(root.low(), -0x1.bdd3413b26456p-54, 0x1p-104);
  EXPECT_EQ(third.high(), 0x1.5555555555555p-2);
  EXPECT_NEAR(third.low(), 0x1.5555555555555p-56, 0x1p-106);
  EXPECT_EQ(square.high(), 4);
  EXPECT_EQ(square.low(), -0x1p-80);
  EXPECT_EQ(on_device(0.0, [](DoubleDouble zero) { return 1 / zero + sqrt(zero); }).high(),
            INFINITY);
}

TEST(Language, HasNestedStructsByValue) {
  struct Rich {
    std::pair<char, double> pair;
    int triple[3];
  };
  Buffer<Rich> values{{{'a', 0.5}, {1, 2, 3}}, {}};
  const auto sum = [](View<const int> view) { return view[0] + view[1] + view[2]; };
  forall(1, [sum, values = values.view()](int) {
    values[1] = values[0];
    values[1].triple[0] = sum({values[0].triple, 3});
  });
  const Rich found = values.to_vector()[1];
  EXPECT_EQ(found.pair, std::pair('a', 0.5));
  EXPECT_EQ(std::vector(found.triple, found.triple + 3), std::vector({6, 2, 3}));
}

TEST(Language, HasLoopsWhoseLengthIsAnArgument) {
  Buffer<double> roots(1000);
  for (const int steps : {10, 100}) {
    forall(roots.indices(), [steps, to = roots.view()](int i) {
      double x = 1 + i % 3;
      for (int step = 0; step < steps; ++step)
        x = (x + 2 / x) / 2;
      to[i] = x;
    });
    for (const double root : roots.to_vector())
      ASSERT_NEAR(root, std::sqrt(2.0), 0x1p-52);
  }
}

TEST(Random, GivesTheKnownAnswersOfRandom123) {
  using Words = std::array<std::uint32_t, 4>;
  const auto philox = [](std::pair<Words, std::uint64_t> input) {
    return heddle::philox(input.first, input.second);
  };
  EXPECT_EQ(on_device(std::pair(Words{}, 0UL), philox),
            Words({0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  EXPECT_EQ(on_device(std::pair(Words{~0U, ~0U, ~0U, ~0U}, ~0UL), philox),
            Words({0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  EXPECT_EQ(on_device(std::pair(Words{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
                                0x299f31d0a4093822UL),
                      philox),
            Words({0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
  heddle::Random random(0);
  EXPECT_EQ(Words({random(), random(), random(), random()}), heddle::philox({}, 0));
  EXPECT_EQ(random(), heddle::philox({1}, 0)[0]);
}

TEST(Random, IsTheSameOnTheHostAndOnDevices) {
  Buffer<float> uniform(3000);
  Buffer<double> normal(3000);
  heddle::fill_uniform(uniform, 42);
  heddle::fill_normal(normal, 42);
  const std::vector uniforms = uniform.to_vector();
  const std::vector normals = normal.to_vector();
  for (int k = 0; k < 3000; ++k) {
    ASSERT_EQ(uniforms[k], heddle::Random(42, k).uniform());
    ASSERT_EQ(normals[k], heddle::Random(42, k).normal<double>());
    heddle::Random random(42, k);
    const double radius = std::sqrt(-2 * std::log(1 - random.uniform<double>()));
    ASSERT_NEAR(normals[k], radius * std::sin((random.uniform<double>() - 0.5) * M_PI), 1e-14);
  }
}

} // namespace
