#include "runtime/launcher.h"

#include "protocol/child_queue.h"

#include <algorithm>
#include <cstring>

namespace heddle {
namespace {

/// Over 100,000 launches with a few parameters each, from one grid.
constexpr std::size_t child_queue_bytes = 16 << 20;

Status launch_alone(Stream& stream, Kernel& kernel, const Launch& launch) {
  return launch.cooperative ? kernel.launcher->launch_cooperatively(stream, kernel, launch)
                            : stream.launch(kernel, launch);
}

template <class T> Status upload(Stream& stream, std::byte* to, const T& value) {
  Copy copy = flat_copy(to, reinterpret_cast<const std::byte*>(&value), sizeof value);
  copy.source_is_transient = true;
  return stream.copy(copy);
}

Status download(Stream& stream, std::span<std::byte> to, const std::byte* from) {
  HEDDLE_TRY(stream.copy(flat_copy(to.data(), from, to.size())));
  return stream.synchronize();
}

} // namespace

Status submit_launch(Stream& stream, Kernel& kernel, const Launch& launch) {
  if ((!launch.cooperative && !kernel.info().has_children) || stream.is_capturing())
    return stream.launch(kernel, launch);
  return kernel.info().has_children ? kernel.launcher->launch_with_children(stream, kernel, launch)
                                    : launch_alone(stream, kernel, launch);
}

std::vector<void*> argument_addresses(const KernelInfo& kernel, std::byte* buffer) {
  std::vector<void*> addresses;
  addresses.reserve(kernel.parameters.size());
  for (const Parameter parameter : kernel.parameters)
    addresses.push_back(buffer + parameter.offset);
  return addresses;
}

Launcher::~Launcher() {
  if (queue_)
    device_.deallocate(queue_, MemoryKind::Device);
}

Kernel& Launcher::kernel(std::size_t index) {
  const std::scoped_lock lock(kernels_mutex_);
  Kernel& kernel = loaded_.kernel(index);
  if (!kernel.launcher)
    kernel.launcher = this;
  return kernel;
}

Status Launcher::launch_cooperatively(Stream& stream, Kernel& kernel, const Launch& launch) {
  const std::scoped_lock lock(cooperation_mutex_);
  if (!last_cooperation_)
    last_cooperation_ = HEDDLE_TRY(device_.create_event());
  HEDDLE_TRY(stream.wait_for(*last_cooperation_));
  HEDDLE_TRY(stream.launch(kernel, launch));
  return stream.record(*last_cooperation_);
}

Status Launcher::launch_with_children(Stream& stream, Kernel& kernel, const Launch& launch) {
  // The next to run is at the back.
  std::vector<Child> waiting = HEDDLE_TRY(run_parent(stream, kernel, launch));
  while (!waiting.empty()) {
    Child child = std::move(waiting.back());
    waiting.pop_back();
    const std::vector<void*> arguments =
        argument_addresses(child.kernel->info(), child.arguments.data());
    child.launch.arguments = arguments.data();
    HEDDLE_TRY(child.kernel->check(child.launch));
    if (child.kernel->info().has_children)
      std::ranges::move(HEDDLE_TRY(run_parent(stream, *child.kernel, child.launch)),
                        std::back_inserter(waiting));
    else
      HEDDLE_TRY(stream.launch(*child.kernel, child.launch));
  }
  return {};
}

Status Launcher::open_queue(Stream& stream) {
  if (!queue_) {
    const std::size_t spare_bytes =
        sizeof(children::Record) + device_.properties().max_argument_bytes;
    queue_ = HEDDLE_TRY(device_.allocate(sizeof(children::Queue) + child_queue_bytes + spare_bytes,
                                         MemoryKind::Device));
    const auto variable =
        std::ranges::find(image_.variables, children::queue_symbol, &VariableInfo::symbol);
    HEDDLE_ASSERT(variable != image_.variables.end());
    HEDDLE_TRY(upload(stream, loaded_.variable(variable - image_.variables.begin()), queue_));
  }
  return upload(stream, queue_, children::Queue{.capacity = child_queue_bytes});
}

/// Gives its children, the last to run first.
Expected<std::vector<Launcher::Child>> Launcher::run_parent(Stream& stream, Kernel& kernel,
                                                            const Launch& launch) {
  const std::scoped_lock lock(queue_mutex_);
  HEDDLE_TRY(open_queue(stream));
  HEDDLE_TRY(launch_alone(stream, kernel, launch));
  children::Queue queue{};
  HEDDLE_TRY(download(stream, std::as_writable_bytes(std::span(&queue, 1)), queue_));
  if (queue.used > child_queue_bytes)
    return user_error(ErrorCode::TooManyChildren,
                      "kernel '{}' queued {} bytes of launches, but one grid may queue only {}",
                      kernel.info().source_name, queue.used, child_queue_bytes);
  Bytes records(queue.used);
  if (!records.empty())
    HEDDLE_TRY(download(stream, records, queue_ + sizeof queue));
  std::vector<Child> found = HEDDLE_TRY(read_children(records, kernel));
  std::vector<Child> ordered;
  for (const bool is_tail : {true, false})
    for (auto child = found.rbegin(); child != found.rend(); ++child)
      if (child->is_tail == is_tail)
        ordered.push_back(std::move(*child));
  return ordered;
}

Expected<std::vector<Launcher::Child>> Launcher::read_children(ByteView records,
                                                               const Kernel& parent) {
  std::vector<Child> found;
  for (children::Record record{}; records.size() >= sizeof record;
       records = records.subspan(record.bytes)) {
    std::memcpy(&record, records.data(), sizeof record);
    const auto info = std::ranges::find(image_.kernels, record.kernel, &KernelInfo::address);
    const bool is_whole = record.bytes >= sizeof record && record.bytes <= records.size();
    if (is_whole && record.kernel == 0)
      continue;
    if (!is_whole || info == image_.kernels.end() ||
        sizeof record + info->argument_bytes > record.bytes)
      return user_error(ErrorCode::UnknownKernel,
                        "kernel '{}' launched something that is not a kernel of its own module",
                        parent.info().source_name);
    found.push_back({&kernel(info - image_.kernels.begin()),
                     {.grid = std::bit_cast<Dim3>(record.grid),
                      .block = std::bit_cast<Dim3>(record.block),
                      .dynamic_shared_bytes = record.shared_bytes},
                     copy_bytes(records.subspan(sizeof record, info->argument_bytes)),
                     record.is_tail != 0});
  }
  return found;
}

} // namespace heddle
