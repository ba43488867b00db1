// Cooperative groups, and the matrix operations that a warp does together.
#include "device/elementwise.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda/pipeline>
#include <gtest/gtest.h>
#include <mma.h>

#include <numeric>

namespace {

namespace cg = cooperative_groups;
namespace wmma = nvcuda::wmma;

std::vector<int> ranks() {
  std::vector<int> values(128);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

template <int size> void check_tiles() {
  const auto collect = [] __device__(int rank) {
    const auto tile = cg::tiled_partition<size>(cg::this_thread_block());
    return make_int3(cg::reduce(tile, rank, cg::greater<int>()), cg::exclusive_scan(tile, 1),
                     tile.meta_group_rank());
  };
  const auto got = on_device<int3>(collect, ranks());
  for (const int rank : ranks())
    ASSERT_EQ(std::tuple(got[rank].x, got[rank].y, got[rank].z),
              std::tuple(rank | (size - 1), rank % size, rank / size));
}

TEST(Groups, TilesReduceAndScanWithinAndAcrossWarps) {
  check_tiles<4>();
  check_tiles<32>();
  check_tiles<64>();
}

TEST(Groups, LanesWithOneLabelFormAGroup) {
  const auto collect = [] __device__(int rank) {
    const auto group =
        cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), rank % 32 % 3);
    return make_int3(group.size(), cg::inclusive_scan(group, 1), group.shfl(rank, 1));
  };
  const auto got = on_device<int3>(collect, ranks());
  for (const int rank : ranks()) {
    const int lane = rank % 32;
    ASSERT_EQ(std::tuple(got[rank].x, got[rank].y, got[rank].z),
              std::tuple(lane % 3 == 2 ? 10 : 11, lane / 3 + 1, rank - lane + lane % 3 + 3));
  }
}

__global__ void meet_as_a_grid() { cg::this_grid().sync(); }

TEST(Groups, ACooperativeGridMustFitTheDevice) {
  EXPECT_EQ(cudaLaunchCooperativeKernel(meet_as_a_grid, 1 << 20, 256, nullptr),
            cudaErrorCooperativeLaunchTooLarge);
  EXPECT_EQ(cudaGetLastError(), cudaErrorCooperativeLaunchTooLarge);
}

/// The second warp produces only once the first has quit.
__global__ void produce_and_quit(int* out) {
  __shared__ int tile[64];
  __shared__ volatile int has_quit;
  using State = cuda::pipeline_shared_state<cuda::thread_scope_block, 1>;
  alignas(State) __shared__ char state[sizeof(State)];
  const int rank = threadIdx.x;
  has_quit = 0;
  tile[rank % 64] = -1;
  auto pipeline =
      cuda::make_pipeline(cg::this_thread_block(), reinterpret_cast<State*>(state), size_t{64});
  if (rank >= 64) {
    pipeline.consumer_wait();
    out[rank - 64] = tile[rank - 64];
    pipeline.consumer_release();
    return;
  }
  for (int looks = 0; rank >= 32 && looks < 1000;)
    looks += has_quit;
  pipeline.producer_acquire();
  tile[rank] = rank;
  pipeline.producer_commit();
  pipeline.quit();
  has_quit = 1;
}

TEST(Pipelines, AProducerThatQuitsStandsForNoOther) {
  const DeviceVector<int> out(64);
  produce_and_quit<<<1, 128>>>(out.data());
  std::vector<int> expected = ranks();
  expected.resize(64);
  EXPECT_EQ(out.to_host(), expected);
}

template <int m, int n, int k, class In, class Out>
__global__ void multiply(const In* a, const In* b, Out* c) {
  wmma::fragment<wmma::matrix_a, m, n, k, In, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, m, n, k, In, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, m, n, k, Out> sum;
  wmma::load_matrix_sync(left, a, k);
  wmma::load_matrix_sync(right, b, k);
  wmma::fill_fragment(sum, Out(1));
  wmma::mma_sync(sum, left, right, sum);
  wmma::store_matrix_sync(c, sum, n, wmma::mem_row_major);
}

template <int m, int n, int k, class In, class Out> void check_product() {
  std::vector<In> a, b;
  for (int i = 0; i < m * k; ++i)
    a.push_back(In(i % 7 - 3));
  for (int i = 0; i < n * k; ++i)
    b.push_back(In(i % 5 - 2));
  const DeviceVector<In> left(a), right(b);
  const DeviceVector<Out> product(m * n);
  multiply<m, n, k><<<1, 32>>>(left.data(), right.data(), product.data());
  const std::vector<Out> got = product.to_host();
  for (int i = 0; i < m * n; ++i) {
    float expected = 1;
    for (int j = 0; j < k; ++j)
      expected += float(a[i / n * k + j]) * float(b[i % n * k + j]);
    ASSERT_EQ(float(got[i]), expected) << m << 'x' << n << 'x' << k << " at " << i;
  }
}

TEST(Matrices, EveryShapeAndTypeMultiplies) {
  check_product<16, 16, 16, half, float>();
  check_product<32, 8, 16, half, half>();
  check_product<8, 32, 16, half, float>();
  check_product<16, 16, 16, __nv_bfloat16, float>();
  check_product<32, 8, 16, signed char, int>();
  check_product<8, 8, 4, double, double>();
}

} // namespace
