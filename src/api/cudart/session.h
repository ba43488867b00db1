#pragma once

#include "api/cudart/arrays.h"
#include "api/cudart/captures.h"
#include "api/cudart/handle_table.h"
#include "api/cudart/outcome.h"
#include "api/cudart/pools.h"
#include "runtime/per_thread.h"
#include "runtime/runtime.h"

#include <deque>
#include <map>

namespace heddle::cudart {

/// What the API keeps for each thread.
struct ThreadState {
  cudaError_t last_error = cudaSuccess;
  int device = 0;
  cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
  std::map<const Device*, std::unique_ptr<Stream>> own_streams;
};

inline ThreadState& this_thread() { return PerThread<ThreadState>::get(); }

struct EventObject {
  std::shared_ptr<Event> event; ///< A graph may keep it.
  Device* device = nullptr;
  bool timed = true;
  // If it was last recorded in a capture: which, and what it stands for there.
  std::weak_ptr<Capture> capture;
  std::vector<GraphNode*> captured_nodes;
};

/// What a program may set and read back, though no device of Heddle's acts on it.
struct DeviceHints {
  std::atomic<unsigned> flags = 0;
  std::atomic<cudaFuncCache> cache_config = cudaFuncCachePreferNone;
  std::atomic<std::size_t> fetch_granularity = 64;
  std::atomic<std::size_t> sync_depth = 2;
  std::atomic<std::size_t> pending_launches = 2048;
  std::atomic<std::size_t> persisting_cache_bytes = 0;
};

/// What the API keeps for the process. It is never destroyed, so static destructors may use it.
class Session {
public:
  /// Starts it at the first call. A failure to start is final.
  static const Expected<Session*>& get() {
    static const Expected<Session*>& session = *new Expected<Session*>(start());
    return session;
  }

  Runtime& runtime() const { return *runtime_; }
  int device_count() const { return static_cast<int>(runtime_->devices().size()); }
  int ordinal_of(const Device& device) const {
    return static_cast<int>(runtime_->index_of(device));
  }
  Expected<Device*> device(int ordinal) const;
  Device& current_device() const { return *runtime_->devices()[this_thread().device]; }
  DeviceHints& hints(const Device& device) { return hints_[ordinal_of(device)]; }

  /// Null means the legacy default stream.
  Expected<Stream*> real_stream(cudaStream_t handle) const;
  /// Where work for `handle` goes: to the stream, or to what stands in for it during a capture.
  Expected<Stream*> stream(cudaStream_t handle) const;
  /// False for a bad handle.
  bool destroy_stream(cudaStream_t handle);
  Expected<EventObject*> event(cudaEvent_t handle) const;

  /// Waits for every device, since any of them may be using a piece of memory.
  Status synchronize_all() const;
  void reset(Device& device);

  HandleTable<cudaStream_t, Stream> streams;
  HandleTable<cudaEvent_t, EventObject> events;
  HandleTable<cudaGraphExec_t, ExecutableGraph> executables;
  Captures captures;
  Pools pools;
  Arrays arrays;

private:
  explicit Session(std::unique_ptr<Runtime> runtime)
      : runtime_(std::move(runtime)), hints_(runtime_->devices().size()) {}
  static Expected<Session*> start();

  std::unique_ptr<Runtime> runtime_;
  std::deque<DeviceHints> hints_;
};

/// The stream that a program built for per-thread default streams means by `handle`.
inline cudaStream_t or_own(cudaStream_t handle) { return handle ? handle : cudaStreamPerThread; }

Outcome failure_to_start(const Error& error);

/// The body of an entry point: starts the session if need be, and keeps the last error.
template <class Body> cudaError_t with_session(Body body) {
  const Expected<Session*>& session = Session::get();
  return (session ? Outcome(body(**session)) : failure_to_start(session.error())).finish();
}

/// The same, for a body that acts on one stream.
template <class Body> cudaError_t with_stream(cudaStream_t handle, Body body) {
  return with_session([&](Session& session) -> Outcome {
    return body(session, *HEDDLE_TRY(session.stream(handle)));
  });
}

} // namespace heddle::cudart
