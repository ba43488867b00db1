#include "protocol/channel.h"

#include <cerrno>
#include <cstdint>
#include <sys/socket.h>
#include <unistd.h>

namespace heddle {
namespace {

bool send_all(int socket, ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (count < 0)
      return false;
    bytes = bytes.subspan(count);
  }
  return true;
}

bool receive_all(int socket, std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::recv(socket, bytes.data(), bytes.size(), 0));
    if (count <= 0)
      return false;
    bytes = bytes.subspan(count);
  }
  return true;
}

} // namespace

bool send_message(int socket, ByteView message) {
  const std::uint64_t length = message.size();
  return send_all(socket, std::as_bytes(std::span(&length, 1))) && send_all(socket, message);
}

std::optional<Bytes> receive_message(int socket) {
  std::uint64_t length = 0;
  if (!receive_all(socket, std::as_writable_bytes(std::span(&length, 1))))
    return std::nullopt;
  Bytes message(length);
  if (!receive_all(socket, message))
    return std::nullopt;
  return message;
}

} // namespace heddle
