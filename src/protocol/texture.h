// What the runtime writes in device memory for a texture or a surface, and the device library
// reads. An object's handle is its address. This header includes none, since devices have none.
#pragma once

namespace heddle::texture {

/// Numbered as CUDA's.
enum class AddressMode : unsigned { Wrap, Clamp, Mirror, Border };
enum class BoundaryMode : unsigned { Zero, Clamp, Trap };

/// How the bits of a channel become the word that a kernel gets.
enum class Conversion : unsigned { None, Half, Normalise };

/// A 1-D texture has one row. Its layers, or the faces of a cube, are slices.
struct Level {
  char* data; ///< This and the pitches are multiples of 4.
  unsigned long row_pitch;
  unsigned long slice_pitch;
  int size[3];
};

inline constexpr unsigned max_levels = 18;

struct Descriptor {
  unsigned channels;
  unsigned channel_bytes;
  unsigned is_signed;
  Conversion conversion;
  float scale; ///< For Normalise.

  AddressMode address_modes[3];
  unsigned is_normalised;
  unsigned is_linear;
  unsigned border[4];

  unsigned blends_levels;
  float level_bias;
  float least_level;
  float greatest_level;
  Level levels[max_levels];
};

} // namespace heddle::texture
