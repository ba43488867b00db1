#include "support/files.h"

#include <array>
#include <cerrno>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace heddle {

bool write_all(const Descriptor& file, ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(file.get(), bytes.data(), bytes.size()));
    if (count < 0)
      return false;
    bytes = bytes.subspan(count);
  }
  return true;
}

Descriptor::~Descriptor() {
  if (number_ >= 0)
    ::close(number_);
}

std::filesystem::path Descriptor::path() const { return fmt::format("/proc/self/fd/{}", number_); }

std::optional<Bytes> read_all(const Descriptor& file) {
  // A device or a pipe may never end.
  constexpr std::size_t most_from_a_stream = 64 << 20;
  struct stat status{};
  const bool is_stream = ::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode);
  Bytes contents;
  std::array<std::byte, 16384> chunk;
  while (const ssize_t count = TEMP_FAILURE_RETRY(::read(file.get(), chunk.data(), chunk.size()))) {
    if (count < 0)
      return std::nullopt;
    contents.insert(contents.end(), chunk.begin(), chunk.begin() + count);
    if (is_stream && contents.size() > most_from_a_stream) {
      errno = EFBIG;
      return std::nullopt;
    }
  }
  return contents;
}

Expected<Bytes> read_file(const std::filesystem::path& path) {
  const std::string action = fmt::format("cannot read '{}'", path.string());
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (std::optional<Bytes> contents = file ? read_all(file) : std::nullopt)
    return *std::move(contents);
  return errno_error(action);
}

Status write_file(const std::filesystem::path& path, ByteView contents) {
  const std::string action = fmt::format("cannot write '{}'", path.string());
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file || !write_all(file, contents))
    return errno_error(action);
  return {};
}

Expected<Descriptor> make_memory_file(const char* name, ByteView contents) {
  Descriptor file(::memfd_create(name, MFD_CLOEXEC));
  if (!file || !write_all(file, contents))
    return errno_error("cannot make a file in memory");
  return file;
}

} // namespace heddle
