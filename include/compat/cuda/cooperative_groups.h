// Cooperative groups: the grid, the block, tiles of it, and lanes that happen to be together.
#pragma once
#define _COOPERATIVE_GROUPS_H_

#if defined(__CUDA__)

namespace heddle::groups {

HEDDLE_INLINE unsigned rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
HEDDLE_INLINE unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }
HEDDLE_INLINE unsigned long long grid_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
HEDDLE_INLINE unsigned long long rank_in_grid() {
  return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

HEDDLE_INLINE unsigned low_lanes(unsigned count) { return count < 32 ? (1U << count) - 1 : ~0U; }

/// The lane of `mask` that has `rank` others below it, or 31 if there is none.
HEDDLE_INLINE unsigned lane_of_rank(unsigned mask, unsigned rank) {
  unsigned lane = 0;
#pragma unroll
  for (unsigned step = 16; step != 0; step /= 2)
    lane += unsigned(__popc(mask & low_lanes(lane + step))) <= rank ? step : 0;
  return lane;
}

/// A barrier in memory, for warps or for blocks. It starts as zeros.
struct Gate {
  unsigned arrived;
  unsigned round;

  HEDDLE_INLINE unsigned current_round() const {
    return *static_cast<const volatile unsigned*>(&round);
  }
  HEDDLE_INLINE void arrive(unsigned parties) {
    __threadfence();
    if (atomicInc(&arrived, parties - 1) == parties - 1) {
      __threadfence();
      atomicAdd(&round, 1);
    }
  }
  HEDDLE_INLINE void wait(unsigned joined_round) const {
    while (current_round() == joined_round) {
    }
    __threadfence();
  }
};

/// The runtime lets only one cooperative launch of a module run at a time.
HEDDLE_INTRINSIC Gate* grid_gate() {
  static __device__ Gate gate;
  return &gate;
}

/// One for each tile of several warps, numbered as a binary heap.
constexpr unsigned tile_gate_count = 32;
HEDDLE_INTRINSIC Gate* tile_gates() {
  __shared__ Gate gates[tile_gate_count];
  return gates;
}

HEDDLE_INLINE unsigned arrive_at_grid_gate(Gate& gate) {
  __syncthreads();
  if (rank_in_block() != 0)
    return 0;
  const unsigned round = gate.current_round();
  gate.arrive(grid_blocks());
  return round;
}

HEDDLE_INLINE void wait_at_grid_gate(const Gate& gate, unsigned round) {
  if (rank_in_block() == 0)
    gate.wait(round);
  __syncthreads();
}

HEDDLE_INLINE void pass_tile_gate(Gate& gate, unsigned threads) {
  const unsigned round = gate.current_round();
  __syncwarp();
  if (__heddle_lane_index() == 0)
    gate.arrive(threads / 32);
  gate.wait(round);
}

} // namespace heddle::groups

namespace cooperative_groups {

/// Any group. The classes below hide these members with ones that need no test of the kind.
class thread_group {
public:
  HEDDLE_INLINE void sync() const {
    using namespace heddle::groups;
    switch (kind_) {
    case Kind::Lanes: return __syncwarp(mask_);
    case Kind::Warps: return pass_tile_gate(*gate_, size_);
    case Kind::Block: return __syncthreads();
    case Kind::Grid: return wait_at_grid_gate(*gate_, arrive_at_grid_gate(*gate_));
    }
  }
  HEDDLE_INLINE unsigned long long thread_rank() const { return rank_; }
  HEDDLE_INLINE unsigned long long num_threads() const { return size_; }
  HEDDLE_INLINE unsigned long long size() const { return size_; }

protected:
  enum class Kind { Lanes, Warps, Block, Grid };
  friend class coalesced_group;

  HEDDLE_INLINE thread_group(Kind kind, unsigned long long rank, unsigned long long size,
                             unsigned mask = ~0U, heddle::groups::Gate* gate = nullptr)
      : kind_(kind), mask_(mask), rank_(rank), size_(size), gate_(gate) {}

  Kind kind_;
  unsigned mask_;
  unsigned long long rank_;
  unsigned long long size_;
  heddle::groups::Gate* gate_;
  unsigned meta_rank_ = 0;
  unsigned meta_size_ = 1;
};

class grid_group : public thread_group {
public:
  using arrival_token = unsigned;

  HEDDLE_INTRINSIC grid_group()
      : thread_group(Kind::Grid, thread_rank(), size(), ~0U, heddle::groups::grid_gate()) {}

  HEDDLE_INLINE void sync() const { barrier_wait(barrier_arrive()); }
  HEDDLE_INLINE arrival_token barrier_arrive() const {
    return heddle::groups::arrive_at_grid_gate(*gate_);
  }
  HEDDLE_INLINE void barrier_wait(arrival_token token) const {
    heddle::groups::wait_at_grid_gate(*gate_, token);
  }

