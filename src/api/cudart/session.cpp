#include "api/cudart/session.h"

#include "api/cudart/registry.h"
#include "support/log.h"

namespace heddle::cudart {

ThreadState::~ThreadState() {
  for (const auto& [device, stream] : own_streams)
    if (Session* session = Session::find(); session && stream)
      session->captures.leave(*stream);
}

Expected<Session*> Session::start() {
  std::unique_ptr<Runtime> runtime = HEDDLE_TRY(create_runtime());
  started = new Session(std::move(runtime));
  const auto leave_no_idle_child = [] {
    if (Session* session = started)
      session->runtime().compiler().dismiss_process();
  };
  ::pthread_atfork(leave_no_idle_child, nullptr, nullptr);
  return started.load();
}

Expected<Session*>& Session::instance() {
  static Expected<Session*>& session = *new Expected<Session*>(start());
  return session;
}

const Expected<Session*>& Session::put_to_use() {
  const auto lose = [] {
    lost = true;
    started = nullptr;
    instance() = user_error(ErrorCode::System,
                            "this process was forked from one that had used the devices, and so "
                            "cannot use them; fork before the first call, or start a new program");
  };
  if (instance())
    ::pthread_atfork(nullptr, nullptr, lose);
  return instance();
}

Outcome failure_to_start(const Error& error) {
  log_once(error.message);
  return error.code == ErrorCode::InvalidDevice ? cudaErrorNoDevice : cudaErrorInitializationError;
}

Expected<Device*> Session::device(int ordinal) const {
  if (ordinal < 0 || ordinal >= device_count())
    return quiet_error(ErrorCode::InvalidDevice);
  return runtime_->devices()[ordinal].get();
}

Expected<Stream*> Session::stream(cudaStream_t handle) const {
  Stream* real = HEDDLE_TRY(real_stream(handle));
  return captures.is_empty() ? real : captures.stand_in_for(*real);
}

Expected<Stream*> Session::real_stream(cudaStream_t handle) const {
  if (!handle && this_thread().defaults_to_own_stream)
    handle = cudaStreamPerThread;
  if (!handle || handle == cudaStreamLegacy)
    return &current_device().default_stream();
  if (handle == cudaStreamPerThread) {
    std::unique_ptr<Stream>& own = this_thread().own_streams[&current_device()];
    if (!own)
      own = HEDDLE_TRY(current_device().create_stream({}));
    return own.get();
  }
  if (Stream* found = streams.find(handle))
    return found;
  return quiet_error(ErrorCode::InvalidHandle);
}

bool Session::destroy_stream(cudaStream_t handle) {
  if (const Stream* real = streams.find(handle))
    captures.leave(*real);
  return streams.remove(handle);
}

Expected<EventObject*> Session::event(cudaEvent_t handle) const {
  if (EventObject* found = events.find(handle))
    return found;
  return quiet_error(ErrorCode::InvalidHandle);
}

Expected<Allocation> Session::allocate(std::size_t bytes) const {
  const std::byte* start = HEDDLE_TRY(
      runtime_->allocate(current_device(), bytes, MemoryKind::Device, 0, this_thread().owner()));
  return *runtime_->allocations().find(start);
}

Status Session::synchronize_all() const {
  for (const std::unique_ptr<Device>& device : runtime_->devices())
    std::ignore = device->synchronize();
  return current_device().health();
}

void Session::reset(Device& device) {
  std::ignore = synchronize_all();
  captures.abandon_all(device);
  // These hold the device's kernels and events.
  executables.remove_if([&](const ExecutableGraph& graph) { return graph.uses(device); });
  pools.forget_all(device);
  const auto is_on_it = [&](const Allocation& memory) { return memory.device == &device; };
  arrays.forget_if(is_on_it);
  imports.close_if(*runtime_, is_on_it);
  modules.remove_if([&](const LoadedCode& code) { return code.device == &device; });
  streams.remove_if([&](const Stream& stream) { return &stream.device() == &device; });
  events.remove_if([&](const EventObject& event) { return event.device == &device; });
  Registry::get().unload(device);
  runtime_->reset(device);
  std::construct_at(&hints(device));
  Registry::get().restore_managed_variables();
}

void Session::clear(const Context& context) {
  std::ignore = synchronize_all();
  if (!context.device.health()) {
    reset(context.device);
    return;
  }
  const auto is_its = [&](const auto& held) { return held.owner == context.id; };
  arrays.forget_if(is_its);
  imports.close_if(*runtime_, is_its);
  modules.remove_if(is_its);
  events.remove_if(is_its);
  streams.remove_if([&](const Stream& stream) {
    if (is_its(stream.options()))
      captures.leave(stream);
    return is_its(stream.options());
  });
  runtime_->deallocate_all(context.id);
}

void Session::reset_primary_context(int ordinal) {
  Context& primary = *contexts.primary(ordinal);
  if (contexts.has_explicit_on(primary.device))
    clear(primary);
  else
    reset(primary.device);
  primary.is_active = primary.serves_runtime = false;
}

} // namespace heddle::cudart
