#pragma once

#include "runtime/capture.h"

#include <atomic>

namespace heddle::cudart {

/// The streams that are being captured.
class Captures {
public:
  struct Member {
    std::unique_ptr<CapturingStream> stand_in;
    bool is_origin = false;
    std::unique_ptr<Graph> own_graph; ///< Of an origin, unless the program gave one.
  };

  /// Takes no lock.
  bool is_empty() const { return count_ == 0; }

  /// `real` itself, unless it is being captured. The default stream is refused if it would wait
  /// for one that is.
  Expected<Stream*> stand_in_for(Stream& real) const;
  /// Null if `real` is not being captured.
  Member* find(const Stream& real);

  /// Spoils the device's captures, and fails, if there are any.
  Status allow_waiting_for(const Device& device);

  /// Whether any capture is adding to `graph`, or to a body within it.
  bool fills(const Graph& graph) const;
  /// Whether the first stream of a capture has come to wait for all that the others did.
  bool is_joined(const Member& origin) const;

  Member& add(Stream& real, std::shared_ptr<Capture> capture, const AllocationTable& allocations);
  /// Ends it in all its streams.
  void end(const Capture& capture);
  void abandon_all(const Device& device);
  /// For a stream that is destroyed.
  void leave(const Stream& real);

private:
  void remove_if(const std::function<bool(const Stream& real, const Member&)>& condition);

  mutable std::mutex mutex_;
  std::map<const Stream*, Member> members_;
  std::atomic<std::size_t> count_ = 0;
};

/// Null for a stream that runs its work.
inline CapturingStream* as_capturing(Stream& stream) {
  return stream.is_capturing() ? static_cast<CapturingStream*>(&stream) : nullptr;
}

} // namespace heddle::cudart
