#include "protocol/channel.h"

#include <cerrno>
#include <cstdint>
#include <poll.h>
#include <sys/socket.h>

namespace heddle {
namespace {

bool await_socket(int socket, short event, Patience patience) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds slice{250};
  pollfd watched{.fd = socket, .events = event};
  for (Clock::duration waited{}; !patience || waited < *patience;) {
    const Clock::time_point start = Clock::now();
    if (const int ready = ::poll(&watched, 1, patience ? slice.count() : -1);
        ready > 0 || (ready < 0 && errno != EINTR))
      return ready > 0;
    waited += std::min<Clock::duration>(Clock::now() - start, slice);
  }
  errno = ETIMEDOUT;
  return false;
}

bool send_all(int socket, ByteView bytes, Patience patience) {
  while (!bytes.empty()) {
    const ssize_t count = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count >= 0)
      bytes = bytes.subspan(count);
    else if (errno != EAGAIN || !await_socket(socket, POLLOUT, patience))
      return false;
  }
  return true;
}

bool receive_all(int socket, std::span<std::byte> bytes, Patience patience) {
  while (!bytes.empty()) {
    errno = 0;
    const ssize_t count = ::recv(socket, bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (count > 0)
      bytes = bytes.subspan(count);
    else if (errno != EAGAIN || !await_socket(socket, POLLIN, patience))
      return false;
  }
  return true;
}

} // namespace

bool send_message(int socket, ByteView message, Patience patience) {
  const std::uint64_t length = message.size();
  return send_all(socket, std::as_bytes(std::span(&length, 1)), patience) &&
         send_all(socket, message, patience);
}

std::optional<Bytes> receive_message(int socket, Patience patience) {
  std::uint64_t length = 0;
  if (!receive_all(socket, std::as_writable_bytes(std::span(&length, 1)), patience))
    return std::nullopt;
  Bytes message(length);
  if (!receive_all(socket, message, patience))
    return std::nullopt;
  return message;
}

} // namespace heddle
