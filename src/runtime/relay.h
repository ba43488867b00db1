// Work that involves two devices, which may know nothing of each other.
#pragma once

#include "runtime/allocations.h"

namespace heddle {

/// Copies and waits, but not for the device's other streams.
Status copy_now(Device& device, const Copy& copy);

/// Whether the streams of `device` can copy and fill `memory`, which is empty if it is pageable.
bool can_reach(const Device& device, const std::optional<Allocation>& memory);

/// Puts a copy in `stream`. If either end is memory that the stream's device cannot reach, it
/// instead waits for the stream and moves the bytes by way of the host.
Status relay_copy(Stream& stream, const Copy& copy, const std::optional<Allocation>& to,
                  const std::optional<Allocation>& from);

/// Makes `stream` wait for an event of `owner`. If it cannot, the caller waits in its place.
Status relay_wait(Stream& stream, Event& event, const Device& owner);

} // namespace heddle
