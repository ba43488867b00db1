#include "api/native/bridge.h"
#include "numerics/kernels/elementwise.h"
#include "numerics/kernels/sparse_rows.h"
#include "numerics/sparse_work.h"

#include <numeric>

namespace heddle::numerics {
namespace {

using enum HostWork::Use;

/// Rows in pieces of about the same number of entries, for workers to share.
struct RowPieces {
  RowPieces(const Sparse& a, Index work_per_entry)
      : a(a), count(std::clamp<Index>((a.entries + a.rows) * work_per_entry >> 14, 1,
                                      8 * host_threads())) {}

  /// Only for a task.
  Index first_row(Index piece) const {
    if (piece == count)
      return a.rows;
    const Index before = (a.entries + a.rows) / count * piece;
    Index low = 0;
    for (Index high = a.rows; low < high;)
      if (const Index middle = std::midpoint(low, high); a.row_list[middle] + middle < before)
        low = middle + 1;
      else
        high = middle;
    return low;
  }

  Sparse a;
  Index count;
};

/// The compiler's own product of complex numbers would test for NaN.
template <class T> T times(T a, T b) {
  if constexpr (is_complex_number<T>)
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
  else
    return a * b;
}

/// The operands are where the host can use them, and lie in any way.
template <class T, class Int>
void multiply_rows(T alpha, const Sparse a, const Matrix x, T beta, const Matrix y, Index first_row,
                   Index end_row) {
  const Int base = a.column_list.base;
  const Int* starts = reinterpret_cast<const Int*>(a.row_list.start);
  const Int* columns = reinterpret_cast<const Int*>(a.column_list.start);
  const T* values = reinterpret_cast<const T*>(a.values);
  const T* from = x.at<T>(0);
  const auto finish = [&](T& target, T total) {
    target = beta == T() ? times(alpha, total) : times(alpha, total) + times(beta, target);
  };

  // A few neighbouring columns share each pass over a row, and stay in registers.
  const auto pass = [&]<int width>(Index row, Index column,
                                   Index stride) __attribute__((always_inline)) {
    T totals[width]{};
    const T* part = from + column * x.column_stride;
#pragma clang loop vectorize(disable) unroll(disable) // Most rows are short.
    for (Index entry = within(starts[row] - base, a.entries + 1),
               end = within(starts[row + 1] - base, a.entries + 1);
         entry < end; ++entry)
#pragma unroll
      for (int lane = 0; lane < width; ++lane)
        totals[lane] +=
            times(values[entry], part[within(columns[entry] - base, x.rows) * stride + lane]);
#pragma unroll
    for (int lane = 0; lane < width; ++lane)
      finish(y.at<T>(0)[row * y.row_stride + (column + lane) * y.column_stride], totals[lane]);
  };
  if (x.columns == 1 && x.row_stride == 1) {
    for (Index row = first_row; row < end_row; ++row)
      pass.template operator()<1>(row, 0, 1);
    return;
  }
  constexpr int width = 64 / sizeof(T);
  for (Index row = first_row; row < end_row; ++row) {
    Index column = 0;
    for (; x.column_stride == 1 && column + width <= x.columns; column += width)
      pass.template operator()<width>(row, column, x.row_stride);
    for (; column < x.columns; ++column)
      pass.template operator()<1>(row, column, x.row_stride);
  }
}

/// One at a time, since entries that are far apart may add to one element.
void multiply_entries(const Factor& alpha, const Sparse& a, const Matrix& x, const Matrix& y,
                      const Options& options) {
  HostWork work(options);
  work.queue([factor = work.reach(alpha, y.type), a = reach(work, a), x = work.reach(x, Reads),
              y = work.reach(y, Updates)] {
    with_working_type(y.type, [&]<class T>(T) {
      const T by = value_of<T>(factor);
      for (Index part = 0; part < y.columns; ++part)
        for_each_entry(a, [&](Index row, Index column, Index entry) {
          element_at<T>(y, row, part) +=
              times(times(by, value_at<T>(a, entry)), element_at<T>(x, column, part));
        });
    });
  });
}

void prefetch_row(const Sparse& a, Index row) {
  const Index first = a.row_list[row];
  __builtin_prefetch(a.column_list.start +
                     first * static_cast<Index>(itemsize(a.column_list.type)));
  __builtin_prefetch(a.values + first * static_cast<Index>(itemsize(a.type)));
}

/// Calls act(column, entry of a, entry of b) for each term of one row of their product.
void for_each_term(const Sparse a, const Sparse b, Index row, auto act) {
  for (Index left = a.row_list[row], end = a.row_list[row + 1]; left < end; ++left) {
    if (constexpr Index ahead = 4; left + ahead < a.entries)
      prefetch_row(b, within(a.column_list[left + ahead], b.rows));
    const Index middle = within(a.column_list[left], b.rows);
    for (Index right = b.row_list[middle], last = b.row_list[middle + 1]; right < last; ++right)
      act(within(b.column_list[right], b.columns), left, right);
  }
}

/// Columns, given in any order and taken out in order. It has a bit for each, and another for each
/// word of those, which is far quicker than sorting.
class ColumnSet {
public:
  explicit ColumnSet(Index columns)
      : words_(columns / 64 + 1), summary_(words_.size() / 64 + 1), used_(summary_.size() + 1) {}

