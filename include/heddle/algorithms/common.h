// What the algorithms share. Each takes buffers or views, and by default runs on the device that
// has the first of them.
#pragma once

#include "../native/buffer.h"
#include "../native/forall.h"
#include "../native/group.h"

#include <algorithm>
#include <functional>

namespace heddle::native::detail {

template <class Source> using ValueOf = typename Source::value_type;

template <class Source> auto sequence_of(const Source& source) {
  static_assert(Source::rank == 1, "this algorithm needs one axis; use flat() or a slice");
  return view_of(source);
}

/// Memory for the steps of one algorithm. Its end waits for them.
template <class T> Buffer<T> scratch(Index count, const Options& options) {
  return {allocate_scratch(count, sizeof(T), options), count};
}

inline bool prefers_long_runs(const Options& options) {
  return options.stream->device().prefers_long_runs();
}

template <class Left, class Right> void require_apart(Left input, Right output, Site site) {
  const auto bounds = [](auto view) {
    const auto first = reinterpret_cast<std::uintptr_t>(view.data());
    const auto last =
        reinterpret_cast<std::uintptr_t>(view.data() + (view.size() - 1) * view.stride(0));
    return std::pair(std::min(first, last), std::max(first, last));
  };
  require(input.empty() || output.empty() || bounds(input).second < bounds(output).first ||
              bounds(output).second < bounds(input).first,
          "this algorithm's output cannot overlap its input", site);
}

/// A sequence, cut into runs of one length, but for the last.
struct Runs {
  Index elements;
  int length;

  Index count() const { return divide_up(elements, length); }
  Index first(Index run) const { return run * length; }
  int size(Index run) const {
    return static_cast<int>(std::min<Index>(length, elements - first(run)));
  }
};

/// For loops in which each index is a long run, which on a CPU a worker should take alone.
inline Options one_by_one(Options options) {
  options.grain = prefers_long_runs(options) ? 1 : 0;
  return options;
}

/// Calls `body` with each index, and a whole warp to work on it.
template <class Body> struct EachWarp {
  Index count;
  Body body;

  void operator()(const Group<>& group) const {
    const int warps = group.size() / Warp::max_size;
    const Index index = group.index() * warps + (warps == 1 ? 0 : group.thread() / Warp::max_size);
    if (index < count)
      body(index, Warp(group.warp().lane(), Warp::max_size));
  }
};

template <class Body> void for_each_warp(Index count, Body body, const Options& options) {
  const int warps = prefers_long_runs(options) ? 1 : 4;
  forall(groups(divide_up(count, warps), warps * Warp::max_size), EachWarp<Body>{count, body},
         options);
}

/// Waits for elements, and gives them to the host. They need no default constructor.
template <class T> class Fetched {
public:
  Fetched(View<T> source, const Options& options) : slots_(source.size()) {
    copy(source, View(begin(), source.size()), options);
  }

  T* begin() { return reinterpret_cast<T*>(slots_.data()); }
  T& operator[](Index index) { return begin()[index]; }

private:
  struct alignas(T) Slot {
    std::byte bytes[sizeof(T)];
  };

  std::vector<Slot> slots_;
};

} // namespace heddle::native::detail
