// Whole messages over a stream socket, each behind its 64-bit length.
#pragma once

#include "support/bytes.h"

#include <chrono>
#include <optional>

namespace heddle {

/// The descriptor on which the compile process finds its socket.
inline constexpr int compile_socket = 3;

/// How long to wait for the other end. Time for which this process is suspended does not count.
using Patience = std::optional<std::chrono::seconds>;

/// False if the other end has gone, or, with errno ETIMEDOUT, has outlasted the patience.
bool send_message(int socket, ByteView message, Patience patience = {});

/// Empty in the same cases.
std::optional<Bytes> receive_message(int socket, Patience patience = {});

} // namespace heddle
