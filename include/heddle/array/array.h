#pragma once

#include "values.h"

#include <iosfwd>

namespace heddle::arrays {

struct Node;
struct Region;
struct Subscript;
class Selection;

/// A value: changing an array changes no copy of it, and no result that was computed from it.
/// Copies are cheap, and elements are computed only when something needs them.
class HEDDLE_API Array {
public:
  /// It can only be assigned to, like one that has been moved from.
  Array() = default;
  Array(const Array&) = default;
  Array(Array&&) noexcept = default;
  Array& operator=(const Array&) & = default;
  Array& operator=(Array&&) & noexcept = default;

  Dtype dtype() const;
  Device device() const;
  Shape shape() const;
  Index extent(int axis, Site site = Site::here()) const;
  int ndim() const;
  Index size() const;

  /// With its axes in the opposite order.
  Array T() const;
  /// A copy on another device, or else the same array.
  Array to(Device device, Site site = Site::here()) const;

  /// NumPy's `a[i, j]`, for reading and for assignment. A list gives more than six subscripts.
  Array operator()(const Subscript& i, const Subscript& j, const Subscript& k, const Subscript& l,
                   const Subscript& m, const Subscript& n) const&;
  Selection operator()(const Subscript& i, const Subscript& j, const Subscript& k,
                       const Subscript& l, const Subscript& m, const Subscript& n) &;
  Array operator()(const std::vector<Subscript>& subscripts) const&;
  Selection operator()(const std::vector<Subscript>& subscripts) &;

  /// Queues the work that computes its elements, which it then keeps.
  const Array& eval(Site site = Site::here()) const;
  /// Also waits for the device.
  const Array& wait(Site site = Site::here()) const;

  /// The only element, converted as by `astype`.
  template <class T> T item(Site site = Site::here()) const {
    T value{};
    copy_to(&value, 1, site);
    return value;
  }
  explicit operator bool() const { return item<bool>({}); }
  Array operator!() const;

  /// The elements, row after row, converted as by `astype`.
  template <class T> std::vector<T> to_vector(Site site = Site::here()) const {
    if constexpr (std::is_same_v<T, bool>) {
      const auto truths = std::make_unique<bool[]>(size());
      copy_to(truths.get(), size(), site);
      return std::vector<bool>(truths.get(), truths.get() + size());
    } else {
      std::vector<T> values(size());
      copy_to(values.data(), size(), site);
      return values;
    }
  }
  template <class T> void copy_to(T* values, Index count, Site site = Site::here()) const {
    copy_to(reinterpret_cast<std::byte*>(values), count, dtype_of<T>(), site);
  }
  void copy_to(std::byte* values, Index count, Dtype type, Site site = Site::here()) const;

private:
  friend struct Graph;
  std::shared_ptr<Node> node_;
};

/// What a function takes: an array or a scalar, and the line to blame if it does not fit.
struct Operand {
  Operand(Array array, Site site = Site::here()) : value(std::move(array)), site(site) {}
  template <class T, detail::If<detail::is_element<T> || std::is_same_v<T, Scalar>> = true>
  Operand(T number, Site site = Site::here()) : value(Scalar(number)), site(site) {}

  std::variant<Array, Scalar> value;
  Site site;
};

/// An index, a slice, `newaxis`, `ellipsis`, an array of indices, or a mask.
struct Subscript {
  Subscript() = default;
  template <class Int, detail::If<std::is_integral_v<Int> && !std::is_same_v<Int, bool>> = true>
  Subscript(Int index, Site site = Site::here())
      : value(detail::saturated<Index>(index)), site(site) {}
  Subscript(Slice slice, Site site = Site::here()) : value(slice), site(site) {}
  Subscript(NewAxis axis, Site site = Site::here()) : value(axis), site(site) {}
  Subscript(Ellipsis rest, Site site = Site::here()) : value(rest), site(site) {}
  Subscript(Array array, Site site = Site::here()) : value(std::move(array)), site(site) {}

  std::variant<std::monostate, Index, Slice, NewAxis, Ellipsis, Array> value;
  Site site{};
};

/// The elements that subscripts have picked. `a(...) = values` changes `a`, but a selection that
/// has been given a name is an array like any other.
class HEDDLE_API Selection : public Array {
public:
  Selection(const Selection&) = default;
  Selection(Selection&&) noexcept = default;
  Selection& operator=(const Selection&) & = default;
  Selection& operator=(Array other) & noexcept {
    Array::operator=(std::move(other));
    return *this;
  }

  /// The values are broadcast, and converted as by `astype`. Where an index repeats, the last wins.
  Array& operator=(Operand values) &&; // NOLINT(misc-unconventional-assign-operator)

private:
  friend class Array;
  Selection(Array& owner, std::shared_ptr<const Region> region);

  Array* owner_;
  std::shared_ptr<const Region> region_;
};

inline Array Array::operator()(const Subscript& i, const Subscript& j = {}, const Subscript& k = {},
                               const Subscript& l = {}, const Subscript& m = {},
                               const Subscript& n = {}) const& {
  return (*this)(std::vector{i, j, k, l, m, n});
}

inline Selection Array::operator()(const Subscript& i, const Subscript& j = {},
                                   const Subscript& k = {}, const Subscript& l = {},
                                   const Subscript& m = {}, const Subscript& n = {}) & {
  return (*this)(std::vector{i, j, k, l, m, n});
}

/// Much as NumPy prints. Beyond 1000 elements, only the ends of each axis are shown.
HEDDLE_API std::string to_string(Operand x);
/// Such as "(480, 640)".
HEDDLE_API std::string to_string(const Shape& shape);
HEDDLE_API std::ostream& operator<<(std::ostream& stream, const Array& x);
HEDDLE_API std::ostream& operator<<(std::ostream& stream, const Shape& shape);
HEDDLE_API std::ostream& operator<<(std::ostream& stream, Dtype type);

} // namespace heddle::arrays
