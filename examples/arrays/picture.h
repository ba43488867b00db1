#pragma once

#include <heddle/array.h>

#include <fstream>

/// Writes a PPM file from an array of rows, columns and three colours, each from 0 to 1.
inline void write_picture(const char* path, const heddle::Array& colours) {
  const std::vector<unsigned char> bytes = round(255 * colours).to_vector<unsigned char>();
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path, std::ios::binary);
  file << "P6\n" << colours.extent(1) << ' ' << colours.extent(0) << "\n255\n";
  file.write(reinterpret_cast<const char*>(bytes.data()), static_cast<long>(bytes.size()));
  file.close();
}
