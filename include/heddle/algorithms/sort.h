// Sorts, in place, of buffers or dense views with one axis. All of them keep equal keys in order.
#pragma once

#include "merge_sort.h"
#include "radix_sort.h"

namespace heddle::native {
namespace detail {

template <template <class> class Order, class Key, class Less>
constexpr bool is_order = std::is_same_v<Less, Order<void>> || std::is_same_v<Less, Order<Key>>;

template <class Key, class Value, class Less>
void sort_records(Records<Key, Value> records, Less less, const Options& given) {
  const Options options = settle(given, records.keys.data());
  if constexpr (has_digits<Key> &&
                (is_order<std::less, Key, Less> || is_order<std::greater, Key, Less>))
    if (constexpr Index fewest = 1024; prefers_long_runs(options) && records.keys.size() >= fewest)
      return radix_sort<is_order<std::greater, Key, Less>>(records, options);
  merge_sort(records, records.keys.size(), less, options);
}

} // namespace detail

template <class Keys, class Less = std::less<>>
void sort(const Keys& keys, Less less = {}, const Options& options = {}) {
  detail::sort_records(detail::Records<detail::ValueOf<Keys>, void>{detail::sequence_of(keys)},
                       less, options);
}

/// Each value moves with its key.
template <class Keys, class Values, class Less = std::less<>>
void sort_by_key(const Keys& keys, const Values& values, Less less = {},
                 const Options& options = {}) {
  detail::require_same_shape(keys.shape(), values.shape(), options.site);
  using Records = detail::Records<detail::ValueOf<Keys>, detail::ValueOf<Values>>;
  detail::sort_records(Records{detail::sequence_of(keys), detail::sequence_of(values)}, less,
                       options);
}

template <class Keys, class Less = std::less<>>
void stable_sort(const Keys& keys, Less less = {}, const Options& options = {}) {
  native::sort(keys, less, options);
}

template <class Keys, class Values, class Less = std::less<>>
void stable_sort_by_key(const Keys& keys, const Values& values, Less less = {},
                        const Options& options = {}) {
  sort_by_key(keys, values, less, options);
}

} // namespace heddle::native
