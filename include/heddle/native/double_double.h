// Numbers that C++ has no standard name for.
#pragma once

#include <cmath>

namespace heddle::native {

/// IEEE 754's binary16.
using half = _Float16;

/// The unevaluated sum of two doubles: about 104 significant bits, with the range of a double.
/// Its sum and product are those analysed by Joldes, Muller and Popescu (2017).
class DoubleDouble {
public:
  constexpr DoubleDouble(double value = 0) : high_(value), low_(0) {}

  /// The nearest double, and what that leaves out.
  constexpr double high() const { return high_; }
  constexpr double low() const { return low_; }
  constexpr explicit operator double() const { return high_; }

  friend DoubleDouble operator-(DoubleDouble x) { return {-x.high_, -x.low_}; }

  friend DoubleDouble operator+(DoubleDouble x, DoubleDouble y) {
    const DoubleDouble highs = sum(x.high_, y.high_);
    const DoubleDouble lows = sum(x.low_, y.low_);
    const DoubleDouble most = ordered_sum(highs.high_, highs.low_ + lows.high_);
    return refine(highs.high_, ordered_sum(most.high_, most.low_ + lows.low_));
  }

  friend DoubleDouble operator-(DoubleDouble x, DoubleDouble y) { return x + -y; }

  friend DoubleDouble operator*(DoubleDouble x, DoubleDouble y) {
    const DoubleDouble highs = product(x.high_, y.high_);
    const double rest = std::fma(x.low_, y.high_, std::fma(x.high_, y.low_, x.low_ * y.low_));
    return refine(highs.high_, ordered_sum(highs.high_, highs.low_ + rest));
  }

  friend DoubleDouble operator/(DoubleDouble x, DoubleDouble y) {
    const double first = x.high_ / y.high_;
    const DoubleDouble rest = x - y * first;
    const double second = rest.high_ / y.high_;
    return refine(first, ordered_sum(first, second) + (rest - y * second).high_ / y.high_);
  }

  friend DoubleDouble sqrt(DoubleDouble x) {
    const double root = std::sqrt(x.high_);
    return refine(root, ordered_sum(root, (std::fma(-root, root, x.high_) + x.low_) / (2 * root)));
  }

  friend DoubleDouble abs(DoubleDouble x) { return std::signbit(x.high_) ? -x : x; }

  DoubleDouble& operator+=(DoubleDouble y) { return *this = *this + y; }
  DoubleDouble& operator-=(DoubleDouble y) { return *this = *this - y; }
  DoubleDouble& operator*=(DoubleDouble y) { return *this = *this * y; }
  DoubleDouble& operator/=(DoubleDouble y) { return *this = *this / y; }

  friend bool operator==(DoubleDouble x, DoubleDouble y) {
    return x.high_ == y.high_ && x.low_ == y.low_;
  }
  friend bool operator!=(DoubleDouble x, DoubleDouble y) { return !(x == y); }
  friend bool operator<(DoubleDouble x, DoubleDouble y) {
    return x.high_ < y.high_ || (x.high_ == y.high_ && x.low_ < y.low_);
  }
  friend bool operator>(DoubleDouble x, DoubleDouble y) { return y < x; }
  friend bool operator<=(DoubleDouble x, DoubleDouble y) { return x < y || x == y; }
  friend bool operator>=(DoubleDouble x, DoubleDouble y) { return y <= x; }

private:
  constexpr DoubleDouble(double high, double low) : high_(high), low_(low) {}

  // These three are exact.
  static DoubleDouble sum(double x, double y) {
    const double total = x + y;
    const double share_of_y = total - x;
    return {total, (x - (total - share_of_y)) + (y - share_of_y)};
  }

  static DoubleDouble ordered_sum(double larger, double smaller) {
    const double total = larger + smaller;
    return {total, smaller - (total - larger)};
  }

  static DoubleDouble product(double x, double y) {
    const double rounded =
        std::fma(x, y, 0.0); // Unlike x * y, no compiler fuses it with a later sum.
    return {rounded, std::fma(x, y, -rounded)};
  }

  /// Corrections turn infinities, and quotients by zero, into NaN. The rough result is right then.
  static DoubleDouble refine(double rough, DoubleDouble exact) {
    return std::isnan(exact.high_ + exact.low_) ? rough : exact;
  }

  double high_;
  double low_;
};

} // namespace heddle::native
