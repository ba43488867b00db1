// Small kernels, right and wrong. The program runs the one that its argument names. A line that
// ends in "// FOUND: kernel kind" must be in that kernel's report, and no other kind may be.
#include <cassert>
#include <climits>
#include <cooperative_groups.h>
#include <cstring>
#include <utility>

namespace cg = cooperative_groups;

// Each kernel gets 256 zeros, 256 words that were never written, and the number 1.
#define KERNEL(name) __global__ void name(int* zeros, int* fresh, int one)

__device__ unsigned rank() { return threadIdx.x + 64 * blockIdx.x; }

KERNEL(assertion) { assert(one == 2); } // FOUND: assertion fault

KERNEL(overflow) { zeros[rank()] = INT_MAX + one; } // FOUND: overflow undefined

KERNEL(division) {
  if (rank() == 0)
    zeros[0] = one / zeros[1]; // FOUND: division undefined
}

KERNEL(shift) {
  if (rank() == 0)
    zeros[0] = 1U << (31 + one); // FOUND: shift undefined
}

KERNEL(unsigned_wrap) {
  unsigned shifted;
  asm("shl.b32 %0, %1, %2;" : "=r"(shifted) : "r"(one), "r"(40 * one));
  zeros[rank()] = UINT_MAX + one + shifted;
}

KERNEL(unwritten_local) {
  int limit; // FOUND: unwritten_local uninitialised
  if (one == 2)
    limit = 5;
  if (limit > 3) // FOUND: unwritten_local uninitialised
    atomicAdd(zeros, 1);
}

KERNEL(unwritten_element) {
  int table[8];
  for (int k = 0; k < 7 * one; ++k)
    table[k] = k;
  zeros[rank()] = table[threadIdx.x % 8]; // FOUND: unwritten_element uninitialised
}

KERNEL(through_shared) {
  __shared__ int tile[64];
  tile[threadIdx.x] = fresh[threadIdx.x]; // FOUND: through_shared uninitialised
  __syncthreads();
  if (tile[63 - threadIdx.x] > 0) // FOUND: through_shared uninitialised
    atomicAdd(zeros, 1);
}

// Reads of memory that nothing else writes are not tracked. These only seem to be such reads.

KERNEL(write_in_other_branch) {
  __shared__ int tile[64];
  tile[threadIdx.x] = 0;
  __syncthreads();
  if (threadIdx.x < 32)
    zeros[rank()] = tile[63 - threadIdx.x]; // FOUND: write_in_other_branch race
  else
    tile[threadIdx.x] = one; // FOUND: write_in_other_branch race
}

KERNEL(garbage_after_sound) {
  __shared__ int tile[64];
  int sum = 0;
  for (int round = 0; round < 2 * one; ++round) {
    tile[threadIdx.x] = round == 0 ? 0 : fresh[threadIdx.x];
    __syncthreads();
    sum += tile[63 - threadIdx.x];
    __syncthreads();
  }
  zeros[rank()] = sum; // FOUND: garbage_after_sound uninitialised
}

KERNEL(written_by_earlier_block) {
  __shared__ int tile[64];
  if (blockIdx.x == 0 || threadIdx.x < 63)
    tile[threadIdx.x] = one;
  __syncthreads();
  zeros[rank()] = tile[63 - threadIdx.x]; // FOUND: written_by_earlier_block uninitialised
}

KERNEL(unused_garbage) {
  __shared__ int tile[64];
  if (threadIdx.x < 40)
    tile[threadIdx.x] = one;
  __syncthreads();
  const int doubled = 2 * tile[threadIdx.x];
  zeros[rank()] = threadIdx.x < 40 ? doubled : 0;
}

struct Padded {
  char tag;
  int value;
};

KERNEL(field_by_field) {
  float4 vector;
  vector.x = vector.y = vector.z = vector.w = one;
  Padded padded;
  padded.tag = 1;
  padded.value = one;
  if (blockIdx.x == 0) {
    reinterpret_cast<float4*>(fresh)[threadIdx.x] = vector;
    reinterpret_cast<Padded*>(zeros)[threadIdx.x] = padded;
  }
}

KERNEL(constant_index) {
  int pair[2] = {one, one};
  (pair + 1)[1] = 3; // FOUND: constant_index out-of-bounds
  zeros[rank()] = pair[0];
}

KERNEL(into_a_neighbour) {
  if (rank() == 0)
    zeros[(fresh - zeros) * one + 1] = 1; // FOUND: into_a_neighbour out-of-bounds
}

KERNEL(shifted_pointer) {
  int* volatile from_one = zeros - 1;
  from_one[1 + rank()] = one;
}

KERNEL(dynamic_shared) {
  extern __shared__ int words[];
  words[threadIdx.x + 1] = one; // FOUND: dynamic_shared out-of-bounds
}

KERNEL(heap_after_free) {
  auto* word = static_cast<volatile int*>(malloc(4));
  *word = one;
  free(const_cast<int*>(word));
  *word = 2; // FOUND: heap_after_free use-after-free
}

KERNEL(heap_leak) { *static_cast<int*>(malloc(4)) = one; } // FOUND: heap_leak leak

KERNEL(one_word) { zeros[0] = threadIdx.x; } // FOUND: one_word race

KERNEL(same_value) { zeros[0] = one; } // FOUND: same_value note

KERNEL(own_bytes) {
  char* bytes = reinterpret_cast<char*>(zeros);
  bytes[rank()] += one;
}

KERNEL(last_reader_writes) {
  const int seen = zeros[blockIdx.x]; // FOUND: last_reader_writes race
  if (threadIdx.x == 63)
    zeros[blockIdx.x] = seen + one; // FOUND: last_reader_writes race
  fresh[rank()] = seen;
}

