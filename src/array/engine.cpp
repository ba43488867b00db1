#include "array/engine.h"

#include "api/cudart/transfers.h"

namespace heddle::arrays {

Engine::Engine(Device device)
    : device_(device), hardware_(native::device_of(device)),
      pool_(native::session().runtime().pool(hardware_)) {}

Engine& Engine::of(std::optional<Device> device) {
  native::session(Call::site()); // A forked child must not reach the engines that it inherited.
  const int ordinal = (device ? *device : Device::current(Call::site())).ordinal();
  // Never destroyed, since static arrays may outlive anything else.
  static std::deque<Engine>& engines = *[] {
    auto* all = new std::deque<Engine>;
    for (const Device each : Device::all())
      all->emplace_back(each);
    return all;
  }();
  return engines[ordinal];
}

std::string Engine::name() const {
  return fmt::format("device {} ({})", device_.ordinal(), device_.kind());
}

// A CPU's row should stay in its cache. A GPU needs many warps to be busy.
Index Engine::longest_row(Index rows) const {
  return properties().prefers_long_runs || rows >= 16 * properties().processors ? 1 << 15 : 1 << 12;
}

Memory Engine::allocate(Index bytes) { return bytes == 0 ? Memory() : Memory(pool_, bytes); }

heddle::Stream& Engine::stream() const {
  return native::stream_of(device_.default_stream(), Call::site());
}

// The runtime may not know of memory that another library has shared.
Allocation Engine::as_allocation(const std::byte* start, std::size_t bytes) const {
  return {.start = const_cast<std::byte*>(start), .size = bytes, .device = &hardware_};
}

void Engine::upload(std::byte* to, const std::byte* from, std::size_t bytes) {
  if (bytes != 0)
    check(cudart::queue_copy(stream(), {flat_copy(to, from, bytes), as_allocation(to, bytes), {}},
                             /*synchronous=*/false));
}

void Engine::download(std::byte* to, const std::byte* from, std::size_t bytes) {
  if (bytes != 0)
    check(cudart::queue_copy(stream(), {flat_copy(to, from, bytes), {}, as_allocation(from, bytes)},
                             /*synchronous=*/true));
}

void Engine::fetch(std::byte* to, Engine& source, const std::byte* from, std::size_t bytes) {
  source.wait();
  if (bytes != 0)
    check(cudart::queue_copy(
        stream(),
        {flat_copy(to, from, bytes), as_allocation(to, bytes), source.as_allocation(from, bytes)},
        /*synchronous=*/true));
}

void Engine::wait() { check(stream().synchronize()); }

Usage Engine::usage() {
  const std::scoped_lock lock(mutex);
  const BlockPool::Usage memory = pool_.usage();
  return {memory.taken_bytes, memory.spare_bytes, memory.takings, usage_.launches, usage_.kernels};
}

Kernel& Engine::kernel_for(const fusion::Plan& plan) {
  auto found = kernels_.find(plan);
  if (found == kernels_.end()) {
    // Each takes a few of the process's mappings, and the disk cache still has it.
    if (constexpr std::size_t most_loaded = 2048; kernels_.size() == most_loaded)
      kernels_.clear();
    found = kernels_
                .try_emplace(plan, check(native::session().runtime().compiler().fuse(plan)),
                             fusion::kernel_symbol)
                .first;
    ++usage_.kernels;
  }
  return *check(cudart::Registry::get().kernel(hardware_, &found->second));
}

void Engine::launch(const fusion::Plan& plan, std::span<std::uint64_t> arguments, Index blocks) {
  Kernel& kernel = kernel_for(plan);
  argument_addresses_.clear();
  for (std::uint64_t& word : arguments)
    argument_addresses_.push_back(&word);
  const Index most_blocks = std::min<Index>(properties().max_grid.x, (1 << 30) / plan.block_x);
  for (Index first = 0; first < blocks; first += most_blocks) {
    arguments[fusion::first_block_argument] = first;
    const Launch launch{
        .grid = {static_cast<unsigned>(std::min(most_blocks, blocks - first)), 1, 1},
        .block = {plan.block_x, plan.block_y, 1},
        .arguments = argument_addresses_.data()};
    check(kernel.check(launch));
    check(stream().launch(kernel, launch));
  }
  ++usage_.launches;
}

} // namespace heddle::arrays
