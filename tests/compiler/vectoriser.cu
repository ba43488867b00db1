// Kernels at the edges of what the vectoriser assumes.
#include "harness/device_vector.h"

#include <gtest/gtest.h>

#include <climits>
#include <sys/mman.h>

namespace {

template <class T, class F> std::vector<T> tabulate(int count, F value) {
  std::vector<T> values;
  for (int i = 0; i < count; ++i)
    values.push_back(value(i));
  return values;
}

__global__ void shift_right(int* out, const int* in, unsigned distance) {
  if (threadIdx.x >= distance)
    out[threadIdx.x] = in[threadIdx.x - distance];
}

TEST(Vectoriser, AnUnsignedIndexMayWrapInLanesThatAreOff) {
  DeviceVector<int> in(tabulate<int>(64, [](int i) { return i + 1; }));
  DeviceVector<int> out(64);
  shift_right<<<1, 64>>>(out.data(), in.data(), 5);
  EXPECT_EQ(out.to_host(), tabulate<int>(64, [](int i) { return i < 5 ? 0 : i - 4; }));
}

__global__ void widen_indices(long long* out, int first) {
  const unsigned index = first + threadIdx.x;
  out[threadIdx.x] = static_cast<long long>(index) + static_cast<int>(index);
}

TEST(Vectoriser, AnIndexMayWrapInTheMiddleOfAGang) {
  for (const int first : {-7, INT_MAX - 7}) {
    DeviceVector<long long> out(64);
    widen_indices<<<1, 64>>>(out.data(), first);
    EXPECT_EQ(out.to_host(), tabulate<long long>(64, [&](unsigned i) {
                return static_cast<long long>(first + i) + static_cast<int>(first + i);
              }));
  }
}

__global__ void mark(char* bytes, unsigned first) { bytes[first + threadIdx.x] = 1; }

TEST(Vectoriser, AnIndexMayWrapRoundAFourGibibyteBuffer) {
  constexpr std::size_t size = std::size_t{1} << 32;
  char* bytes = nullptr;
  if (cudaMallocManaged(&bytes, size) != cudaSuccess)
    GTEST_SKIP() << "this machine cannot reserve 4 GiB";
  std::fill_n(bytes, 64, 0);
  std::fill_n(bytes + size - 64, 64, 0);
  mark<<<1, 32>>>(bytes, UINT_MAX - 4);
  wait_for_device();
  EXPECT_EQ(std::count(bytes, bytes + 64, 1), 27);
  EXPECT_EQ(std::count(bytes + size - 64, bytes + size, 1), 5);
  cudaFree(bytes);
}

template <int Spacing> __global__ void pick(int* out, const int* in, int count) {
  if (const int i = threadIdx.x; i < count)
    out[i] = in[i * Spacing];
}

template <int Spacing> void expect_no_stray_reads(int count) {
  constexpr std::size_t page = 4096;
  auto* pages = static_cast<char*>(
      mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(pages + page, page, PROT_NONE);
  check_cuda(cudaHostRegister(pages, page, cudaHostRegisterMapped), "cudaHostRegister");
  int* in = reinterpret_cast<int*>(pages + page) - 1 - ((count - 1) * Spacing);
  for (int i = 0; i < count; ++i)
    in[i * Spacing] = i + 1;
  DeviceVector<int> out(count);
  pick<Spacing><<<1, 64>>>(out.data(), in, count);
  EXPECT_EQ(out.to_host(), tabulate<int>(count, [](int i) { return i + 1; }));
  cudaHostUnregister(pages);
  munmap(pages, 2 * page);
}

TEST(Vectoriser, NoLoadReadsPastItsLastActiveLane) {
  for (const int count : {33, 64}) {
    expect_no_stray_reads<1>(count);
    expect_no_stray_reads<2>(count);
    expect_no_stray_reads<3>(count);
    expect_no_stray_reads<4>(count);
  }
}

__global__ void divide(int* out, const int* top, const int* bottom) {
  const unsigned i = threadIdx.x;
  out[2 * i] = top[i] / bottom[i];
  out[(2 * i) + 1] = top[i] % bottom[i];
}

TEST(Vectoriser, UndefinedDivisionsSpareTheOtherThreads) {
  DeviceVector<int> top = {7, INT_MIN, INT_MAX, -7, INT_MIN};
  DeviceVector<int> bottom = {0, -1, -1, 2, 3};
  DeviceVector<int> out(10);
  divide<<<1, 5>>>(out.data(), top.data(), bottom.data());
  const std::vector<int> results = out.to_host();
  EXPECT_EQ(std::vector(results.begin() + 4, results.end()),
            std::vector({-INT_MAX, 0, -3, -1, -715827882, -2}));
}

__global__ void count_under_lock(int* lock, volatile int* count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *count = *count + 1;
  __threadfence();
  atomicExch(lock, 0);
}

TEST(Vectoriser, ASpinningLaneNeverStarvesTheHolderOfALock) {
  DeviceVector<int> lock(1);
  DeviceVector<int> count(1);
  count_under_lock<<<4, 70>>>(lock.data(), count.data());
  EXPECT_EQ(count.to_host(), std::vector({280}));
}

__global__ void wait_for_later_warp(int* out) {
  volatile __shared__ int message;
  message = 0;
  __syncthreads();
  if (threadIdx.x == 95)
    message = 42;
  while (message == 0) {
  }
  out[threadIdx.x] = message + __shfl_xor_sync(0xffffffff, threadIdx.x, 1);
}

TEST(Vectoriser, AWarpMayWaitForALaterOne) {
  DeviceVector<int> out(96);
  wait_for_later_warp<<<1, 96>>>(out.data());
  EXPECT_EQ(out.to_host(), tabulate<int>(96, [](int i) { return 42 + (i ^ 1); }));
}

__global__ void take_turns(unsigned* tickets, volatile unsigned* serving) {
  if (threadIdx.x != 0)
    return;
  const unsigned ticket = atomicAdd(tickets, 1);
  while (*serving != ticket) {
  }
  *serving = ticket + 1;
}

TEST(Vectoriser, ABlockMayWaitForOneThatHasStarted) {
  DeviceVector<unsigned> counters(2);
  take_turns<<<1000, 32>>>(counters.data(), counters.data() + 1);
  EXPECT_EQ(counters.to_host(), std::vector({1000u, 1000u}));
}

__global__ void swap_at_different_barriers(int* out) {
  __shared__ int cells[64];
  const int t = threadIdx.x;
  if (t % 2 == 0) {
    cells[t] = 10 * t;
    __syncthreads();
    out[t] = cells[t + 1];
  } else {
    cells[t] = -t;
    __syncthreads();
    out[t] = cells[t - 1] + 1;
  }
}

// CUDA leaves this undefined, but GPUs let such barriers meet and programs rely on it.
TEST(Vectoriser, ThreadsMayWaitAtDifferentBarriers) {
  DeviceVector<int> out(64);
  swap_at_different_barriers<<<1, 64>>>(out.data());
  EXPECT_EQ(out.to_host(),
            tabulate<int>(64, [](int t) { return t % 2 == 0 ? -(t + 1) : (10 * (t - 1)) + 1; }));
}

__global__ void sum_in_lock_step(int* total) {
  volatile __shared__ int cells[64];
  const int t = threadIdx.x;
  cells[t] = t;
  __syncthreads();
  if (t < 32)
    for (int step = 32; step > 0; step /= 2)
      cells[t] = cells[t] + cells[t + step];
  if (t == 0)
    *total = cells[0];
}

TEST(Vectoriser, VolatileCodeFromBeforeSyncwarpStillWorks) {
  DeviceVector<int> total(1);
  sum_in_lock_step<<<1, 64>>>(total.data());
  EXPECT_EQ(total.to_host(), std::vector({63 * 64 / 2}));
}

__global__ void exchange_through_restrict(int* __restrict__ cells, int* __restrict__ out) {
  const int t = threadIdx.x;
  cells[t] = t;
  __syncthreads();
  cells[63 - t] += 100;
  __syncthreads();
  out[t] = cells[t];
}

TEST(Vectoriser, RestrictDoesNotHideOtherThreadsWrites) {
  DeviceVector<int> cells(64);
  DeviceVector<int> out(64);
  exchange_through_restrict<<<1, 64>>>(cells.data(), out.data());
  EXPECT_EQ(out.to_host(), tabulate<int>(64, [](int t) { return t + 100; }));
}

__global__ void number_threads(unsigned* out) {
  const uint3 index = threadIdx;
  out[index.x + (blockDim.x * (index.y + (blockDim.y * index.z)))] =
      index.x + (32 * index.y) + (1024 * index.z);
}

TEST(Vectoriser, EveryBlockShapeNumbersItsThreadsAlike) {
  for (const dim3 block : {dim3(16, 16), dim3(8, 5, 3), dim3(1, 31), dim3(3, 3, 3), dim3(2, 9),
                           dim3(27), dim3(1, 1, 7), dim3(17, 2, 2), dim3(1)}) {
    const int count = block.x * block.y * block.z;
    DeviceVector<unsigned> out(count);
    number_threads<<<1, block>>>(out.data());
    EXPECT_EQ(out.to_host(), tabulate<unsigned>(count, [&](unsigned i) {
                return (i % block.x) + (32 * (i / block.x % block.y)) +
                       (1024 * (i / block.x / block.y));
              }));
  }
}

__global__ void meet_across_branches(int* out) {
  const int lane = threadIdx.x;
  if (lane < 16)
    out[lane] = __shfl_xor_sync(0xffffffff, lane, 16);
  else
    out[lane] = -__shfl_xor_sync(0xffffffff, 2 * lane, 16);
}

TEST(Vectoriser, ShufflesInTwoBranchesMeet) {
  DeviceVector<int> out(32);
  meet_across_branches<<<1, 32>>>(out.data());
  const std::vector<int> got = out.to_host();
  for (int lane = 0; lane < 32; ++lane)
    EXPECT_EQ(got[lane], lane < 16 ? 2 * (lane + 16) : 16 - lane);
}

__global__ void count_under_lock_then_vote(unsigned* out, int* lock, volatile int* count) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  *count = *count + 1;
  atomicExch(lock, 0);
  const unsigned half = threadIdx.x % 32 < 16 ? 0xffff : 0xffff0000;
  const unsigned odd_in_half = __ballot_sync(half, threadIdx.x % 2);
  out[threadIdx.x] = odd_in_half ^ __ballot_sync(~0U, 1);
}

TEST(Vectoriser, LanesThatLeaveALockOneByOneMeetInVotes) {
  DeviceVector<unsigned> out(64);
  DeviceVector<int> state(2);
  count_under_lock_then_vote<<<1, 64>>>(out.data(), state.data(), state.data() + 1);
  EXPECT_EQ(state.to_host(), std::vector({0, 64}));
  const std::vector<unsigned> got = out.to_host();
  for (int thread = 0; thread < 64; ++thread)
    EXPECT_EQ(got[thread], thread % 32 < 16 ? 0xffff5555 : 0x5555ffff);
}

// On each side of the branch, the compiler knows `is_odd` as a constant.
__global__ void count_rounds_apart(int* values, int rounds) {
  const bool is_odd = values[threadIdx.x] % 2 != 0;
  for (int round = 0; round < rounds; ++round) {
    if (is_odd) {
      values[threadIdx.x] += 10;
      __syncwarp();
    } else {
      __syncwarp();
      values[threadIdx.x] -= 2;
    }
  }
}

TEST(Vectoriser, LanesThatPartKeepTheirOwnValues) {
  DeviceVector<int> values(tabulate<int>(64, [](int i) { return i; }));
  count_rounds_apart<<<1, 64>>>(values.data(), 3);
  EXPECT_EQ(values.to_host(), tabulate<int>(64, [](int i) { return i % 2 != 0 ? i + 30 : i - 6; }));
}

__global__ void reciprocal_roots(float* values) {
  values[threadIdx.x] = rsqrtf(values[threadIdx.x]);
}

TEST(Vectoriser, AGangMayBeNarrowerThanAnyRegister) {
  DeviceVector<float> values{4, 16};
  reciprocal_roots<<<1, 2>>>(values.data());
  EXPECT_FLOAT_EQ(values.to_host()[0], 0.5F);
  EXPECT_FLOAT_EQ(values.to_host()[1], 0.25F);
}

__global__ void take_all_but_the_first(int* out, int* cells) {
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  int taken = -1;
  if (id >= 1) {
    taken = cells[id - 1];
    cells[id - 1] = 0;
  }
  out[id] = taken;
}

TEST(Vectoriser, AMaskedLoadStaysAheadOfAStore) {
  for (const int threads : {35, 64}) {
    DeviceVector<int> cells(tabulate<int>(2 * threads, [](int i) { return i + 1; }));
    DeviceVector<int> out(2 * threads);
    take_all_but_the_first<<<2, threads>>>(out.data(), cells.data());
    EXPECT_EQ(out.to_host(), tabulate<int>(2 * threads, [](int i) { return i == 0 ? -1 : i; }));
  }
}

/// Each lane writes a cell, and after the fence lane `first` clears that of lane `last`.
template <int first, int last> __global__ void write_then_clear(int* cells, const int* in) {
  const int lane = threadIdx.x;
  int value = 0;
  if (lane == last)
    value = in[0];
  else if (lane == 16)
    value = in[1] * 2;
  cells[lane] = value;
  __threadfence();
  if (lane == first)
    atomicExch(&cells[last], 0);
}

TEST(Vectoriser, AWarpPassesAFenceTogether) {
  const DeviceVector<int> in{7, 7};
  for (const auto kernel : {write_then_clear<1, 30>, write_then_clear<30, 1>}) {
    DeviceVector<int> cells(32);
    kernel<<<1, 32>>>(cells.data(), in.data());
    EXPECT_EQ(cells.to_host(), tabulate<int>(32, [](int i) { return i == 16 ? 14 : 0; }));
  }
}

} // namespace
