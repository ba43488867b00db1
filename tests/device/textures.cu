// Kinds of texture beyond those of accept/advanced/textures.cu. The expected values follow the
// appendix "Texture Fetching" of the CUDA programming guide.
#include "device/elementwise.h"

#include <gtest/gtest.h>

#include <numeric>

namespace {

class Textures : public testing::Test {
protected:
  /// Of floats that count up from 0.
  cudaTextureObject_t counting(cudaExtent extent, unsigned flags, cudaTextureDesc sampling) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    check_cuda(cudaMalloc3DArray(&array_, &format, extent, flags), "cudaMalloc3DArray");
    extent = {extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)};
    std::vector<float> values(extent.width * extent.height * extent.depth);
    std::iota(values.begin(), values.end(), 0.F);
    cudaMemcpy3DParms copy{};
    copy.srcPtr = make_cudaPitchedPtr(values.data(), extent.width * sizeof(float), extent.width,
                                      extent.height);
    copy.dstArray = array_;
    copy.extent = extent;
    copy.kind = cudaMemcpyHostToDevice;
    check_cuda(cudaMemcpy3D(&copy), "cudaMemcpy3D");
    cudaResourceDesc resource{cudaResourceTypeArray};
    resource.res.array.array = array_;
    check_cuda(cudaCreateTextureObject(&texture_, &resource, &sampling, nullptr),
               "cudaCreateTextureObject");
    return texture_;
  }

  void TearDown() override {
    EXPECT_EQ(cudaDestroyTextureObject(texture_), cudaSuccess);
    EXPECT_EQ(cudaFreeArray(array_), cudaSuccess);
  }

private:
  cudaArray_t array_ = nullptr;
  cudaTextureObject_t texture_ = 0;
};

using Floats = std::vector<float>;
constexpr auto clamp = cudaAddressModeClamp;

TEST_F(Textures, AVolumeIsFilteredAlongEachAxis) {
  const auto texture = counting({2, 2, 2}, 0, {{clamp, clamp, clamp}, cudaFilterModeLinear});
  const auto read = [=] __device__(float z) { return tex3D<float>(texture, 0.75F, 1, z); };
  EXPECT_EQ(on_device<float>(read, Floats{-5, 0.5, 1.25, 9}), (Floats{1.25, 1.25, 4.25, 5.25}));
}

TEST_F(Textures, AMirrorReflectsNormalisedCoordinates) {
  cudaTextureDesc sampling{{cudaAddressModeMirror}};
  sampling.normalizedCoords = 1;
  const auto texture = counting({4, 0, 0}, 0, sampling);
  const auto read = [=] __device__(float x) { return tex1D<float>(texture, x); };
  EXPECT_EQ(on_device<float>(read, Floats{-0.3, 0.6, 1.1, 1.9, 2.3}), (Floats{1, 2, 3, 0, 1}));
}

TEST_F(Textures, LayersAreNeverBlended) {
  const auto texture =
      counting({2, 2, 3}, cudaArrayLayered, {{clamp, clamp, clamp}, cudaFilterModeLinear});
  const auto read = [=] __device__(int layer) { return tex2DLayered<float>(texture, 1, 1, layer); };
  EXPECT_EQ(on_device<float>(read, std::vector{0, 1, 2}), (Floats{1.5, 5.5, 9.5}));
}

TEST_F(Textures, TheLongestAxisPicksACubesFace) {
  const auto texture = counting({1, 1, 6}, cudaArrayCubemap, {{clamp, clamp, clamp}});
  const auto read = [=] __device__(float x, float y, float z) {
    return texCubemap<float>(texture, x, y, z);
  };
  EXPECT_EQ(on_device<float>(read, Floats{2, -2, 1, 1, 0, 0}, Floats{1, 1, 2, -2, 1, 1},
                             Floats{0, 0, 0, 0, 2, -2}),
            (Floats{0, 1, 2, 3, 4, 5}));
}

} // namespace
