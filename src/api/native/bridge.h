// Between the native API's values and exceptions, and the runtime's objects and errors. The API
// shares CUDA's session, so both see the same devices, streams and allocations.
#pragma once

#include "api/cudart/session.h"

#include <heddle/native/devices.h>

namespace heddle::native {

/// `kernel` is for an error that does not name one itself.
[[noreturn]] void raise(const heddle::Error& error, Site site, std::string_view kernel = {});

template <class T> T take(Expected<T> result, Site site, std::string_view kernel = {}) {
  if (!result)
    raise(result.error(), site, kernel);
  return heddle::detail::take(std::move(result));
}

/// Throws if the runtime cannot start.
cudart::Session& session(Site site = {});

/// Wraps a deleter, so that a forked child lets go of what it inherited without touching a device.
template <class Deleter> auto unless_forked(Deleter deleter) {
  return [deleter = std::move(deleter)](auto* resource) mutable {
    if (!cudart::Session::is_lost())
      deleter(resource);
  };
}

heddle::Device& device_of(Device device);
Device value_for(const heddle::Device& device);

/// Whether the library's own host code may use the device's memory in place. Under the checker it
/// may not, since that must see every access.
bool is_open_to_host(Device device);

/// Throws if the program has destroyed a stream that it lent.
heddle::Stream& stream_of(const Stream& stream, Site site);

std::optional<Allocation> allocation_at(const void* address, Site site);

/// The stream that `options` choose, or else the default one of the device that has `memory`.
Stream choose_stream(const Options& options, const void* memory = nullptr);

} // namespace heddle::native
