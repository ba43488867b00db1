// Loops whose threads work together, in groups that share memory and meet at barriers.
#pragma once

#include "launch.h"
#include "view.h"
#include "warp.h"

namespace heddle::native {

/// What one thread of a grouped loop knows. Every thread that has not returned must reach each
/// barrier, and every thread of the group each reduction.
template <int N = 1> class Group {
public:
  template <int... axes>
  Group(const detail::Part& part, Shape<N> count, std::integer_sequence<int, axes...>)
      : count_(count), index_(part.first[3 - N + axes] + Machine::template block<axes>()...),
        size_{Machine::template block_size<axes>()...},
        thread_{Machine::template thread<axes>()...} {}

  /// How many groups there are along an axis, and which this is.
  Index count(int axis = 0) const { return count_[axis]; }
  Index index(int axis = 0) const { return index_[axis]; }
  /// How many threads the group has along an axis, and which this is.
  int size(int axis = 0) const { return size_[axis]; }
  int thread(int axis = 0) const { return thread_[axis]; }
  /// The thread's place among those of all groups.
  Index global(int axis = 0) const { return index(axis) * size(axis) + thread(axis); }

  /// The same as `size` and `thread`, counting through all axes.
  int threads() const {
    int product = 1;
    for (int axis = 0; axis < N; ++axis)
      product *= size_[axis];
    return product;
  }
  int rank() const {
    int result = 0;
    for (int axis = 0; axis < N; ++axis)
      result = result * size_[axis] + thread_[axis];
    return result;
  }

  Warp warp() const {
    const bool is_whole = threads() % lanes == 0 || rank() < threads() / lanes * lanes;
    return {lane(), is_whole ? lanes : threads() % lanes};
  }

  HEDDLE_ANYWHERE void barrier() const { HEDDLE_IN_KERNEL(__heddle_barrier()); }

  // These are barriers too.
  HEDDLE_ANYWHERE int count_if(bool condition) const {
    return HEDDLE_IN_KERNEL(__heddle_barrier_count(condition));
  }
  bool any(bool condition) const { return count_if(condition) != 0; }
  bool all(bool condition) const { return count_if(!condition) == 0; }

  /// Gives every thread the combination of all their values, in the order of their ranks.
  template <class T, class Combine> T reduce(const T& value, Combine combine) const {
    T* totals = warp_totals<T>();
    const T own = warp().reduce(value, combine);
    if (lane() == 0)
      totals[rank() / lanes] = own;
    barrier();
    T total = totals[0];
    for (int other = 1; other * lanes < threads(); ++other)
      total = combine(total, totals[other]);
    barrier();
    return total;
  }

private:
  using Machine = detail::Machine<N>;
  static constexpr int lanes = Warp::max_size;

  HEDDLE_ANYWHERE static int lane() { return HEDDLE_IN_KERNEL(__heddle_lane_index()); }

  template <class T> HEDDLE_ANYWHERE static T* warp_totals() {
#ifdef __HEDDLE_DEVICE_PASS__
    alignas(T) static __attribute__((shared)) unsigned char bytes[lanes * sizeof(T)];
    return reinterpret_cast<T*>(bytes);
#else
    return nullptr;
#endif
  }

  Shape<N> count_;
  Shape<N> index_;
  int size_[N];
  int thread_[N];
};

namespace detail {

inline constexpr Index shared_alignment = 16;

HEDDLE_ANYWHERE inline unsigned char* shared_memory() {
#ifdef __HEDDLE_DEVICE_PASS__
  alignas(shared_alignment) extern __attribute__((shared)) unsigned char heddle_shared_memory[];
  return heddle_shared_memory;
#else
  return nullptr;
#endif
}

template <class T, int N> struct SharedArray {
  int offset;
  Shape<N> shape;

  View<T, N> view() const { return {reinterpret_cast<T*>(shared_memory() + offset), shape}; }
};

} // namespace detail

/// What a grouped loop runs over. `groups` makes one.
template <int N, class... Arrays> struct Groups {
  Shape<N> count;
  Shape<N> size;
  detail::PackOf<Arrays...> arrays{};
  Index shared_bytes = 0;

  /// Gives each group an array of its own, with no initial values. The body gets a view of it.
  template <class T, int M>
  Groups<N, Arrays..., detail::SharedArray<T, M>> with_shared(Shape<M> shape,
                                                              Site site = Site::here()) const {
    static_assert(alignof(T) <= detail::shared_alignment, "shared memory is aligned to 16 bytes");
    constexpr Index beyond_any_device = 1 << 20;
    Index bytes = sizeof(T);
    for (int axis = 0; axis < M; ++axis) {
      if (shape[axis] < 0 || shape[axis] > beyond_any_device ||
          bytes * shape[axis] > beyond_any_device)
        detail::refuse("a group cannot share an array of " + shape.text() + " elements", site);
      bytes *= shape[axis];
    }
    const Index offset = detail::divide_up(shared_bytes, alignof(T)) * alignof(T);
    const detail::SharedArray<T, M> added{static_cast<int>(offset), shape};
    return {count, size,
            arrays.apply([&](const Arrays&... earlier) { return detail::pack(earlier..., added); }),
            offset + bytes};
  }

  template <class T> auto with_shared(Index elements, Site site = Site::here()) const {
    return with_shared<T>(Shape(elements), site);
  }
};

/// `count` groups, each of `size` threads. A group has at most 1024.
template <int N> Groups<N> groups(Shape<N> count, Shape<N> size) { return {count, size}; }
inline Groups<1> groups(Index count, Index size) { return {count, size}; }

/// Enough groups of `size` threads for each index of `shape` to be some thread's `global`.
template <int N> Groups<N> groups_covering(Shape<N> shape, Shape<N> size) {
  for (int axis = 0; axis < N; ++axis)
    if (size[axis] > 0)
      shape[axis] = detail::divide_up(range(shape).axes[axis].count, size[axis]);
  return {shape, size};
}
inline Groups<1> groups_covering(Index count, Index size) {
  return groups_covering(Shape(count), Shape(size));
}

namespace detail {

template <class Body, int N, class... Arrays> struct EachThread {
  Groups<N, Arrays...> groups;
  Body body;

  void operator()(const Part& part) const {
    const Group<N> group(part, groups.count, std::make_integer_sequence<int, N>());
    groups.arrays.apply([&](const Arrays&... arrays) { call(body, group, arrays.view()...); });
  }
};

} // namespace detail

/// Queues a call of `body` for each thread of each group. The body takes a Group<N>, and then a
/// view of each shared array.
template <int N, class... Arrays, class Body>
void forall(const Groups<N, Arrays...>& groups, Body body, const Options& options = {}) {
  using Loop = detail::EachThread<Body, N, Arrays...>;
  const Loop loop{groups, body};
  detail::launch_groups({detail::kernel_for<Loop>(), &loop}, groups.count.padded(),
                        groups.size.padded(), groups.shared_bytes, options);
}

} // namespace heddle::native