  static HEDDLE_INLINE bool is_valid() { return true; }
  static HEDDLE_INLINE unsigned long long block_rank() { return heddle::groups::rank_in_grid(); }
  static HEDDLE_INLINE unsigned long long num_blocks() { return heddle::groups::grid_blocks(); }
  static HEDDLE_INLINE unsigned long long thread_rank() {
    return block_rank() * heddle::groups::block_threads() + heddle::groups::rank_in_block();
  }
  static HEDDLE_INLINE unsigned long long num_threads() {
    return num_blocks() * heddle::groups::block_threads();
  }
  static HEDDLE_INLINE unsigned long long size() { return num_threads(); }
  static HEDDLE_INLINE dim3 block_index() { return blockIdx; }
  static HEDDLE_INLINE dim3 dim_blocks() { return gridDim; }
  static HEDDLE_INLINE dim3 group_dim() { return gridDim; }
  static HEDDLE_INLINE dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }
  static HEDDLE_INLINE dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
};

class thread_block : public thread_group {
public:
  struct arrival_token {};

  HEDDLE_INLINE thread_block() : thread_group(Kind::Block, thread_rank(), size()) {}

  static HEDDLE_INLINE void sync() { __syncthreads(); }
  static HEDDLE_INLINE arrival_token barrier_arrive() { return {}; }
  static HEDDLE_INLINE void barrier_wait(arrival_token) { sync(); }
  static HEDDLE_INLINE unsigned thread_rank() { return heddle::groups::rank_in_block(); }
  static HEDDLE_INLINE unsigned num_threads() { return heddle::groups::block_threads(); }
  static HEDDLE_INLINE unsigned size() { return num_threads(); }
  static HEDDLE_INLINE dim3 group_index() { return blockIdx; }
  static HEDDLE_INLINE dim3 thread_index() { return threadIdx; }
  static HEDDLE_INLINE dim3 group_dim() { return blockDim; }
  static HEDDLE_INLINE dim3 dim_threads() { return blockDim; }
};

/// Some lanes of one warp.
class coalesced_group : public thread_group {
public:
  explicit HEDDLE_INLINE coalesced_group(unsigned mask, unsigned meta_rank = 0,
                                         unsigned meta_size = 1)
      : thread_group(Kind::Lanes, __popc(mask & heddle::groups::low_lanes(__heddle_lane_index())),
                     __popc(mask), mask) {
    meta_rank_ = meta_rank;
    meta_size_ = meta_size;
  }

  /// The tile of `threads`, at most 32, that the caller has in `parent`.
  static HEDDLE_INLINE coalesced_group tile_of(const thread_group& parent, unsigned threads) {
    using namespace heddle::groups;
    const bool is_sparse = parent.kind_ == Kind::Lanes;
    const unsigned rank = parent.kind_ == Kind::Grid ? rank_in_block() : parent.rank_;
    const unsigned size = parent.kind_ == Kind::Grid ? block_threads() : parent.size_;
    const unsigned first = rank / threads * threads, count = min(threads, size - first);
    const unsigned first_lane = is_sparse ? lane_of_rank(parent.mask_, first) : first % 32;
    const unsigned last_lane =
        is_sparse ? lane_of_rank(parent.mask_, first + count - 1) : first_lane + count - 1;
    return coalesced_group(parent.mask_ & low_lanes(last_lane + 1) & ~low_lanes(first_lane),
                           rank / threads, (size + threads - 1) / threads);
  }

  HEDDLE_INLINE void sync() const { __syncwarp(mask_); }
  HEDDLE_INLINE unsigned thread_rank() const { return rank_; }
  HEDDLE_INLINE unsigned num_threads() const { return size_; }
  HEDDLE_INLINE unsigned size() const { return size_; }
  HEDDLE_INLINE unsigned meta_group_rank() const { return meta_rank_; }
  HEDDLE_INLINE unsigned meta_group_size() const { return meta_size_; }
  HEDDLE_INLINE unsigned get_mask() const { return mask_; }

