#include "api/cudart/session.h"

#include "api/cudart/registry.h"
#include "device/all/providers.h"
#include "support/log.h"

namespace heddle::cudart {

Expected<Session*> Session::start() {
  Settings settings = HEDDLE_TRY(Settings::from_environment());
  std::unique_ptr<Runtime> runtime =
      HEDDLE_TRY(Runtime::create(std::move(settings), all_device_providers()));
  return new Session(std::move(runtime));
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
  arrays.forget_all(device);
  streams.remove_if([&](const Stream& stream) { return &stream.device() == &device; });
  events.remove_if([&](const EventObject& event) { return event.device == &device; });
  Registry::get().unload(device);
  runtime_->reset(device);
  std::construct_at(&hints(device));
  Registry::get().restore_managed_variables();
}

} // namespace heddle::cudart
