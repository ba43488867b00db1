// How a loop's body becomes a kernel. Programs keep these layouts in their binaries.
#pragma once

#include "devices.h"
#include "range.h"

#include <limits>
#include <utility>

namespace heddle::native::detail {

/// A loop that is too large for one launch takes several. This is one's share, in indices or in
/// groups, for three axes.
struct Part {
  Index first[3];
  int count[3];
  int skipped; ///< At the start of the last axis, so that the rest is aligned.
};

/// A kernel, by the address that stands for it, and the body to give it.
struct Call {
  const void* kernel;
  const void* body;
};

/// `first` is the first index of a dense last axis, and otherwise 0.
HEDDLE_API void launch_indices(Call call, Shape<3> counts, Index first, const Options& options);
HEDDLE_API void launch_groups(Call call, Shape<3> counts, Shape<3> size, Index shared_bytes,
                              const Options& options);

/// Like std::tuple, but passed as plain bytes.
template <class Positions, class... T> struct Pack;

template <std::size_t position, class T> struct Slot {
  T value;
};

template <std::size_t... positions, class... T>
struct Pack<std::index_sequence<positions...>, T...> : Slot<positions, T>... {
  template <class Function> decltype(auto) apply(Function function) const {
    return function(Slot<positions, T>::value...);
  }
};

template <class... T> using PackOf = Pack<std::index_sequence_for<T...>, T...>;

template <class... T> PackOf<T...> pack(const T&... values) { return {{values}...}; }

template <class... T> struct Types {};

template <class Result, class Class, class... T> Types<T...> parameters_of(Result (Class::*)(T...));
template <class Result, class Class, class... T>
Types<T...> parameters_of(Result (Class::*)(T...) const);

template <class T>
using IntegerOrIndex =
    std::conditional_t<std::is_integral_v<std::decay_t<T>>, std::decay_t<T>, Index>;

template <int position> Index index_parameter(...);
template <int position, class First, class... Rest> auto index_parameter(Types<First, Rest...>) {
  if constexpr (position == 0)
    return IntegerOrIndex<First>();
  else
    return decltype(index_parameter<position - 1>(Types<Rest...>()))();
}

/// The type in which `Body` takes its index for an axis. An int is faster than an Index.
template <class Body, int axis, class = void> struct IndexFor {
  using Type = Index;
};
template <class Body, int axis>
struct IndexFor<Body, axis, std::void_t<decltype(parameters_of(&Body::operator()))>> {
  using Type = decltype(index_parameter<axis>(parameters_of(&Body::operator())));
};

template <class Int> void require_to_fit(Axis axis, Site site) {
  using Limits = std::numeric_limits<Int>;
  for (const Index index : {axis[0], axis[axis.count - 1]})
    if (index < 0 ? !Limits::is_signed || Int(index) != index
                  : Int(index) < 0 || Index(Int(index)) != index)
      refuse("the index " + std::to_string(index) +
                 " does not fit the loop's parameter; make that a heddle::Index",
             site);
}

/// `range` is not empty.
template <class Body, int N, Layout layout, int... axes>
void require_to_fit(const Range<N, layout>& range, std::integer_sequence<int, axes...>, Site site) {
  (require_to_fit<typename IndexFor<Body, axes>::Type>(range.axes[axes], site), ...);
}

// The compiler knows this name, and reports what a mutable callable would write to itself.
template <class Callable, class... Arguments>
decltype(auto) call_on_copy(Callable callable, const Arguments&... arguments) {
  return callable(arguments...);
}

template <class Callable, class... Arguments>
decltype(auto) call(const Callable& callable, const Arguments&... arguments) {
  static_assert(std::is_class_v<Callable>,
                "a function's address means nothing to a device; call it from a lambda");
  if constexpr (std::is_invocable_v<const Callable&, const Arguments&...>)
    return callable(arguments...);
  else
    return call_on_copy<Callable>(callable, arguments...);
}

/// The machine's coordinates for a loop of N axes, of which the last is the machine's x. They are
/// constants on the host, where no kernel runs.
template <int N> struct Machine {
  template <int axis> static constexpr unsigned dimension = N - 1 - axis;

#ifdef __HEDDLE_DEVICE_PASS__
  template <int axis> HEDDLE_ANYWHERE static int thread() {
    return __heddle_thread_index(dimension<axis>);
  }
  template <int axis> HEDDLE_ANYWHERE static int block() {
    return __heddle_block_index(dimension<axis>);
  }
  template <int axis> HEDDLE_ANYWHERE static int block_size() {
    return __heddle_block_size(dimension<axis>);
  }
#else
  template <int axis> static int thread() { return 0; }
  template <int axis> static int block() { return 0; }
  template <int axis> static int block_size() { return 1; }
#endif

  template <int axis> static int position() {
    return block<axis>() * block_size<axis>() + thread<axis>();
  }
};

/// A body, and the range to call it for.
template <int N, Layout layout, class Body> struct EachIndex {
  Range<N, layout> range;
  Body body;

  void operator()(const Part& part) const { run(part, std::make_integer_sequence<int, N>()); }

  /// Calls the body for the indices that are `offsets` beyond the positions `bases`.
  template <int... axes>
  decltype(auto) at(const Index (&bases)[N], const int (&offsets)[N],
                    std::integer_sequence<int, axes...>) const {
    static_assert(std::is_invocable_v<Body&, typename IndexFor<Body, axes>::Type...>,
                  "a loop's body takes one integer for each axis of its range");
    return call(body, index<axes>(bases[axes], offsets[axes])...);
  }

  void launch(const void* kernel, const Options& options) const {
    if (range.empty())
      return;
    require_valid(options.site);
    launch_indices({kernel, this}, range.shape().padded(),
                   layout == Layout::Dense ? range.axes[N - 1].first : 0, options);
  }

  void require_valid(Site site) const {
    require_to_fit<Body>(range, std::make_integer_sequence<int, N>(), site);
  }

private:
  template <int... axes>
  void run(const Part& part, std::integer_sequence<int, axes...> sequence) const {
    const int offsets[] = {Machine<N>::template position<axes>()...};
    const auto is_within = [&](int axis) {
      const int skipped = axis == N - 1 ? part.skipped : 0;
      return unsigned(offsets[axis] - skipped) < unsigned(part.count[3 - N + axis] - skipped);
    };
    if ((is_within(axes) && ...))
      at({part.first[3 - N + axes]...}, offsets, sequence);
  }

  template <int axis> auto index(Index base, int offset) const {
    using Int = typename IndexFor<Body, axis>::Type;
    if constexpr (axis == N - 1 && layout == Layout::Dense)
      return static_cast<Int>(static_cast<Int>(range.axes[axis].first + base) +
                              static_cast<Int>(offset));
    else
      return static_cast<Int>(range.axes[axis][base + offset]);
  }
};

#ifdef __HEDDLE_NATIVE__
// The compiler knows this name too, and checks each Body that it is given.
template <class Body> __attribute__((global)) void kernel(Part part, Body body) { body(part); }

template <class Body> const void* kernel_for() {
  return reinterpret_cast<const void*>(&kernel<Body>);
}
#endif

} // namespace heddle::native::detail