  template <class Value> HEDDLE_INLINE Value shfl(Value value, unsigned rank) const {
    return heddle::builtin::shuffle<__heddle_shuffle_index>(
        mask_, value, heddle::groups::lane_of_rank(mask_, rank < size() ? rank : thread_rank()),
        32);
  }
  template <class Value> HEDDLE_INLINE Value shfl_up(Value value, unsigned delta) const {
    return shfl(value, thread_rank() - delta);
  }
  template <class Value> HEDDLE_INLINE Value shfl_down(Value value, unsigned delta) const {
    return shfl(value, thread_rank() + delta);
  }
  HEDDLE_INLINE int any(int predicate) const { return __any_sync(mask_, predicate); }
  HEDDLE_INLINE int all(int predicate) const { return __all_sync(mask_, predicate); }
  HEDDLE_INLINE unsigned ballot(int predicate) const {
    return ranks_of(__ballot_sync(mask_, predicate));
  }
  template <class Value> HEDDLE_INLINE unsigned match_any(Value value) const {
    return ranks_of(__match_any_sync(mask_, value));
  }
  template <class Value> HEDDLE_INLINE unsigned match_all(Value value, int& matched) const {
    return ranks_of(__match_all_sync(mask_, value, &matched));
  }

private:
  HEDDLE_INLINE unsigned ranks_of(unsigned lanes) const {
    unsigned ranks = 0;
    for (unsigned rest = mask_, rank = 0; rest != 0; rest &= rest - 1, ++rank)
      ranks |= unsigned((lanes & rest & -rest) != 0) << rank;
    return ranks;
  }
};

template <unsigned threads, class Parent = void> class thread_block_tile;

template <unsigned threads> class thread_block_tile<threads, void> : public thread_group {
  static_assert(threads != 0 && threads <= 1024 && (threads & (threads - 1)) == 0,
                "a tile's size must be a power of two, up to 1024");

public:
  HEDDLE_INLINE thread_block_tile(unsigned rank_in_parent, unsigned parent_threads)
      : thread_group(threads <= 32 ? Kind::Lanes : Kind::Warps, thread_rank(), threads,
                     get_mask()) {
    if constexpr (threads > 32)
      gate_ = heddle::groups::tile_gates() + (1024 + heddle::groups::rank_in_block()) / threads;
    meta_rank_ = rank_in_parent / threads;
    meta_size_ = (parent_threads + threads - 1) / threads;
  }

  HEDDLE_INLINE operator coalesced_group() const {
    static_assert(threads <= 32, "only a tile within a warp can be partitioned by value");
    return coalesced_group(get_mask(), meta_rank_, meta_size_);
  }

  HEDDLE_INLINE void sync() const {
    if constexpr (threads > 32)
      heddle::groups::pass_tile_gate(*gate_, threads);
    else
      __syncwarp(get_mask());
  }
  static HEDDLE_INLINE unsigned thread_rank() {
    return (threads <= 32 ? __heddle_lane_index() : heddle::groups::rank_in_block()) % threads;
  }
  static HEDDLE_INLINE __host__ constexpr unsigned num_threads() { return threads; }
  static HEDDLE_INLINE __host__ constexpr unsigned size() { return threads; }
  HEDDLE_INLINE unsigned meta_group_rank() const { return meta_rank_; }
  HEDDLE_INLINE unsigned meta_group_size() const { return meta_size_; }
  static HEDDLE_INLINE unsigned get_mask() {
    return heddle::groups::low_lanes(threads) << first_lane();
  }

  /// Across several warps, `rank` must be the same in all threads.
  template <class Value> HEDDLE_INLINE Value shfl(Value value, unsigned rank) const {
    if constexpr (threads > 32) {
      value = heddle::builtin::shuffle<__heddle_shuffle_index>(~0U, value, rank, 32);
      share_among_warps(value, [&](unsigned warp, const Value& theirs) {
        if (warp == rank % threads / 32)
          value = theirs;
      });
      return value;
    } else {
      return within_warp<__heddle_shuffle_index>(value, rank);
    }
  }
  template <class Value> HEDDLE_INLINE Value shfl_up(Value value, unsigned delta) const {
    return within_warp<__heddle_shuffle_up>(value, delta);
  }
  template <class Value> HEDDLE_INLINE Value shfl_down(Value value, unsigned delta) const {
    return within_warp<__heddle_shuffle_down>(value, delta);
  }
  template <class Value> HEDDLE_INLINE Value shfl_xor(Value value, unsigned bits) const {
    return within_warp<__heddle_shuffle_xor>(value, bits);
  }
  HEDDLE_INLINE int any(int predicate) const {
    int found = __any_sync(get_mask(), predicate);
    if constexpr (threads > 32)
      share_among_warps(found, [&](unsigned, int theirs) { found |= theirs; });
    return found;
  }
  HEDDLE_INLINE int all(int predicate) const { return !any(!predicate); }
  HEDDLE_INLINE unsigned ballot(int predicate) const {
    return ranks_of(__ballot_sync(get_mask(), predicate));
  }
  template <class Value> HEDDLE_INLINE unsigned match_any(Value value) const {
    return ranks_of(__match_any_sync(get_mask(), value));
  }
  template <class Value> HEDDLE_INLINE unsigned match_all(Value value, int& matched) const {
    return ranks_of(__match_all_sync(get_mask(), value, &matched));
  }

  /// Heddle's own. Calls visit(n, v) with the value of the last lane of each warp, in order.
  template <class Value, class Visit>
  HEDDLE_INLINE void share_among_warps(Value value, Visit visit) const {
    alignas(Value) __shared__ char slots[32][sizeof(Value)];
    const unsigned rank = heddle::groups::rank_in_block();
    if (rank % 32 == 31)
      __builtin_memcpy(slots[rank / 32], &value, sizeof value);
    sync();
    for (unsigned warp = 0; warp < threads / 32; ++warp)
      visit(warp, *reinterpret_cast<const Value*>(slots[rank / threads * (threads / 32) + warp]));
    sync();
  }

private:
  static HEDDLE_INLINE unsigned first_lane() { return __heddle_lane_index() & -threads; }

  template <heddle::builtin::WordShuffle kind, class Value>
  static HEDDLE_INLINE Value within_warp(Value value, unsigned selector) {
    static_assert(threads <= 32, "this shuffle is only for tiles within a warp");
    return heddle::builtin::shuffle<kind>(get_mask(), value, selector, threads);
  }
  static HEDDLE_INLINE unsigned ranks_of(unsigned lanes) {
    static_assert(threads <= 32, "ballots and matches are only for tiles within a warp");
    return lanes >> first_lane();
  }
};

