#include "elements.h"

#include "../scratch.h"
#include "totals.h"

namespace heddle::numerics {
namespace {

using namespace kernels;
using native::detail::divide_up, native::detail::prefers_long_runs, native::detail::settle;

/// Calls finish with the sum of term(index), in one thread of the device. A Total starts as
/// nothing.
template <class Total, class Term, class Finish>
void add_up(Index size, Term term, Finish finish, const Options& options) {
  const int threads = prefers_long_runs(settle(options, nullptr)) ? 32 : 256;
  const Index parts = std::clamp<Index>(divide_up(size, 4096), 1, 1024);
  const Index share = divide_up(size, parts * threads) * threads;
  const auto sum_of = [](const native::Group<>& group, Index first, Index end, const auto& each) {
    Total total{};
    for (Index start = first; start < end; start += group.size())
      if (start + group.thread() < end)
        total = total + each(start + group.thread());
    return group.reduce(total, std::plus());
  };
  Scratch scratch(options);
  Total* totals = scratch.elements<Total>(parts);
  forall(
      native::groups(parts, threads),
      [=](const native::Group<>& group) {
        const Index first = group.index() * share;
        const Total total = sum_of(group, first, std::min(first + share, size), term);
        if (group.thread() == 0)
          totals[group.index()] = total;
      },
      options);
  forall(
      native::groups(1, threads),
      [=](const native::Group<>& group) {
        const Total total = sum_of(group, 0, parts, [&](Index part) { return totals[part]; });
        if (group.thread() == 0)
          finish(total);
      },
      options);
}

template <class T> RealOf<T> size_of(T value) {
  return std::abs(std::real(value)) + std::abs(std::imag(value));
}

/// Blue's three sums of squares, of which those of tiny and huge numbers are scaled.
template <class Real> struct Squares {
  static constexpr bool is_float = sizeof(Real) == 4;
  static constexpr Real tiny_below = is_float ? 0x1p-63 : 0x1p-511;
  static constexpr Real huge_above = is_float ? 0x1p44 : 0x1p486;
  static constexpr Real growth = is_float ? 0x1p75 : 0x1p537;
  static constexpr Real shrinkage = is_float ? 0x1p-84 : 0x1p-538;

  static Squares of(Real value) {
    const bool is_tiny = std::abs(value) < tiny_below;
    const bool is_huge = std::abs(value) > huge_above;
    const Real scaled = value * (is_tiny ? growth : is_huge ? shrinkage : 1);
    const Real square = scaled * scaled;
    return {is_tiny ? square : 0, is_tiny || is_huge ? 0 : square, is_huge ? square : 0};
  }
  Squares operator+(Squares other) const {
    return {tiny + other.tiny, middling + other.middling, huge + other.huge};
  }
  Real root() const {
    return huge > 0 ? std::sqrt(huge + middling * shrinkage * shrinkage) / shrinkage
                    : std::hypot(std::sqrt(middling), std::sqrt(tiny) / growth);
  }

  Real tiny;
  Real middling;
  Real huge;
};

template <class Real> struct Best {
  Best operator+(Best other) const {
    const bool loses = position == 0 || other.score > score ||
                       (!(other.score < score) && other.position < position);
    return other.position != 0 && loses ? other : *this;
  }

  Real score;
  Index position; ///< From 1.
};

/// A functor, so that kernels that finish alike are one.
template <class T> struct Keep {
  void operator()(T total) const { result.set(0, 0, 0, total); }
  Elements<T> result;
};

} // namespace

void dot(const Matrix& x, const Matrix& y, const Matrix& result, const Options& options) {
  with_floating_type(working_type(x.type), [&]<class T>(T) {
    with_plainness<T>({x, y}, [&](auto is_plain) {
      using View = Elements<T, is_plain>;
      add_up<T>(
          x.rows, [a = View(x), b = View(y)](Index row) { return a(0, row, 0) * b(0, row, 0); },
          Keep<T>{result}, options);
    });
  });
}

void length(const Matrix& x, const Matrix& result, const Options& options) {
  with_floating_type(working_type(x.type), [&]<class T>(T) {
    using Total = Squares<RealOf<T>>;
    add_up<Total>(
        x.rows,
        [values = Elements<T>(x)](Index row) {
          const T value = values(0, row, 0);
          return Total::of(std::real(value)) + Total::of(std::imag(value));
        },
        [keep = Keep<RealOf<T>>{result}](Total total) { keep(total.root()); }, options);
  });
}

void sum_of_sizes(const Matrix& x, const Matrix& result, const Options& options) {
  with_floating_type(working_type(x.type), [&]<class T>(T) {
    add_up<RealOf<T>>(
        x.rows, [values = Elements<T>(x)](Index row) { return size_of(values(0, row, 0)); },
        Keep<RealOf<T>>{result}, options);
  });
}

void find_size(Extreme extreme, const Matrix& x, const Matrix& result, const Options& options) {
  with_floating_type(working_type(x.type), [&]<class T>(T) {
    using Total = Best<RealOf<T>>;
    add_up<Total>(
        x.rows,
        [values = Elements<T>(x), sign = extreme == Extreme::Least ? -1 : 1](Index row) {
          return Total{sign * size_of(values(0, row, 0)), row + 1};
        },
        [to = result.start, is_wide = result.type == int64](Total best) {
          is_wide ? write_as(to, 0, best.position)
                  : write_as(to, 0, static_cast<std::int32_t>(best.position));
        },
        options);
  });
}

} // namespace heddle::numerics