  void add(std::size_t column) {
    std::uint64_t& summary = summary_[column / (64 * 64)];
    used_[used_count_] = column / (64 * 64);
    used_count_ += summary == 0;
    summary |= std::uint64_t{1} << (column / 64 % 64);
    words_[column / 64] |= std::uint64_t{1} << (column % 64);
  }

  void take_each(auto act) {
    const auto take_bits = [](std::uint64_t& word, std::size_t place, auto each) {
      for (std::uint64_t bits = std::exchange(word, 0); bits != 0; bits &= bits - 1)
        each(64 * place + std::countr_zero(bits));
    };
    const std::span used = std::span(used_).first(std::exchange(used_count_, 0));
    std::ranges::sort(used);
    for (const std::size_t part : used)
      take_bits(summary_[part], part,
                [&](std::size_t word) { take_bits(words_[word], word, act); });
  }

private:
  std::vector<std::uint64_t> words_;
  std::vector<std::uint64_t> summary_;
  std::vector<std::size_t> used_; ///< The words of the summary that are not 0.
  std::uint32_t used_count_ = 0;
};

/// Gustavson's method: each row is added up in a dense one.
template <class T>
void multiply_sparse_rows(const Sparse a, const Sparse b, const Sparse c,
                          const std::vector<Index>& starts, Index first_row, Index end_row) {
  std::vector<T> sums(b.columns);
  ColumnSet met(b.columns);
  for (Index row = first_row; row < end_row; ++row) {
    for_each_term(a, b, row, [&](Index column, Index left, Index right) {
      met.add(column);
      sums[column] += times(value_at<T>(a, left), value_at<T>(b, right));
    });
    Index entry = starts[row];
    met.take_each([&](Index column) {
      c.column_list.set(entry, column);
      reinterpret_cast<T*>(c.values)[entry++] = std::exchange(sums[column], T());
    });
    c.row_list.set(row + 1, entry);
  }
}

} // namespace

void multiply(const Factor& alpha, const Sparse& a, const Matrix& x, const Factor& beta,
              const Matrix& y, const Options& options) {
  if (y.size() == 0)
    return;
  if (a.entries == 0 || a.compressed != Sparse::Compressed::Rows) {
    add({0, y}, {beta, y}, y, options);
    return multiply_entries(alpha, a, x, y, options);
  }
  if (!suits_host_libraries(options) || a.is_conjugated || x.is_conjugated ||
      a.row_list.type != a.column_list.type)
    return multiply_rows_with_kernels(alpha, a, x, beta, y, options);
  HostWork work(options);
  const RowPieces pieces(a, y.columns);
  work.queue(pieces.count, [=](Index first, Index end) {
    with_working_type(y.type, [&]<class T>(T) {
      const auto run = a.row_list.type == int64 ? multiply_rows<T, std::int64_t>
                                                : multiply_rows<T, std::int32_t>;
      run(value_of<T>(alpha), a, x, value_of<T>(beta), y, pieces.first_row(first),
          pieces.first_row(end));
    });
  });
}

void multiply(const Sparse& left, const Sparse& right, const std::function<Sparse(Index)>& make,
              const Options& options) {
  // Each piece has a dense row of its own, so there are few.
  const auto for_pieces = [&](HostWork& work, auto act) {
    RowPieces pieces(reach(work, left), 8);
    pieces.count = std::min<Index>(pieces.count, 2 * host_threads());
    work.queue(pieces.count, [=, b = reach(work, right)](Index first, Index end) {
      act(pieces.a, b, pieces.first_row(first), pieces.first_row(end));
    });
    native::choose_stream(options).wait(options.site);
  };
  std::vector<Index> starts(left.rows + 1);
  HostWork counting(options);
  for_pieces(counting, [&](const Sparse a, const Sparse b, Index first_row, Index end_row) {
    std::vector<Index> last_row(b.columns, -1);
    for (Index row = first_row; row < end_row; ++row) {
      Index count = 0;
      for_each_term(a, b, row, [&](Index column, Index, Index) {
        count += std::exchange(last_row[column], row) != row;
      });
      starts[row + 1] = count;
    }
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  const Sparse result = make(starts.back());
  HostWork filling(options);
  for_pieces(filling, [&, c = reach(filling, result, Writes)](const Sparse& a, const Sparse& b,
                                                              Index first_row, Index end_row) {
    if (first_row == 0 && (end_row > 0 || a.rows == 0))
      c.row_list.set(0, 0);
    with_working_type(
        c.type, [&]<class T>(T) { multiply_sparse_rows<T>(a, b, c, starts, first_row, end_row); });
  });
}

} // namespace heddle::numerics