template <unsigned threads, class Parent>
class thread_block_tile : public thread_block_tile<threads, void> {
public:
  using thread_block_tile<threads, void>::thread_block_tile;
};

/// Large tiles have shared memory of their own, so this holds nothing.
template <unsigned max_block_size = 1024> struct block_tile_memory {
  char unused;
};

HEDDLE_INTRINSIC grid_group this_grid() { return {}; }
HEDDLE_INLINE thread_block this_thread_block() { return {}; }
template <unsigned size> HEDDLE_INLINE thread_block this_thread_block(block_tile_memory<size>&) {
  return {};
}
HEDDLE_INTRINSIC thread_block_tile<1> this_thread() { return {0, 1}; }
HEDDLE_INTRINSIC coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned threads, class Parent>
HEDDLE_INLINE thread_block_tile<threads, Parent> tiled_partition(const Parent& parent) {
  if constexpr (threads > 32 && __is_same(Parent, thread_block)) {
    parent.sync();
    if (parent.thread_rank() < heddle::groups::tile_gate_count)
      heddle::groups::tile_gates()[parent.thread_rank()] = {};
    parent.sync();
  }
  return {unsigned(parent.thread_rank()), unsigned(parent.size())};
}

HEDDLE_INTRINSIC coalesced_group tiled_partition(const thread_group& parent, unsigned threads) {
  if (threads == 0 || threads > 32 || (threads & (threads - 1)) != 0)
    __trap();
  return coalesced_group::tile_of(parent, threads);
}

template <class Label>
HEDDLE_INLINE coalesced_group labeled_partition(const coalesced_group& parent, Label label) {
  const unsigned peers = heddle::builtin::matching_lanes(parent.get_mask(), label);
  const unsigned leader = __builtin_ctz(peers);
  const unsigned leaders = __ballot_sync(parent.get_mask(), leader == __heddle_lane_index());
  return coalesced_group(peers, __popc(leaders & heddle::groups::low_lanes(leader)),
                         __popc(leaders));
}

HEDDLE_INTRINSIC coalesced_group binary_partition(const coalesced_group& parent, bool predicate) {
  const unsigned all = parent.get_mask(), chosen = __ballot_sync(all, predicate);
  const bool is_split = chosen != 0 && chosen != all;
  return coalesced_group(predicate ? chosen : all & ~chosen, is_split && predicate, 1 + is_split);
}

template <class Group> HEDDLE_INLINE void sync(const Group& group) { group.sync(); }
template <class Group> HEDDLE_INLINE void synchronize(const Group& group) { group.sync(); }
template <class Group>
HEDDLE_INLINE auto thread_rank(const Group& group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group> HEDDLE_INLINE auto group_size(const Group& group) -> decltype(group.size()) {
  return group.size();
}

template <class Group, class Function, class... Arguments>
HEDDLE_INLINE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0)
    function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
HEDDLE_INLINE auto invoke_one_broadcast(const Group& group, Function&& function,
                                        Arguments&&... arguments)
    -> __decay(decltype(function(static_cast<Arguments&&>(arguments)...))) {
  __decay(decltype(function(static_cast<Arguments&&>(arguments)...))) result{};
  if (group.thread_rank() == 0)
    result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

// Where CUDA 11 had these.
namespace experimental {
template <unsigned bytes = 8, unsigned max_block_size = 1024>
using block_tile_memory = cooperative_groups::block_tile_memory<max_block_size>;
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
} // namespace experimental

} // namespace cooperative_groups

#endif
