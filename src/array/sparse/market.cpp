// The Matrix Market exchange format, of Boisvert, Pozo and Remington (NIST, 1996).
#include "array/files/lines.h"
#include "array/sparse/assembly.h"

#include <boost/algorithm/string/predicate.hpp>

namespace heddle::arrays::sparse {
namespace {

class MarketReader {
public:
  explicit MarketReader(const InputFile& file) : file_(file), lines_(file) {}

  Matrix read(const MarketFile& options) {
    if (!advance(/*skips_comments=*/false) || !boost::iequals(word(), "%%MatrixMarket"))
      refuse("'{}' does not start with %%MatrixMarket", file_.name());
    choice({"matrix"});
    has_coordinates_ = choice({"array", "coordinate"}) == 1;
    field_ = Field(choice({"real", "double", "integer", "unsigned-integer", "complex", "pattern"}));
    symmetry_ = Symmetry(choice({"general", "symmetric", "skew-symmetric", "hermitian"}));
    if (field_ == Pattern && !has_coordinates_)
      fail("an array cannot be a pattern");
    if (!advance())
      fail("the file ends before the matrix's size");
    read_size(options.max_rows);
    switch (field_) {
    case Integer: return read_entries<std::int64_t>(options.device);
    case Unsigned: return read_entries<std::uint64_t>(options.device);
    case Complex: return read_entries<std::complex<double>>(options.device);
    default: return read_entries<double>(options.device);
    }
  }

private:
  enum Field { Real, Double, Integer, Unsigned, Complex, Pattern };
  enum Symmetry { General, Symmetric, Skew, Hermitian };

  void read_size(Index max_rows) {
    rows_ = number<Index>();
    columns_ = number<Index>();
    if (std::min(rows_, columns_) < 0 || std::max(rows_, columns_) >= INT32_MAX)
      fail("a matrix cannot be {} by {}", rows_, columns_);
    if (rows_ > max_rows)
      fail("{} rows are more than max_rows, which is {}", rows_, max_rows);
    if (symmetry_ != General && rows_ != columns_)
      fail("a matrix of {} by {} cannot have a symmetry", rows_, columns_);
    entries_ = has_coordinates_       ? number<Index>()
               : symmetry_ == General ? rows_ * columns_
                                      : rows_ * (symmetry_ == Skew ? rows_ - 1 : rows_ + 1) / 2;
    end_line();
    if (entries_ < 0 || std::cmp_greater(entries_, file_.size() / 2))
      fail("the file is cut short: {} bytes cannot hold {} entries", file_.size(), entries_);
  }

  template <class T> Matrix read_entries(AnyDevice device) {
    std::vector<Index> places;
    std::vector<T> values;
    const auto first_row_of = [&](Index column) {
      return symmetry_ == General ? 0 : column + (symmetry_ == Skew);
    };
    Index row = first_row_of(0) - 1;
    Index column = 0;
    std::array<bool, 2> has_half{};
    for (Index entry = 0; entry < entries_; ++entry) {
      if (!advance())
        fail("the file is cut short after {} of its {} entries", entry, entries_);
      if (has_coordinates_) {
        row = index(rows_);
        column = index(columns_);
      } else if (++row == rows_) {
        row = first_row_of(++column);
      }
      const T value = field_ == Pattern ? T(1) : element<T>();
      end_line();
      if (!has_coordinates_ && value == T())
        continue;
      places.push_back(row * columns_ + column);
      values.push_back(value);
      if (symmetry_ == General || row == column)
        continue;
      if (has_half[row < column] = true; has_half[row > column])
        fail("a matrix with a symmetry has entries on both sides of its diagonal");
      places.push_back(column * columns_ + row);
      values.push_back(symmetry_ == Skew        ? negated(value)
                       : symmetry_ == Hermitian ? numerics::conjugate(value)
                                                : value);
    }
    if (advance())
      fail("there are more entries than the {} that were declared", entries_);
    return from_places(asarray(places, AnyDtype(), device), asarray(values, AnyDtype(), device),
                       {rows_, columns_});
  }

  static constexpr std::string_view blanks = " \t\f\v";

