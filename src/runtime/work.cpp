#include "runtime/work.h"

#include "runtime/launcher.h"
#include "runtime/relay.h"
#include "runtime/runtime.h"

#include <cstring>

namespace heddle {
namespace {

struct GraphMemories {
  struct Entry {
    Allocation allocation;
    std::weak_ptr<GraphMemory> memory;
    std::shared_ptr<GraphMemory> while_live;
  };

  std::recursive_mutex mutex;
  std::map<const std::byte*, Entry> by_start;
};

GraphMemories& graph_memories() {
  static GraphMemories& all = *new GraphMemories;
  return all;
}

/// Work for another device's stream is done there, with the host waiting on both sides.
Status on_device(Stream& stream, Device& device, const std::function<Status(Stream&)>& submit) {
  if (&device == &stream.device())
    return submit(stream);
  HEDDLE_TRY(stream.synchronize());
  const std::unique_ptr<Stream> other = HEDDLE_TRY(device.create_stream({.blocking = false}));
  HEDDLE_TRY(submit(*other));
  return other->synchronize();
}

Status submit_one(Stream& stream, const work::RunKernel& run) {
  Kernel& kernel = *HEDDLE_TRY(run.kernel());
  return on_device(stream, *run.device,
                   [&](Stream& own) { return submit_launch(own, kernel, run.launch); });
}

Status submit_one(Stream& stream, const work::CopyMemory& copy) {
  return copy.copy.extent.empty() ? Status() : relay_copy(stream, copy.copy, copy.to, copy.from);
}

/// Devices fill only with bytes, so a wider element is written once in each row and then doubled.
Status submit_one(Stream& stream, const work::FillMemory& fill) {
  if (fill.extent.empty())
    return {};
  const auto bytes = std::bit_cast<std::array<std::byte, 4>>(fill.value);
  if (std::count(bytes.begin(), bytes.begin() + fill.element_bytes, bytes[0]) == fill.element_bytes)
    return stream.fill({fill.to, bytes[0], fill.extent});

  const auto from_column = [&](std::size_t column) {
    return Pitched<std::byte>{fill.to.start + column, fill.to.row_pitch, fill.to.slice_pitch};
  };
  const auto columns = [&](std::size_t count) {
    return Extent{count, fill.extent.rows, fill.extent.slices};
  };
  for (unsigned column = 0; column < fill.element_bytes; ++column)
    HEDDLE_TRY(stream.fill({from_column(column), bytes[column], columns(1)}));
  for (std::size_t done = fill.element_bytes; done < fill.extent.row_bytes; done *= 2)
    HEDDLE_TRY(stream.copy({from_column(done),
                            {fill.to.start, fill.to.row_pitch, fill.to.slice_pitch},
                            columns(std::min(done, fill.extent.row_bytes - done))}));
  return {};
}

Status submit_one(Stream& stream, const work::CallHost& call) { return stream.call(call.callback); }

Status submit_one(Stream& stream, const work::RecordEvent& record) {
  return on_device(stream, *record.device, [&](Stream& own) { return own.record(*record.event); });
}

Status submit_one(Stream& stream, const work::AwaitEvent& await) {
  return relay_wait(stream, *await.event, *await.device);
}

Status submit_one(Stream&, const work::Allocate& allocate) {
  allocate.memory->set_live(true);
  return {};
}

Status submit_one(Stream&, const work::Free& free) {
  free.memory->set_live(false);
  return {};
}

Status submit_one(Stream&, const auto& /*nothing*/) { return {}; }

} // namespace

Expected<std::shared_ptr<GraphMemory>> GraphMemory::create(Runtime& runtime, Device& device,
                                                           std::size_t bytes) {
  std::byte* start = HEDDLE_TRY(runtime.allocate(device, bytes, MemoryKind::Device));
  const Allocation allocation{.start = start, .size = bytes, .device = &device};
  auto memory = std::make_shared<GraphMemory>(runtime, allocation);
  const std::scoped_lock lock(graph_memories().mutex);
  graph_memories().by_start[start] = {allocation, memory, nullptr};
  return memory;
}

std::shared_ptr<GraphMemory> GraphMemory::find(const std::byte* start) {
  const std::scoped_lock lock(graph_memories().mutex);
  const auto found = graph_memories().by_start.find(start);
  return found == graph_memories().by_start.end() ? nullptr : found->second.memory.lock();
}

std::size_t GraphMemory::total_bytes(const Device& device) {
  const std::scoped_lock lock(graph_memories().mutex);
  std::size_t total = 0;
  for (const auto& [start, entry] : graph_memories().by_start)
    total += entry.allocation.device == &device ? entry.allocation.size : 0;
  return total;
}

void GraphMemory::forget_all(const Device& device) {
  std::vector<std::shared_ptr<GraphMemory>> released;
  const std::scoped_lock lock(graph_memories().mutex);
  std::erase_if(graph_memories().by_start, [&](const auto& held) {
    if (held.second.allocation.device != &device)
      return false;
    if (const std::shared_ptr<GraphMemory> memory = held.second.memory.lock())
      released.emplace_back(memory)->allocation_.start = nullptr;
    return true;
  });
}

GraphMemory::~GraphMemory() {
  if (!allocation_.start)
    return;
  std::ignore = allocation_.device->synchronize();
  const std::scoped_lock lock(graph_memories().mutex);
  graph_memories().by_start.erase(allocation_.start);
  runtime_.deallocate(allocation_);
}

bool GraphMemory::is_live() const {
  const std::scoped_lock lock(graph_memories().mutex);
  const auto found = graph_memories().by_start.find(allocation_.start);
  return found != graph_memories().by_start.end() && found->second.while_live;
}

bool GraphMemory::set_live(bool is_live) {
  const std::scoped_lock lock(graph_memories().mutex);
  const auto found = graph_memories().by_start.find(allocation_.start);
  return found != graph_memories().by_start.end() &&
         std::exchange(found->second.while_live, is_live ? found->second.memory.lock() : nullptr);
}

work::RunKernel::RunKernel(Kernel& kernel, const Launch& launch)
    : device(&kernel.launcher->device()), launch(launch), kernel_(kernel.weak_address()) {
  const auto arguments = std::make_shared<Arguments>(Bytes(kernel.info().argument_bytes));
  arguments->addresses = argument_addresses(kernel.info(), arguments->buffer.data());
  for (std::size_t index = 0; index < arguments->addresses.size(); ++index)
    std::memcpy(arguments->addresses[index], launch.arguments[index],
                kernel.info().parameters[index].size);
  this->launch.arguments = arguments->addresses.data();
  arguments_ = arguments;
}

Expected<Kernel*> work::RunKernel::kernel() const {
  if (const std::shared_ptr<Kernel*> address = kernel_.lock())
    return *address;
  return user_error(ErrorCode::InvalidValue,
                    "a graph's kernel has gone, with its module or in a reset of its device");
}

Status submit_work(Stream& stream, const Work& work) {
  return std::visit([&](const auto& held) { return submit_one(stream, held); }, work);
}

} // namespace heddle
