// The types of elements.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::arrays {

enum Dtype : std::uint8_t {
  bool_,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float16,
  bfloat16,
  float32,
  float64,
  complex64,
  complex128,
};

constexpr bool is_signed_integer(Dtype type) { return type >= int8 && type <= int64; }
constexpr bool is_unsigned_integer(Dtype type) { return type >= uint8 && type <= uint64; }
constexpr bool is_integer(Dtype type) { return type >= int8 && type <= uint64; }
constexpr bool is_real_floating(Dtype type) { return type >= float16 && type <= float64; }
constexpr bool is_complex(Dtype type) { return type >= complex64; }
constexpr bool is_floating(Dtype type) { return type >= float16; }

/// In bytes.
constexpr std::size_t itemsize(Dtype type) {
  constexpr std::size_t sizes[] = {1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8, 8, 16};
  return sizes[type];
}

constexpr const char* name_of(Dtype type) {
  constexpr const char* names[] = {"bool",     "int8",    "int16",   "int32",     "int64",
                                   "uint8",    "uint16",  "uint32",  "uint64",    "float16",
                                   "bfloat16", "float32", "float64", "complex64", "complex128"};
  return names[type];
}

/// The type of a complex number's parts. Any other type is its own.
constexpr Dtype real_type(Dtype type) {
  return type == complex64 ? float32 : type == complex128 ? float64 : type;
}

/// For 1, 2, 4 or 8 bytes.
constexpr Dtype integer_type(std::size_t bytes, bool is_signed) {
  return Dtype((is_signed ? int8 : uint8) + (bytes > 1) + (bytes > 2) + (bytes > 4));
}

} // namespace heddle::arrays
