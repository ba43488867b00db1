#include "api/native/bridge.h"
#include "runtime/relay.h"

namespace heddle::native {
namespace {

std::shared_ptr<CUstream_st> unowned(CUstream_st* handle) {
  return {std::shared_ptr<CUstream_st>(), handle};
}

std::shared_ptr<CUstream_st> make_stream(Device device, Site site) {
  std::unique_ptr<heddle::Stream> stream = take(device_of(device).create_stream({}), site);
  return {take(session().streams.add(std::move(stream)), site),
          unless_forked([](CUstream_st* handle) { session().destroy_stream(handle); })};
}

} // namespace

Device::Device(int ordinal, Site site) : ordinal_(ordinal) {
  if (const int count = session(site).device_count(); ordinal < 0 || ordinal >= count)
    detail::refuse(
        fmt::format("there is no device {}; HEDDLE_DEVICE chooses which are open, and {} {}",
                    ordinal, count, count == 1 ? "is" : "are"),
        site);
}

std::vector<Device> Device::all(Site site) {
  std::vector<Device> devices;
  for (int ordinal = 0; ordinal < session(site).device_count(); ++ordinal)
    devices.emplace_back(ordinal);
  return devices;
}

Device Device::current(Site site) { return Device(cudart::this_thread().device, site); }
void Device::make_current() const { cudart::this_thread().device = ordinal_; }

std::string Device::name() const { return device_of(*this).properties().name; }
std::string Device::kind() const {
  return std::string(name_of(session().runtime().selection()[ordinal_].kind));
}
unsigned Device::processors() const { return device_of(*this).properties().processors; }
std::uint64_t Device::memory_bytes() const { return device_of(*this).properties().memory_bytes; }
bool Device::shares_host_memory() const { return device_of(*this).properties().shares_host_memory; }
bool Device::prefers_long_runs() const { return device_of(*this).properties().prefers_long_runs; }

Stream Device::default_stream() const { return {*this, nullptr}; }
void Device::wait(Site site) const { take(device_of(*this).synchronize(), site); }

void wait(Site site) {
  std::ignore = session(site).synchronize_all();
  for (const Device device : Device::all(site))
    take(device_of(device).health(), site);
}

struct Event::State {
  heddle::Device& device;
  std::unique_ptr<heddle::Event> event;
};

bool Event::is_reached() const { return !state_ || state_->event->is_reached(); }

void Event::wait(Site site) const {
  if (state_)
    take(state_->event->synchronize(), site);
}

std::chrono::duration<double> Event::time_since(const Event& start, Site site) const {
  if (!state_ || !start.state_ || &state_->device != &start.state_->device)
    detail::refuse("only events that were recorded on one device have a time between them", site);
  start.wait(site);
  wait(site);
  return take(state_->event->time_since(*start.state_->event), site);
}

Stream::Stream(Device device, Site site) : Stream(device, make_stream(device, site)) {}

Stream Stream::borrow(CUstream_st* handle, Site site) {
  const Expected<heddle::Stream*> stream = session(site).real_stream(handle);
  if (!stream)
    detail::refuse("this is not a live CUDA stream", site);
  return {value_for((*stream)->device()), unowned(handle == cudaStreamLegacy ? nullptr : handle)};
}

Event Stream::record(Site site) const {
  heddle::Device& device = device_of(device_);
  Event event;
  event.state_ = std::make_shared<Event::State>(device, take(device.create_event(), site));
  take(stream_of(*this, site).record(*event.state_->event), site);
  return event;
}

void Stream::wait_for(const Event& event, Site site) const {
  if (event.state_)
    take(relay_wait(stream_of(*this, site), *event.state_->event, event.state_->device), site);
}

bool Stream::is_idle(Site site) const { return stream_of(*this, site).is_idle(); }
void Stream::wait(Site site) const { take(stream_of(*this, site).synchronize(), site); }

} // namespace heddle::native
