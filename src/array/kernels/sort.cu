#include "kernels.h"

#include <heddle/heddle.h>

namespace heddle::arrays::kernels {
namespace {

template <class Key, class Value> void sort_as(const Rows& rows, const native::Options& given) {
  using namespace native::detail;
  const Index size = rows.rows * rows.length;
  Records<Key, Value> records{{reinterpret_cast<Key*>(rows.keys), size}};
  if constexpr (!std::is_void_v<Value>)
    records.values = {reinterpret_cast<Value*>(rows.positions), size};
  const native::Options options = settle(given, nullptr);
  if (constexpr Index long_row = 1 << 13;
      rows.rows > 1 && (rows.length < long_row || !prefers_long_runs(options)))
    return merge_sort(records, rows.length, std::less(), options);
  for (Index first = 0; first < size; first += rows.length)
    sort_records(records.part(first, rows.length), std::less(), options);
}

template <class Key> void sort_keys(const Rows& rows, const native::Options& options) {
  rows.positions ? sort_as<Key, Index>(rows, options) : sort_as<Key, void>(rows, options);
}

} // namespace

void sort_rows(const Rows& rows, const native::Options& options) {
  rows.key_type == uint32 ? sort_keys<std::uint32_t>(rows, options)
                          : sort_keys<std::uint64_t>(rows, options);
}

} // namespace heddle::arrays::kernels
