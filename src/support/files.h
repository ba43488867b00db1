#pragma once

#include "support/bytes.h"
#include "support/error.h"

#include <filesystem>
#include <optional>
#include <utility>

namespace heddle {

/// Owns a file descriptor.
class Descriptor {
public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  /// A name for the open file, valid within this process.
  std::filesystem::path path() const;

private:
  int number_;
};

// If these fail, errno says why.
std::optional<Bytes> read_all(const Descriptor& file);
bool write_all(const Descriptor& file, ByteView bytes);

Expected<Bytes> read_file(const std::filesystem::path& path);
Status write_file(const std::filesystem::path& path, ByteView contents);

/// A file that lives only in memory, for libraries that insist on a path.
Expected<Descriptor> make_memory_file(const char* name, ByteView contents = {});

} // namespace heddle
