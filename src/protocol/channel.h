// Whole messages over a stream socket, each behind its 64-bit length.
#pragma once

#include "support/bytes.h"

#include <optional>

namespace heddle {

/// The descriptor on which the compile process finds its socket.
inline constexpr int compile_socket = 3;

/// False if the other end has gone.
bool send_message(int socket, ByteView message);

/// Empty if the other end has gone.
std::optional<Bytes> receive_message(int socket);

} // namespace heddle
