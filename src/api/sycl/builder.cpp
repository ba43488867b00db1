#include "api/sycl/builder.h"

#include "api/sycl/graph.h"

#include <cstring>

namespace sycl {
namespace detail {

void GroupBuilder::begin_action(node_type type) {
  if (work->type != node_type::empty)
    fail(errc::invalid, "a command group can have only one kernel, host task or memory operation");
  work->type = type;
}

bool GroupBuilder::has_required(const AccessState& access) const {
  return std::ranges::count(accesses, &access, &Reach::state) > 0;
}

void GroupBuilder::require(const Reach& reach) {
  const AccessState* access = reach.state();
  if (!access || access->kind != AccessState::Kind::ForCommands || has_required(*access))
    return;
  std::shared_ptr<BufferState> buffer = access->buffer.lock();
  if (!buffer)
    fail(errc::invalid, "this accessor's buffer has been destroyed");
  buffers.push_back(std::move(buffer));
  accesses.push_back(reach);
  work->requirements.push_back(access->requirement);
  // A graph keeps its addresses, so the buffer must not move later.
  const std::scoped_lock lock(command_mutex());
  if (access->requirement.writes || graph)
    access->requirement.storage->allow_writes();
}

std::byte* GroupBuilder::address_of(const AccessState& access, bool is_for_host) const {
  const Requirement& wanted = access.requirement;
  const std::scoped_lock lock(command_mutex());
  return wanted.storage->address(is_for_host || wanted.is_for_host ? nullptr : &target()) +
         wanted.range.begin;
}

std::byte* GroupBuilder::reserve_scratch(size_t bytes) {
  constexpr size_t alignment = 256;
  constexpr size_t least_bytes = 64 << 10;
  bytes = __builtin_align_up(std::max<size_t>(bytes, 1), alignment);
  // A graph may run in any stream, so it shares none.
  Scratch own;
  Scratch outgrown;
  const std::scoped_lock lock(command_mutex());
  Scratch& scratch = graph ? own : queue->scratch;
  if (scratch_bytes + bytes > scratch.bytes) {
    const size_t wanted = graph ? bytes : std::max(least_bytes, 2 * (scratch_bytes + bytes));
    outgrown = std::exchange(
        scratch, {allocate_owned(target(), wanted, heddle::MemoryKind::Device), wanted});
  }
  work->kept.push_back(scratch.memory);
  return scratch.memory.get() + (graph ? 0 : std::exchange(scratch_bytes, scratch_bytes + bytes));
}

std::shared_ptr<const Work> GroupBuilder::finish() {
  Frame frame;
  if (!constants.empty() && !launches.empty()) {
    std::byte* table = reserve_scratch(std::span(constants).size_bytes());
    frame.constants = reinterpret_cast<const std::uint64_t*>(table);
    work->steps.emplace_back([table, values = constants](heddle::Stream& stream) {
      const heddle::ByteView bytes = std::as_bytes(std::span(values));
      heddle::Copy copy = heddle::flat_copy(table, bytes.data(), bytes.size());
      copy.source_is_transient = true;
      take(stream.copy(copy));
    });
  }
  for (PendingLaunch& launch : launches) {
    std::memcpy(launch.body.data(), &frame, sizeof frame);
    const auto ready = std::make_shared<const PendingLaunch>(std::move(launch));
    work->steps.push_back(launch_step(ready, local_bytes, /*only_compiles=*/false));
    if (queue && queue->lane->origin)
      work->preparations.push_back(launch_step(ready, local_bytes, /*only_compiles=*/true));
  }
  std::ranges::move(epilogue, std::back_inserter(work->steps));
  for (Requirement& each : work->requirements)
    each.is_for_host |= work->type == node_type::host_task;
  return std::move(work);
}

} // namespace detail

using detail::node_type;

handler::handler(const queue& owner)
    : builder_(new detail::GroupBuilder{owner.state()->owner, owner.state()->worker, owner.state(),
                                        recording_of(*owner.state())}) {}

handler::handler(const std::shared_ptr<detail::GraphState>& graph)
    : builder_(new detail::GroupBuilder{graph->owner, graph->worker, nullptr, graph}) {}

handler::~handler() { delete builder_; }

event handler::submit() {
  detail::session(); // It refuses a forked child.
  detail::GroupBuilder& group = *builder_;
  std::shared_ptr<const detail::Work> work = group.finish();
  if (group.graph)
    return {detail::Internal(),
            record(group.graph, std::move(work), std::move(group.earlier), group.queue->lane)};
  if (work->graph)
    return {detail::Internal(),
            run_graph(*work->graph, group.queue->lane, std::move(group.earlier))};
  return {detail::Internal(),
          detail::submit(group.queue->lane, std::move(work), std::move(group.earlier))};
}

void handler::depends_on(const event& earlier) {
  const std::shared_ptr<detail::Command>& command = earlier.state();
  const bool is_of_nothing = !command->lane && command->graph.expired();
  if (!is_of_nothing && command->graph.lock() != builder_->graph)
    detail::fail(errc::invalid,
                 "a command and one that it depends on must both run, or be in the same graph");
  if (!is_of_nothing)
    builder_->earlier.push_back(command);
}

void handler::depends_on(const std::vector<event>& earlier) {
  for (const event& each : earlier)
    depends_on(each);
}

void handler::ext_oneapi_barrier() { builder_->begin_action(node_type::ext_oneapi_barrier); }

void handler::ext_oneapi_barrier(const std::vector<event>& earlier) {
  depends_on(earlier);
  if (!builder_->earlier.empty())
    ext_oneapi_barrier();
}

void handler::ext_oneapi_graph(const ext::oneapi::experimental::command_graph<
                               ext::oneapi::experimental::graph_state::executable>& graph) {
  if (graph.state()->worker != builder_->worker || graph.state()->owner != builder_->owner)
    detail::fail(errc::invalid, "this graph was made for another device or context");
  builder_->begin_action(node_type::subgraph);
  builder_->work->graph = graph.state();
  for (const std::shared_ptr<const detail::Work>& part : graph.state()->sequence)
    std::ranges::copy(part->requirements, std::back_inserter(builder_->work->requirements));
}

void handler::run_on_host(std::function<void()> task) {
  builder_->work->host_task = std::move(task);
}

void* handler::scratch(size_t count, size_t element_bytes) {
  if (count > PTRDIFF_MAX / 4 / element_bytes)
    detail::fail(errc::memory_allocation, "this reduction has too many work-groups");
  return builder_->reserve_scratch(count * element_bytes);
}

std::byte* handler::address_of(const detail::Reach& reach) {
  builder_->require(reach);
  return reach.state() ? builder_->address_of(*reach.state(), false) : nullptr;
}

detail::ConstantTable& handler::constants() {
  if (builder_->has_bundle)
    detail::fail(
        errc::invalid,
        "a command group that uses a kernel bundle takes its specialization constants from that");
  return builder_->constants;
}

void handler::use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle) {
  if (bundle.get_context() != builder_->owner)
    detail::fail(errc::invalid, "this kernel bundle is of another context");
  if (!builder_->has_bundle && !builder_->constants.empty())
    detail::fail(
        errc::invalid,
        "a command group that has set specialization constants cannot use a kernel bundle");
  builder_->constants = bundle.constants();
  builder_->has_bundle = true;
}

} // namespace sycl
