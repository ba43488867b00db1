// Reading textures, and reading and writing surfaces. The device library does the work, on every
// device. A texel arrives as four words.
#pragma once

#include "common.h"

#include <cuda_runtime.h>

extern "C" {
__device__ void __heddle_texture_fetch(cudaTextureObject_t, int index, unsigned* words);
__device__ void __heddle_texture_gather(cudaTextureObject_t, float x, float y, int channel,
                                        unsigned* words);
/// The level of detail that suits a point's two gradients.
__device__ float __heddle_texture_level(cudaTextureObject_t, float x_x, float x_y, float x_z,
                                        float y_x, float y_y, float y_z);
/// Null if the place is outside the surface, and the mode is cudaBoundaryModeZero.
__device__ char* __heddle_surface_address(cudaSurfaceObject_t, unsigned bytes, int x, int y,
                                          int slice, unsigned mode);
}

namespace heddle::builtin {

struct Texel {
  unsigned words[4];

  template <class Result> HEDDLE_INLINE Result as() const {
    using Channel = typename Channels<Result>::Channel;
    static_assert(Channels<Result>::count > 0, "a texture cannot be read as this type");
    Channel channels[Channels<Result>::count];
#pragma unroll
    for (int i = 0; i < Channels<Result>::count; ++i)
      channels[i] = from_bits<Channel>(words[i]);
    return __builtin_bit_cast(Result, channels);
  }
};

HEDDLE_INLINE float level_for(cudaTextureObject_t texture, float4 x, float4 y) {
  return __heddle_texture_level(texture, x.x, x.y, x.z, y.x, y.y, y.z);
}
HEDDLE_INLINE float level_for(cudaTextureObject_t texture, float2 x, float2 y) {
  return __heddle_texture_level(texture, x.x, x.y, 0, y.x, y.y, 0);
}
HEDDLE_INLINE float level_for(cudaTextureObject_t texture, float x, float y) {
  return __heddle_texture_level(texture, x, 0, 0, y, 0, 0);
}

} // namespace heddle::builtin

#define HEDDLE_LIST(...) __VA_ARGS__

/// The forms that return a texel and that store one. `read` fills `texel`.
#define HEDDLE_TEXTURE_FORMS(name, parameters, read)                                               \
  template <class Result>                                                                          \
  HEDDLE_INLINE Result name(cudaTextureObject_t texture, HEDDLE_LIST parameters) {                 \
    heddle::builtin::Texel texel;                                                                  \
    read;                                                                                          \
    return texel.as<Result>();                                                                     \
  }                                                                                                \
  template <class Result>                                                                          \
  HEDDLE_INLINE void name(Result* result, cudaTextureObject_t texture, HEDDLE_LIST parameters) {   \
    heddle::builtin::Texel texel;                                                                  \
    read;                                                                                          \
    *result = texel.as<Result>();                                                                  \
  }

/// `place` is x, y, z and the layer.
#define HEDDLE_TEXTURE(name, shape, Gradient, parameters, place)                                   \
  extern "C" __device__ void __heddle_sample_##shape(cudaTextureObject_t, float, float, float,     \
                                                     int, unsigned*);                              \
  extern "C" __device__ void __heddle_sample_##shape##_level(cudaTextureObject_t, float, float,    \
                                                             float, int, float, unsigned*);        \
  HEDDLE_TEXTURE_FORMS(name, parameters,                                                           \
                       __heddle_sample_##shape(texture, HEDDLE_LIST place, texel.words))           \
  HEDDLE_TEXTURE_FORMS(                                                                            \
      name##Lod, (HEDDLE_LIST parameters, float level),                                            \
      __heddle_sample_##shape##_level(texture, HEDDLE_LIST place, level, texel.words))             \
  HEDDLE_TEXTURE_FORMS(name##Grad, (HEDDLE_LIST parameters, Gradient along_x, Gradient along_y),   \
                       __heddle_sample_##shape##_level(                                            \
                           texture, HEDDLE_LIST place,                                             \
                           heddle::builtin::level_for(texture, along_x, along_y), texel.words))

HEDDLE_TEXTURE_FORMS(tex1Dfetch, (int x), __heddle_texture_fetch(texture, x, texel.words))
HEDDLE_TEXTURE_FORMS(tex2Dgather, (float x, float y, int channel = 0),
                     __heddle_texture_gather(texture, x, y, channel, texel.words))
HEDDLE_TEXTURE(tex1D, 1d, float, (float x), (x, 0, 0, 0))
HEDDLE_TEXTURE(tex2D, 2d, float2, (float x, float y), (x, y, 0, 0))
HEDDLE_TEXTURE(tex3D, 3d, float4, (float x, float y, float z), (x, y, z, 0))
HEDDLE_TEXTURE(texCubemap, cube, float4, (float x, float y, float z), (x, y, z, 0))
HEDDLE_TEXTURE(tex1DLayered, 1d, float, (float x, int layer), (x, 0, 0, layer))
HEDDLE_TEXTURE(tex2DLayered, 2d, float2, (float x, float y, int layer), (x, y, 0, layer))
HEDDLE_TEXTURE(texCubemapLayered, cube, float4, (float x, float y, float z, int layer),
               (x, y, z, layer))

/// `place` is x in bytes, y and the slice.
#define HEDDLE_SURFACE(name, parameters, place)                                                    \
  template <class Texel>                                                                           \
  HEDDLE_INLINE void name##read(Texel* result, cudaSurfaceObject_t surface,                        \
                                HEDDLE_LIST parameters,                                            \
                                cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {             \
    const char* address =                                                                          \
        __heddle_surface_address(surface, sizeof(Texel), HEDDLE_LIST place, mode);                 \
    *result = address ? *reinterpret_cast<const Texel*>(address) : Texel();                        \
  }                                                                                                \
  template <class Texel>                                                                           \
  HEDDLE_INLINE Texel name##read(cudaSurfaceObject_t surface, HEDDLE_LIST parameters,              \
                                 cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {            \
    const char* address =                                                                          \
        __heddle_surface_address(surface, sizeof(Texel), HEDDLE_LIST place, mode);                 \
    return address ? *reinterpret_cast<const Texel*>(address) : Texel();                           \
  }                                                                                                \
  template <class Texel>                                                                           \
  HEDDLE_INLINE void name##write(Texel value, cudaSurfaceObject_t surface, HEDDLE_LIST parameters, \
                                 cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {            \
    if (char *address = __heddle_surface_address(surface, sizeof value, HEDDLE_LIST place, mode))  \
      *reinterpret_cast<Texel*>(address) = value;                                                  \
  }

HEDDLE_SURFACE(surf1D, (int x), (x, 0, 0))
HEDDLE_SURFACE(surf2D, (int x, int y), (x, y, 0))
HEDDLE_SURFACE(surf3D, (int x, int y, int z), (x, y, z))
HEDDLE_SURFACE(surf1DLayered, (int x, int layer), (x, 0, layer))
HEDDLE_SURFACE(surf2DLayered, (int x, int y, int layer), (x, y, layer))
HEDDLE_SURFACE(surfCubemap, (int x, int y, int face), (x, y, face))
HEDDLE_SURFACE(surfCubemapLayered, (int x, int y, int layer_face), (x, y, layer_face))

#undef HEDDLE_SURFACE
#undef HEDDLE_TEXTURE
#undef HEDDLE_TEXTURE_FORMS
#undef HEDDLE_LIST