  /// To the next line that says something.
  bool advance(bool skips_comments = true) {
    while (const std::optional<Line> line = lines_.next()) {
      line_ = *line;
      const std::size_t start = line_.text.find_first_not_of(blanks);
      if (start != std::string_view::npos && !(skips_comments && line_.text[start] == '%'))
        return true;
    }
    return false;
  }

  /// Empty at the end of the line.
  std::string_view word() {
    std::string_view& rest = line_.text;
    rest.remove_prefix(std::min(rest.find_first_not_of(blanks), rest.size()));
    const std::string_view found = rest.substr(0, rest.find_first_of(blanks));
    rest.remove_prefix(found.size());
    return found;
  }

  void end_line() {
    if (const std::string_view extra = word(); !extra.empty())
      fail("{:?} is one word too many", extra.substr(0, 40));
  }

  int choice(std::initializer_list<std::string_view> names) {
    const std::string_view given = word();
    const auto* found =
        std::ranges::find_if(names, [&](auto name) { return boost::iequals(name, given); });
    if (found == names.end())
      fail("{:?} is not one of {}", given.substr(0, 40), fmt::join(std::span(names), ", "));
    return static_cast<int>(found - names.begin());
  }

  template <class T> T number() {
    const std::string_view given = word();
    if (given.empty())
      fail("a number is missing");
    if (const std::optional<T> value = parse_number<T>(given))
      return *value;
    fail("{:?} is not a {}", given.substr(0, 40), name_of(dtype_of<T>()));
  }

  template <class T> T element() {
    if constexpr (numerics::is_complex_number<T>)
      return {number<double>(), number<double>()};
    else
      return number<T>();
  }

  template <class T> T negated(T value) const {
    if constexpr (std::is_integral_v<T>)
      if (T result{}; __builtin_sub_overflow(T(), value, &result))
        fail("the matrix is skew-symmetric, but the negative of {} is not a {}", value,
             name_of(dtype_of<T>()));
    return -value;
  }

  Index index(Index extent) {
    const auto given = number<Index>();
    if (given < 1 || given > extent)
      fail("the index {} is not from 1 to {}", given, extent);
    return given - 1;
  }

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    refuse("{}:{}: {}", file_.name(), line_.number,
           fmt::format(format, std::forward<Args>(args)...));
  }

  const InputFile& file_;
  Lines lines_;
  Line line_{};
  bool has_coordinates_ = true;
  Field field_ = Real;
  Symmetry symmetry_ = General;
  Index rows_ = 0;
  Index columns_ = 0;
  Index entries_ = 0;
};

template <class T> void write_entries(Draft& draft, const Matrix& a, std::string_view field) {
  std::string text = fmt::format("%%MatrixMarket matrix coordinate {} general\n{} {}\n", field,
                                 fmt::join(a.shape(), " "), a.nnz());
  const std::vector<Index> places = places_of(a).to_vector<Index>();
  const std::vector<T> values = a.data().to_vector<T>();
  for (const Index width = a.shape()[1]; const T& value : values) {
    const Index place = places[&value - values.data()];
    const auto out =
        fmt::format_to(std::back_inserter(text), "{} {} ", place / width + 1, place % width + 1);
    if constexpr (numerics::is_complex_number<T>)
      fmt::format_to(out, "{} {}\n", value.real(), value.imag());
    else
      fmt::format_to(out, "{}\n", value);
    if (text.size() > 1 << 20)
      check(draft.append(bytes_of(std::exchange(text, {}))));
  }
  check(draft.append(bytes_of(text)));
}

} // namespace

Matrix load_matrix_market(const std::filesystem::path& path, const MarketFile& options, Site site) {
  const Call call("load_matrix_market", site);
  const InputFile file(path);
  return MarketReader(file).read(options);
}

void save_matrix_market(const std::filesystem::path& path, const Matrix& a, Site site) {
  const Call call("save_matrix_market", site);
  const Dtype type = a.dtype();
  Draft draft = check(Draft::open(path));
  is_complex(type)    ? write_entries<std::complex<double>>(draft, a, "complex")
  : is_floating(type) ? write_entries<double>(draft, a, "real")
  : type == uint64    ? write_entries<std::uint64_t>(draft, a, "unsigned-integer")
                      : write_entries<std::int64_t>(draft, a, "integer");
  check(draft.commit());
}

} // namespace heddle::arrays::sparse
