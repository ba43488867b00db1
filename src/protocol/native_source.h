// What the compiler driver and its plug-in for native sources agree on.
#pragma once

namespace heddle {

/// Clang's exit status when a source that it was reading in another mode proves to be native.
inline constexpr int native_request_status = 42;

/// Starts the annotation that gives a kernel of the native API its name in messages.
inline constexpr char kernel_title_marker[] = "heddle.title:";

} // namespace heddle
