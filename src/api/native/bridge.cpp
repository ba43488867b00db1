#include "api/native/bridge.h"

namespace heddle::native {
namespace {

Error::Kind kind_of(ErrorCode code) {
  using enum ErrorCode;
  switch (code) {
  case InvalidValue:
  case InvalidDevice:
  case InvalidHandle:
  case InvalidLaunch:
  case LaunchTooLarge:
  case WhileCapturing:
  case WaitsForCapture: return Error::Kind::InvalidArgument;
  case OutOfMemory: return Error::Kind::OutOfMemory;
  case NotSupported: return Error::Kind::NotSupported;
  case CompileFailed:
  case CompilerCrashed: return Error::Kind::CompileFailed;
  default: return is_kernel_fault(code) ? Error::Kind::KernelFault : Error::Kind::System;
  }
}

} // namespace

Error::Error(Kind kind, const std::string& message, std::string kernel, std::string file,
             unsigned line)
    : std::runtime_error(message), kind_(kind), kernel_(std::move(kernel)), file_(std::move(file)),
      line_(line) {}

Error::~Error() = default;

void raise(const heddle::Error& error, Site site, std::string_view kernel) {
  const Error::Kind kind = kind_of(error.code);
  const std::string name(error.kernel.empty() ? kernel : error.kernel);
  if (kind == Error::Kind::KernelFault)
    throw Error(kind, error.message, name, error.location.file, error.location.line);
  if (site.line == 0)
    throw Error(kind, error.message, name, "", 0);
  throw Error(kind, fmt::format("{}:{}: {}", site.file, site.line, error.message), name, site.file,
              site.line);
}

void detail::refuse(const std::string& message, Site site) {
  raise({ErrorCode::InvalidValue, message}, site);
}

cudart::Session& session(Site site) { return *take(cudart::Session::get(), site); }

heddle::Device& device_of(Device device) {
  return *session().runtime().devices()[device.ordinal()];
}

bool is_open_to_host(Device device) {
  return device.shares_host_memory() && session().runtime().settings().checks.empty();
}

Device value_for(const heddle::Device& device) { return Device(session().ordinal_of(device)); }

heddle::Stream& stream_of(const Stream& stream, Site site) {
  heddle::Stream* real = stream.native_handle()
                             ? session().real_stream(stream.native_handle()).value_or(nullptr)
                             : &device_of(stream.device()).default_stream();
  if (!real)
    detail::refuse("this stream has been destroyed", site);
  return session().captures.is_empty() ? *real
                                       : *take(session().captures.stand_in_for(*real), site);
}

std::optional<Allocation> allocation_at(const void* address, Site site) {
  return session(site).runtime().allocations().find(static_cast<const std::byte*>(address));
}

Stream choose_stream(const Options& options, const void* memory) {
  if (options.stream && options.device && options.stream->device() != *options.device)
    detail::refuse(fmt::format("the stream is one of device {}, not of device {}",
                               options.stream->device().ordinal(), options.device->ordinal()),
                   options.site);
  if (options.stream)
    return *options.stream;
  if (options.device)
    return options.device->default_stream();
  const std::optional<Allocation> found =
      memory ? allocation_at(memory, options.site) : std::nullopt;
  return (found ? value_for(*found->device) : Device::current(options.site)).default_stream();
}

Options detail::settle(Options options, const void* memory) {
  options.stream = choose_stream(options, memory);
  return options;
}

} // namespace heddle::native
