// Textures and surfaces, as the CUDA programming guide's appendix on texture fetching defines them.
//
// A descriptor is the same for all threads, so its tests cost a vectorised kernel little. Every
// channel is read as the aligned word that holds it, which processors can gather.

#include "../src/protocol/texture.h"

#include <heddle/cuda/narrow_float.h>
#include <heddle/kernel/dialect.h>

extern "C" float __heddle_math_log2f(float);

namespace heddle::texture {
namespace {

using narrow::same_bits;

const Descriptor& descriptor_of(unsigned long handle) {
  return *reinterpret_cast<const Descriptor*>(handle);
}

/// NaN gives `least`.
template <class Value> Value clamp(Value value, Value least, Value most) {
  return value > least ? (value < most ? value : most) : least;
}

float floor(float value) { return __builtin_elementwise_floor(value); }

unsigned long offset_of(const Descriptor& texture, const Level& level, const int (&index)[3]) {
  return unsigned(index[2]) * level.slice_pitch + unsigned(index[1]) * level.row_pitch +
         1UL * unsigned(index[0]) * texture.channels * texture.channel_bytes;
}

unsigned read_channel(const Descriptor& texture, const Level& level, unsigned long offset,
                      unsigned channel) {
  if (channel != 0 && channel >= texture.channels)
    return 0;
  offset += channel * texture.channel_bytes;
  const unsigned word = *reinterpret_cast<const unsigned*>(level.data + (offset & ~3UL));
  const unsigned spare = 32 - 8 * texture.channel_bytes;
  const unsigned raised = word << (spare - 8 * (unsigned(offset) & 3));
  const unsigned bits = texture.is_signed ? int(raised) >> spare : raised >> spare;
  if (texture.conversion == Conversion::None)
    return bits;
  return same_bits<unsigned>(texture.conversion == Conversion::Half
                                 ? narrow::SoftHalf::decode(bits)
                                 : clamp(float(int(bits)) * texture.scale, -1.0F, 1.0F));
}

/// A coordinate, as the texel at or before it and the weight of the next.
struct Position {
  int index;
  float weight;
};

Position locate(const Descriptor& texture, const Level& level, int axis, float x,
                bool is_normalised, bool is_linear) {
  const auto size = float(level.size[axis]);
  if (texture.address_modes[axis] == AddressMode::Wrap)
    x -= floor(x);
  else if (texture.address_modes[axis] == AddressMode::Mirror)
    x = __builtin_fabsf(x - 2 * floor(x / 2 + 0.5F));
  if (is_normalised)
    x *= size;
  x = clamp(is_linear ? x - 0.5F : x, -2.0F, size + 1);
  // A weight has eight bits of fraction.
  return {int(floor(x)), floor((x - floor(x)) * 256 + 0.5F) / 256};
}

/// Brings `index` within the texture, and says whether it lay on the border.
bool confine(const Descriptor& texture, const Level& level, int axis, int& index) {
  const int size = level.size[axis];
  if (texture.address_modes[axis] == AddressMode::Wrap)
    index += index < 0 ? size : index >= size ? -size : 0;
  const int wanted = index;
  index = clamp(index, 0, size - 1);
  return texture.address_modes[axis] == AddressMode::Border && index != wanted;
}

/// The texels around a point. Bit n of a corner's number chooses the later one along axis n.
template <int dimensions> struct Neighbours {
  Neighbours(const Descriptor& texture, const Level& level, const float (&point)[3], int slice,
             bool is_normalised, bool is_linear)
      : texture(texture), level(level), slice(clamp(slice, 0, level.size[2] - 1)) {
    for (int axis = 0; axis < dimensions; ++axis)
      positions[axis] = locate(texture, level, axis, point[axis], is_normalised, is_linear);
  }

  unsigned read(int corner, unsigned channel) const {
    int index[3] = {0, 0, slice};
    bool is_border = false;
    for (int axis = 0; axis < dimensions; ++axis) {
      index[axis] = positions[axis].index + (corner >> axis & 1);
      is_border |= confine(texture, level, axis, index[axis]);
    }
    const unsigned word = read_channel(texture, level, offset_of(texture, level, index), channel);
    return is_border ? texture.border[channel] : word;
  }

  float weight(int corner) const {
    float product = 1;
    for (int axis = 0; axis < dimensions; ++axis)
      product *= corner >> axis & 1 ? positions[axis].weight : 1 - positions[axis].weight;
    return product;
  }

  const Descriptor& texture;
  const Level& level;
  int slice;
  Position positions[dimensions];
};

template <int dimensions>
void sample(const Descriptor& texture, const Level& level, const float (&point)[3], int slice,
            bool is_normalised, unsigned* words) {
  const Neighbours<dimensions> around(texture, level, point, slice, is_normalised,
                                      texture.is_linear);
  unsigned sums[4] = {};
#pragma nounroll
  for (int corner = 0; corner < (texture.is_linear ? 1 << dimensions : 1); ++corner) {
    const float weight = around.weight(corner);
#pragma unroll
    for (unsigned channel = 0; channel < 4; ++channel) {
      const unsigned word = around.read(corner, channel);
      const float part = weight == 0 ? 0 : weight * same_bits<float>(word);
      sums[channel] =
          texture.is_linear ? same_bits<unsigned>(same_bits<float>(sums[channel]) + part) : word;
    }
  }
  for (unsigned channel = 0; channel < 4; ++channel)
    words[channel] = sums[channel];
}

template <int dimensions>
void sample_flat(const Descriptor& texture, const Level& level, float x, float y, float z,
                 int layer, unsigned* words) {
  sample<dimensions>(texture, level, {x, y, z}, layer, texture.is_normalised, words);
}

void sample_cube(const Descriptor& texture, const Level& level, float x, float y, float z,
                 int layer, unsigned* words) {
  const float size_x = __builtin_fabsf(x), size_y = __builtin_fabsf(y), size_z = __builtin_fabsf(z);
  const int axis = size_x > size_y && size_x > size_z ? 0 : size_y > size_z ? 1 : 2;
  const float major = axis == 0 ? x : axis == 1 ? y : z;
  const float across = axis == 0 ? -z / x : axis == 1 ? x / size_y : x / z;
  const float down = axis == 1 ? z / y : -y / __builtin_fabsf(major);
  sample<2>(texture, level, {(across + 1) / 2, (down + 1) / 2, 0},
            6 * layer + 2 * axis + (major < 0), true, words);
}

template <auto sample_one>
void sample_levels(const Descriptor& texture, float x, float y, float z, int layer, float level,
                   unsigned* words) {
  level = clamp(level + texture.level_bias, texture.least_level, texture.greatest_level);
  const int nearer = int(texture.blends_levels ? level : level + 0.5F);
  sample_one(texture, texture.levels[nearer], x, y, z, layer, words);
  if (!texture.blends_levels || level == float(nearer))
    return;
  unsigned coarser[4];
  sample_one(texture, texture.levels[nearer + 1], x, y, z, layer, coarser);
  for (unsigned channel = 0; channel < 4; ++channel) {
    const auto fine = same_bits<float>(words[channel]);
    words[channel] = same_bits<unsigned>(fine + (level - float(nearer)) *
                                                    (same_bits<float>(coarser[channel]) - fine));
  }
}

} // namespace

#define HEDDLE_SAMPLER(shape, sample_one)                                                          \
  extern "C" void __heddle_sample_##shape(unsigned long handle, float x, float y, float z,         \
                                          int layer, unsigned* words) {                            \
    sample_one(descriptor_of(handle), descriptor_of(handle).levels[0], x, y, z, layer, words);     \
  }                                                                                                \
  extern "C" void __heddle_sample_##shape##_level(unsigned long handle, float x, float y, float z, \
                                                  int layer, float level, unsigned* words) {       \
    sample_levels<sample_one>(descriptor_of(handle), x, y, z, layer, level, words);                \
  }

