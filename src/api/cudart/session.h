#pragma once

#include "api/cudart/arrays.h"
#include "api/cudart/captures.h"
#include "api/cudart/contexts.h"
#include "api/cudart/handle_table.h"
#include "api/cudart/imports.h"
#include "api/cudart/loaded_code.h"
#include "api/cudart/outcome.h"
#include "api/cudart/pools.h"
#include "api/cudart/shared_event.h"
#include "runtime/per_thread.h"
#include "runtime/runtime.h"

#include <deque>
#include <map>

namespace heddle::cudart {

/// What the API keeps for each thread.
struct ThreadState {
  ~ThreadState();

  /// Null if it has none.
  Context* context() const { return contexts.empty() ? nullptr : contexts.back().get(); }
  /// Of what it makes now.
  Owner owner() const { return context() ? context()->id : Owner::None; }

  cudaError_t last_error = cudaSuccess;
  int device = 0;
  std::vector<std::shared_ptr<Context>> contexts; ///< A stack, whose top is current.
  bool is_in_driver_call = false; ///< So calls start no context, and leave the last error alone.
  bool defaults_to_own_stream = false; ///< For the length of one call.
  cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
  std::map<const Device*, std::unique_ptr<Stream>> own_streams;
};

inline ThreadState& this_thread() { return PerThread<ThreadState>::get(); }

struct EventObject {
  /// For a call that a captured event does not allow. False if it is in no capture.
  bool spoil_capture() const {
    const std::shared_ptr<Capture> current = capture.lock();
    return current && (current->is_spoilt = true);
  }

  std::shared_ptr<Event> event; ///< A graph may keep it.
  Device* device = nullptr;
  bool timed = true;
  Owner owner = Owner::None;
  std::shared_ptr<SharedEvent> shared; ///< If other processes may have it, it acts for `event`.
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

/// The devices of this copy of the API. Each library that holds the API defines it.
Expected<std::unique_ptr<Runtime>> create_runtime();

/// What the API keeps for the process. It is never destroyed, so static destructors may use it.
class Session {
public:
  /// Starts it at the first call. A failure to start is final. A child that is forked after that
  /// lacks the devices' threads, and gets an error.
  static const Expected<Session*>& get() {
    static const Expected<Session*>& session = put_to_use();
    return session;
  }

  /// The same for loading variables before main, after which the program may still fork.
  static const Expected<Session*>& get_early() { return instance(); }

  /// Null unless it has started.
  static Session* find() { return started; }

  /// Whether this is such a child. What it has inherited is not its to release, or to wait for.
  static bool is_lost() { return lost; }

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

  /// Device memory of the current context.
  Expected<Allocation> allocate(std::size_t bytes) const;

  /// Waits for every device, since any of them may be using a piece of memory.
  Status synchronize_all() const;
  /// Destroys all that is on the device, in any context, and forgets its fault.
  void reset(Device& device);
  /// Destroys what was made in one context. A fault is the whole device's, so that takes a reset.
  void clear(const Context& context);
  /// What cudaDeviceReset does: a reset, unless that would destroy what another context holds.
  void reset_primary_context(int ordinal);

  Contexts contexts;
  HandleTable<cudaStream_t, Stream> streams;
  HandleTable<cudaEvent_t, EventObject> events;
  HandleTable<cudaGraphExec_t, ExecutableGraph> executables;
  HandleTable<LoadedCode::Handle, LoadedCode> modules;
  Imports imports;
  Captures captures;
  Pools pools;
  Arrays arrays;

private:
  explicit Session(std::unique_ptr<Runtime> runtime)
      : contexts(*runtime), runtime_(std::move(runtime)), hints_(runtime_->devices().size()) {}
  static Expected<Session*> start();
  static Expected<Session*>& instance();
  static const Expected<Session*>& put_to_use();

  static inline std::atomic<Session*> started = nullptr;
  static inline bool lost = false;

  std::unique_ptr<Runtime> runtime_;
  std::deque<DeviceHints> hints_;
};

/// The stream that a program built for per-thread default streams means by `handle`.
inline cudaStream_t or_own(cudaStream_t handle) { return handle ? handle : cudaStreamPerThread; }

Outcome failure_to_start(const Error& error);

/// The body of an entry point: starts the session if need be, and keeps the last error.
template <class Body> cudaError_t with_devices(Body body) {
  const Expected<Session*>& session = Session::get();
  return (session ? Outcome(body(**session)) : failure_to_start(session.error())).finish();
}

/// The same, for a body that needs a context. Unless the thread has one, it gets the primary.
template <class Body> cudaError_t with_session(Body body) {
  return with_devices([&](Session& session) -> Outcome {
    ThreadState& thread = this_thread();
    const Context* current = thread.context();
    if (!thread.is_in_driver_call &&
        !(current && current->serves_runtime && current->ordinal == thread.device))
      session.contexts.start_primary(thread);
    return body(session);
  });
}

/// The same, for a body that acts on one stream.
template <class Body> cudaError_t with_stream(cudaStream_t handle, Body body) {
  return with_session([&](Session& session) -> Outcome {
    return body(session, *HEDDLE_TRY(session.stream(handle)));
  });
}

/// The same, for a body that uses the pools, or one of them.
template <class Body> cudaError_t with_pools(Body body) {
  return with_session([&](Session& session) -> Outcome {
    const std::scoped_lock lock(session.pools.mutex);
    return body(session, session.pools);
  });
}

template <class Body> cudaError_t with_pool(cudaMemPool_t handle, Body body) {
  return with_pools([&](Session& session, Pools& pools) -> Outcome {
    const auto found = pools.all.find(handle);
    return found == pools.all.end() ? cudaErrorInvalidValue : Outcome(body(session, found->second));
  });
}

} // namespace heddle::cudart
