#include "device/opencl/context.h"

namespace heddle::opencl {
namespace {

/// Stops at the first failure.
cl_int for_each_row(Extent extent, auto enqueue) {
  for (std::size_t slice = 0; slice < extent.slices; ++slice)
    for (std::size_t row = 0; row < extent.rows; ++row)
      if (const cl_int code = enqueue(row, slice); code != CL_SUCCESS)
        return code;
  return CL_SUCCESS;
}

} // namespace

void FreeMemory::operator()(std::byte* memory) const { context->deallocate(memory); }

Context::~Context() {
  parameters_.reset();
  if (!context_)
    return;
  if (const auto held = hold_drivers()) {
    for (const auto& [memory, block] : blocks_)
      api.clSVMFree(context_, block.start);
    if (queue_)
      api.clReleaseCommandQueue(queue_);
    api.clReleaseContext(context_);
  }
}

Status Context::start() {
  cl_int code = CL_SUCCESS;
  context_ = api.clCreateContext(nullptr, 1, &hardware.id, nullptr, nullptr, &code);
  if (code == CL_SUCCESS)
    queue_ = api.clCreateCommandQueueWithProperties(context_, hardware.id, nullptr, &code);
  return check(code, "start");
}

Expected<std::shared_lock<std::shared_mutex>> Context::enter() {
  std::call_once(started_, [this] { start_status_ = start(); });
  HEDDLE_TRY(start_status_);
  return hold_drivers();
}

Status Context::check(cl_int code, std::string_view action) const {
  if (code == CL_SUCCESS)
    return {};
  return user_error(ErrorCode::DeviceFailed, "the OpenCL device {} failed to {}: {}",
                    hardware.properties.name, action, describe(code));
}

Status Context::finish(cl_int code, std::string_view action) {
  const cl_int finished = api.clFinish(queue_);
  return check(code == CL_SUCCESS ? finished : code, action);
}

Expected<std::byte*> Context::allocate(std::size_t bytes, MemoryKind kind, std::size_t alignment) {
  const bool host_uses_it = kind != MemoryKind::Device;
  if (host_uses_it && !(hardware.sharing & CL_DEVICE_SVM_FINE_GRAIN_BUFFER))
    return user_error(ErrorCode::NotSupported,
                      "pinned or managed memory is not supported on this device, which has no "
                      "fine-grained shared virtual memory");
  const auto held = HEDDLE_TRY(enter());
  // Drivers refuse an alignment above that of their largest type.
  const cl_svm_mem_flags flags =
      CL_MEM_READ_WRITE | (host_uses_it ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0);
  const std::uint64_t total = hardware.properties.memory_bytes;
  void* start = bytes <= total - std::min(total, used_bytes())
                    ? api.clSVMAlloc(context_, flags, bytes + alignment, 0)
                    : nullptr;
  if (!start)
    return user_error(ErrorCode::OutOfMemory, "the device cannot allocate {} bytes", bytes);
  std::byte* memory = __builtin_align_up(static_cast<std::byte*>(start), alignment);
  const std::scoped_lock lock(memory_mutex_);
  blocks_[memory] = {start, bytes};
  used_bytes_ += bytes;
  return memory;
}

Expected<OwnedMemory> Context::allocate_own(std::size_t bytes, MemoryKind kind,
                                            std::size_t alignment) {
  return OwnedMemory(HEDDLE_TRY(allocate(bytes, kind, alignment)), {this});
}

void Context::deallocate(std::byte* memory) {
  const auto held = enter();
  const std::scoped_lock lock(memory_mutex_);
  const Block block = blocks_.extract(memory).mapped();
  used_bytes_ -= block.bytes;
  if (held)
    api.clSVMFree(context_, block.start);
}

Status Context::copy(const Copy& copy) {
  if (copy.extent.empty() || copy.to.start == copy.from.start)
    return {};
  const auto held = HEDDLE_TRY(enter());
  const auto copy_row = [&](std::size_t row, std::size_t slice) {
    return api.clEnqueueSVMMemcpy(queue_, CL_FALSE, copy.to.row(row, slice),
                                  copy.from.row(row, slice), copy.extent.row_bytes, 0, nullptr,
                                  nullptr);
  };
  return finish(for_each_row(copy.extent, copy_row), "copy memory");
}

Status Context::fill(const Fill& fill) {
  const auto held = HEDDLE_TRY(enter());
  const auto fill_row = [&](std::size_t row, std::size_t slice) {
    return api.clEnqueueSVMMemFill(queue_, fill.to.row(row, slice), &fill.value, 1,
                                   fill.extent.row_bytes, 0, nullptr, nullptr);
  };
  return finish(for_each_row(fill.extent, fill_row), "fill memory");
}

Status Context::run(cl_kernel kernel, ByteView parameters, std::size_t local_bytes, Dim3 grid,
                    Dim3 group, std::string_view action) {
  if (!parameters_)
    parameters_ =
        HEDDLE_TRY(allocate_own(sizeof(LaunchHeader) + hardware.properties.max_argument_bytes));
  const auto held = HEDDLE_TRY(enter());
  HEDDLE_TRY(check(api.clSetKernelArgSVMPointer(kernel, 0, parameters_.get()), action));
  HEDDLE_TRY(
      check(api.clSetKernelArg(kernel, 1, std::max<std::size_t>(local_bytes, 1), nullptr), action));
  const std::array<std::size_t, 3> local{group.x, group.y, group.z};
  const std::array<std::size_t, 3> global{grid.x * local[0], grid.y * local[1], grid.z * local[2]};

  // A kernel may follow a pointer into any allocation, so none may go until it has been queued.
  std::unique_lock lock(memory_mutex_);
  std::vector<void*> reachable;
  reachable.reserve(blocks_.size());
  for (const auto& [memory, block] : blocks_)
    reachable.push_back(block.start);
  HEDDLE_TRY(check(api.clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                           std::span(reachable).size_bytes(), reachable.data()),
                   action));
  cl_event event = nullptr;
  cl_int code = api.clEnqueueSVMMemcpy(queue_, CL_FALSE, parameters_.get(), parameters.data(),
                                       parameters.size(), 0, nullptr, nullptr);
  if (code == CL_SUCCESS)
    code = api.clEnqueueNDRangeKernel(queue_, kernel, 3, nullptr, global.data(), local.data(), 0,
                                      nullptr, &event);
  lock.unlock();

  Status finished = finish(code, action);
  if (!event)
    return finished;
  // clFinish need not tell of a command that failed.
  const auto outcome =
      query_value<cl_int>(api.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  api.clReleaseEvent(event);
  return finished ? check(std::min(outcome, CL_SUCCESS), action) : finished;
}

} // namespace heddle::opencl