HEDDLE_SAMPLER(1d, sample_flat<1>)
HEDDLE_SAMPLER(2d, sample_flat<2>)
HEDDLE_SAMPLER(3d, sample_flat<3>)
HEDDLE_SAMPLER(cube, sample_cube)

extern "C" void __heddle_texture_fetch(unsigned long handle, int index, unsigned* words) {
  const Descriptor& texture = descriptor_of(handle);
  const Level& level = texture.levels[0];
  const bool is_inside = unsigned(index) < unsigned(level.size[0]);
  const unsigned long offset = offset_of(texture, level, {is_inside ? index : 0, 0, 0});
#pragma unroll
  for (unsigned channel = 0; channel < 4; ++channel)
    words[channel] = read_channel(texture, level, offset, channel) & -unsigned(is_inside);
}

extern "C" void __heddle_texture_gather(unsigned long handle, float x, float y, int channel,
                                        unsigned* words) {
  const Descriptor& texture = descriptor_of(handle);
  const Neighbours<2> around(texture, texture.levels[0], {x, y, 0}, 0, texture.is_normalised, true);
  constexpr int corners[] = {2, 3, 1, 0};
#pragma unroll
  for (unsigned place = 0; place < 4; ++place)
    words[place] = around.read(corners[place], channel & 3);
}

extern "C" float __heddle_texture_level(unsigned long handle, float x_x, float x_y, float x_z,
                                        float y_x, float y_y, float y_z) {
  const Descriptor& texture = descriptor_of(handle);
  const auto squared = [&](int axis, float step) {
    step *= texture.is_normalised ? float(texture.levels[0].size[axis]) : 1;
    return step * step;
  };
  const float along_x = squared(0, x_x) + squared(1, x_y) + squared(2, x_z);
  const float along_y = squared(0, y_x) + squared(1, y_y) + squared(2, y_z);
  return __heddle_math_log2f(along_x > along_y ? along_x : along_y) / 2;
}

extern "C" char* __heddle_surface_address(unsigned long handle, unsigned bytes, int x, int y,
                                          int slice, BoundaryMode mode) {
  const Descriptor& surface = descriptor_of(handle);
  const Level& level = surface.levels[0];
  const int row_bytes = level.size[0] * int(surface.channels * surface.channel_bytes);
  const int column = clamp(x, 0, row_bytes - int(bytes));
  const int index[3] = {0, clamp(y, 0, level.size[1] - 1), clamp(slice, 0, level.size[2] - 1)};
  const bool is_inside = column == x && index[1] == y && index[2] == slice;
  if (!is_inside && mode == BoundaryMode::Trap)
    __heddle_trap();
  char* address = level.data + offset_of(surface, level, index) + column;
  return is_inside || mode == BoundaryMode::Clamp ? address : nullptr;
}

} // namespace heddle::texture
