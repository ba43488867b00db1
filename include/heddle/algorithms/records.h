#pragma once

#include "common.h"

namespace heddle::native::detail {

/// What a sort moves: keys, and unless Value is void, a value with each.
template <class Key, class Value> struct Records {
  static constexpr bool has_values = !std::is_void_v<Value>;
  using Stored = std::conditional_t<has_values, Value, char>;

  View<Key> keys;
  View<Stored> values{};

  Records part(Index first, Index count) const {
    return {{keys.data() + first, count},
            has_values ? View<Stored>(values.data() + first, count) : values};
  }

  void take(Index place, const Records& from, Index index) const {
    keys[place] = from.keys[index];
    if constexpr (has_values)
      values[place] = from.values[index];
  }

  void swap(Index left, Index right) const {
    std::swap(keys[left], keys[right]);
    if constexpr (has_values)
      std::swap(values[left], values[right]);
  }
};

/// Lets a sort's passes go back and forth between its records and a second place.
template <class Key, class Value> class Shuttle {
  using Side = Records<Key, Value>;

public:
  Shuttle(Side records, const Options& options)
      : spare_keys_(scratch<Key>(records.keys.size(), options)),
        spare_values_(scratch<typename Side::Stored>(records.values.size(), options)),
        from_(records), to_{spare_keys_.view(), spare_values_.view()} {}

  Side from() const { return from_; }
  Side to() const { return to_; }
  void turn() { std::swap(from_, to_); }

  /// Brings the records home, if they are away.
  void finish(const Options& options) const {
    if (from_.keys.data() != spare_keys_.data())
      return;
    copy_async(from_.keys, to_.keys, options);
    copy_async(from_.values, to_.values, options);
  }

private:
  Buffer<Key> spare_keys_;
  Buffer<typename Side::Stored> spare_values_;
  Side from_;
  Side to_;
};

} // namespace heddle::native::detail