KERNEL(atomics_before_the_barrier) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;            // FOUND: atomics_before_the_barrier race
  atomicAdd(&count, one); // FOUND: atomics_before_the_barrier race
}

__device__ void add_under_lock(int* state, bool fences) {
  while (atomicCAS(state, 0, 1) != 0) {
  }
  state[1] += 1; // FOUND: lock_without_fences race
  if (fences)
    __threadfence();
  atomicExch(state, 0);
}

KERNEL(lock) { add_under_lock(zeros, one == 1); }
KERNEL(lock_without_fences) { add_under_lock(zeros, one != 1); }

template <bool reaches_device> __device__ void sum_in_last_block(int* count, int* sums) {
  __shared__ bool is_last;
  sums[rank()] = 1; // FOUND: narrow_fence race
  __syncthreads();
  if (threadIdx.x == 0) {
    reaches_device ? __threadfence() : __threadfence_block();
    is_last = atomicAdd(count, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last)
    count[1 + threadIdx.x] = sums[threadIdx.x] + sums[64 + threadIdx.x]; // FOUND: narrow_fence race
}

KERNEL(last_block) { sum_in_last_block<true>(zeros, fresh); }
KERNEL(narrow_fence) { sum_in_last_block<false>(zeros, fresh); }

KERNEL(retried_exchange) {
  for (int old = *zeros, assumed = old + 1; assumed != old;)
    old = atomicCAS(zeros, assumed = old, old + one);
}

KERNEL(grid_barrier) {
  fresh[rank()] = one;
  cg::this_grid().sync();
  zeros[rank()] = fresh[255 - rank()];
}

template <unsigned partner> __device__ int swap_within_halves(int value) {
  __shared__ int cells[64];
  cells[threadIdx.x] = 0;
  __syncthreads();
  cells[threadIdx.x] = value; // FOUND: across_halves race
  __syncwarp(0xffffU << (threadIdx.x & 16));

  return cells[threadIdx.x ^ partner]; // FOUND: across_halves race
}

KERNEL(within_halves) { zeros[rank()] = swap_within_halves<1>(one); }
KERNEL(across_halves) { zeros[rank()] = swap_within_halves<16>(one); }

KERNEL(exit_before_barrier) {
  __shared__ int cells[3];
  if (threadIdx.x >= 3)
    return;
  cells[threadIdx.x] = one;
  __syncthreads();
  zeros[rank()] = cells[2 - threadIdx.x];
}

KERNEL(odd_and_even_barriers) {
  if (threadIdx.x % 2 == 0) {
    __syncthreads(); // FOUND: odd_and_even_barriers divergent-barrier
    atomicAdd(zeros, 1);
  } else {
    atomicAdd(zeros, 2);
    __syncthreads(); // FOUND: odd_and_even_barriers divergent-barrier
  }
}

KERNEL(absent_source) {
  if (threadIdx.x < 16)
    zeros[rank()] =
        __shfl_down_sync(0xffff, one + threadIdx.x, 8); // FOUND: absent_source bad-warp-mask
}

KERNEL(absent_source_unused) {
  if (threadIdx.x >= 16)
    return;
  const int later = __shfl_down_sync(0xffff, one + threadIdx.x, 8);
  if (threadIdx.x < 8)
    zeros[rank()] = later;
}

KERNEL(mask_names_too_many) {
  if (threadIdx.x < 16)
    __syncwarp(); // FOUND: mask_names_too_many bad-warp-mask
  __syncthreads();
}

int main(int, char** words) {
#define ENTRY(name)                                                                                \
  {                                                                                                \
    #name, name                                                                                    \
  }
  const std::pair<const char*, void (*)(int*, int*, int)> kernels[] = {
      ENTRY(assertion),
      ENTRY(overflow),
      ENTRY(division),
      ENTRY(shift),
      ENTRY(unsigned_wrap),
      ENTRY(unwritten_local),
      ENTRY(unwritten_element),
      ENTRY(through_shared),
      ENTRY(write_in_other_branch),
      ENTRY(garbage_after_sound),
      ENTRY(written_by_earlier_block),
      ENTRY(unused_garbage),
      ENTRY(field_by_field),
      ENTRY(constant_index),
      ENTRY(into_a_neighbour),
      ENTRY(shifted_pointer),
      ENTRY(dynamic_shared),
      ENTRY(heap_after_free),
      ENTRY(heap_leak),
      ENTRY(one_word),
      ENTRY(same_value),
      ENTRY(own_bytes),
      ENTRY(last_reader_writes),
      ENTRY(atomics_before_the_barrier),
      ENTRY(lock),
      ENTRY(lock_without_fences),
      ENTRY(last_block),
      ENTRY(narrow_fence),
      ENTRY(retried_exchange),
      ENTRY(grid_barrier),
      ENTRY(within_halves),
      ENTRY(across_halves),
      ENTRY(exit_before_barrier),
      ENTRY(odd_and_even_barriers),
      ENTRY(absent_source),
      ENTRY(absent_source_unused),
      ENTRY(mask_names_too_many)};
  int *zeros, *fresh, one = 1;
  cudaMalloc(&zeros, 1024);
  cudaMalloc(&fresh, 1024); // FOUND: through_shared uninitialised
  cudaMemset(zeros, 0, 1024);
  void* arguments[] = {&zeros, &fresh, &one};
  for (const auto& [name, kernel] : kernels)
    if (std::strcmp(name, words[1]) == 0)
      cudaLaunchCooperativeKernel(kernel, 4, 64, arguments, 256, nullptr);
  cudaFree(zeros);
  cudaFree(fresh);
}
