// Checking a kernel's ranges and requirements, and handing it to the native API's loops.
#include "api/native/loops.h"
#include "api/sycl/builder.h"
#include "api/sycl/kernel.h"

namespace sycl {
namespace detail {
namespace {

using NativeError = heddle::native::Error;

errc code_for_launch(NativeError::Kind kind) {
  switch (kind) {
  case NativeError::Kind::InvalidArgument: return errc::nd_range;
  case NativeError::Kind::OutOfMemory: return errc::memory_allocation;
  case NativeError::Kind::NotSupported: return errc::kernel_not_supported;
  case NativeError::Kind::CompileFailed: return errc::build;
  case NativeError::Kind::KernelFault: return errc::kernel;
  default: return errc::runtime;
  }
}

heddle::native::Shape<3> native_shape(range<3> size) { return {size[0], size[1], size[2]}; }

/// As the program wrote it.
std::string text_of(range<3> size, int dimensions) {
  std::string text;
  for (int d = 3 - dimensions; d < 3; ++d)
    text += fmt::format("{}{}", text.empty() ? "" : " x ", size[d]);
  return text;
}

bool is_empty(range<3> size) { return size[0] == 0 || size[1] == 0 || size[2] == 0; }

void require_countable(range<3> size, int dimensions) {
  std::int64_t count = 1;
  for (const int d : {0, 1, 2})
    if (!is_empty(size) && __builtin_mul_overflow(count, size[d], &count))
      refuse(errc::nd_range, "a range of {} has more than 2^63 items; was a size negative?",
             text_of(size, dimensions));
}

void check_group_size(const Shape& shape, const KernelAttributes& attributes,
                      const DeviceFacts& device) {
  const range<3> size = shape.group_size;
  const bool is_hierarchical = shape.form == Shape::Form::OneThreadGroups;
  const size_t most = is_hierarchical ? max_hierarchical_items : device.group_size;
  const range<3> extents =
      is_hierarchical
          ? range<3>(most, most, most)
          : range<3>(device.group_extents[0], device.group_extents[1], device.group_extents[2]);
  if (is_empty(size) || (size > extents) != range<3>() || size.size() > most)
    refuse(errc::nd_range,
           "a work-group cannot be {}; this device allows 1 to {} work-items, and at most {}",
           text_of(size, shape.dimensions), most, text_of(extents, shape.dimensions));
  if (const range<3> required = required_group_size(attributes);
      required.size() > 0 && required != size)
    refuse(errc::nd_range, "a work-group cannot be {}, since the kernel requires {}",
           text_of(size, shape.dimensions), text_of(required, shape.dimensions));
}

void check_local_memory(const GroupBuilder& group, const void* stub) {
  const heddle::KernelInfo& kernel = runtime_kernel(group.worker, stub).info();
  const size_t most = group.target().properties().max_shared_bytes;
  if (const size_t bytes = group.local_bytes + kernel.static_shared_bytes; bytes > most)
    refuse(errc::memory_allocation,
           "'{}' needs {} bytes of local memory for a work-group, but this device has {}",
           kernel.source_name, bytes, most);
}

} // namespace

Step launch_step(std::shared_ptr<const GroupBuilder::PendingLaunch> launch, size_t local_bytes,
                 bool only_compiles) {
  return [launch = std::move(launch), local_bytes, only_compiles](heddle::Stream& stream) {
    const Shape& shape = launch->shape;
    const bool is_one_thread = shape.form == Shape::Form::OneThreadGroups;
    try {
      heddle::native::Loop loop(stream, {launch->stub, launch->body.data()});
      if (only_compiles)
        loop.only_compile();
      if (shape.form == Shape::Form::Items)
        loop.run_indices(native_shape(shape.count));
      else
        loop.run_groups(native_shape(shape.count),
                        native_shape(is_one_thread ? range<3>(1, 1, 1) : shape.group_size),
                        local_bytes);
    } catch (const NativeError& error) {
      throw exception(code_for_launch(error.kind()), error.what());
    }
  };
}

} // namespace detail

detail::Shape handler::divide(int dimensions, range<3> global, range<3> local) {
  detail::require_countable(global, dimensions);
  if (detail::is_empty(global))
    return {Form::Groups, dimensions, {}, local};
  if (detail::is_empty(local) || global % local != range<3>())
    detail::refuse(errc::nd_range, "the local range {} does not divide the global range {}",
                   detail::text_of(local, dimensions), detail::text_of(global, dimensions));
  return {Form::Groups, dimensions, global / local, local};
}

/// On a CPU, a group is one vector that runs through a long stretch.
handler::ReductionPlan handler::plan_reduction(range<3> size) const {
  detail::require_countable(size, 3);
  using heddle::native::detail::divide_up;
  const heddle::DeviceProperties& device = builder_->target().properties();
  const size_t threads =
      std::min(device.runs_on_host ? detail::machine::lanes : 256, device.max_threads);
  const size_t least_rounds = device.runs_on_host ? 32 : 1;
  const size_t most_groups = size_t{16} * device.processors;
  const size_t share =
      threads * std::max<size_t>(least_rounds, divide_up(size.size(), threads * most_groups));
  return {static_cast<size_t>(divide_up(size.size(), share)), threads, share};
}

void handler::add_launch(const detail::KernelCall& call) {
  detail::GroupBuilder& group = *builder_;
  const detail::Shape& shape = call.shape;
  if (const std::string lack = unmet_requirement(call.attributes, group.worker); !lack.empty())
    detail::refuse(errc::kernel_not_supported,
                   "a kernel requires {}, which is not supported on this device", lack);
  if (!group.work->kernel)
    group.work->kernel = call.stub;
  detail::require_countable(shape.count, 3);
  if (detail::is_empty(shape.count))
    return;
  if (shape.form != Form::Items && shape.dimensions > 0)
    detail::check_group_size(shape, call.attributes, group.worker.facts());
  if (group.local_bytes > 0)
    detail::check_local_memory(group, call.stub);
  const auto* body = static_cast<const std::byte*>(call.body);
  group.launches.push_back({call.stub, {body, body + call.body_bytes}, shape});
}

} // namespace sycl
