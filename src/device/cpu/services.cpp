#include "device/cpu/services.h"

#include "device/cpu/executor.h"

/// An address within the instruction that called the current function.
#define HEDDLE_CALL_SITE (reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)) - 1)

namespace heddle::cpu {
namespace service {
namespace {

using Wait = FiberBlock::Wait;

Executor& executor() { return *Executor::running(); }

/// The device, for a service that takes locks. An overflow must come now, not while one is held.
DeviceState& device_with_stack_to_spare(std::uintptr_t call_site) {
  constexpr std::ptrdiff_t needed = 96 << 10;
  if (static_cast<std::byte*>(__builtin_frame_address(0)) - executor().running_stack().begin() <
      needed)
    executor().abandon({.kind = Fault::Kind::StackOverflow, .instruction = call_site});
  return executor().code().device;
}

std::int32_t print(const char* format, const std::byte* arguments) {
  if (!format)
    return -1;
  DeviceState& device = device_with_stack_to_spare(HEDDLE_CALL_SITE);
  executor().service_call = HEDDLE_CALL_SITE;
  const Printed printed = format_print(format, arguments);
  executor().service_call = 0;
  device.output.append(printed.text, device.print_limit);
  return printed.argument_count;
}

void fail_assertion(const host::Thread* thread, const char* condition, const char* file,
                    std::uint32_t line, const char* function) {
  executor().abandon({.kind = Fault::Kind::Assertion,
                      .instruction = HEDDLE_CALL_SITE,
                      .thread = thread->index,
                      .assertion = {condition, file, line, function}});
}

void trap() { executor().abandon({.kind = Fault::Kind::Trap, .instruction = HEDDLE_CALL_SITE}); }

std::byte* allocate(std::uint64_t bytes) {
  return device_with_stack_to_spare(HEDDLE_CALL_SITE).heap.allocate(bytes).value_or(nullptr);
}

void deallocate(std::byte* memory) {
  if (memory && !device_with_stack_to_spare(HEDDLE_CALL_SITE).heap.deallocate(memory))
    executor().abandon({.kind = Fault::Kind::BadFree,
                        .instruction = HEDDLE_CALL_SITE,
                        .address = reinterpret_cast<std::uintptr_t>(memory)});
}

std::uint64_t nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void note_poll() { executor().note_poll(); }

void probe_warp(std::uint32_t site, std::uint32_t warp, std::uint32_t lanes,
                host::WarpProbe* probe) {
  executor().watch().probe(site, warp, lanes, *probe);
}

std::uint32_t probe(std::uint32_t site, std::uint32_t thread, std::uint64_t address,
                    std::uint64_t value, std::uint32_t taint) {
  const unsigned lane = thread % warp_size;
  host::WarpProbe lanes;
  lanes.addresses[lane] = address;
  lanes.values[lane] = value;
  lanes.taints[lane] = taint;
  probe_warp(site, thread / warp_size, 1U << lane, &lanes);
  return lanes.taints[lane];
}

host::Bounds bounds(std::uint64_t address) { return executor().watch().bounds(address); }

std::uint32_t is_settled(std::uint64_t address) { return executor().watch().is_settled(address); }

std::uint32_t barrier(const host::Thread*, host::BarrierKind kind, std::uint32_t predicate) {
  return executor().fibers().wait(
      {.wait = Wait::Barrier, .key = static_cast<std::uint32_t>(kind), .value = predicate});
}

std::uint32_t shuffle(const host::Thread*, std::uint32_t mask, std::uint32_t value,
                      std::uint32_t source_lane) {
  return executor().fibers().wait({.wait = Wait::Shuffle,
                                   .key = mask,
                                   .value = value,
                                   .source_lane = source_lane,
                                   .site = HEDDLE_CALL_SITE});
}

std::uint32_t ballot(const host::Thread*, std::uint32_t mask, std::uint32_t predicate) {
  return executor().fibers().wait(
      {.wait = Wait::Ballot, .key = mask, .value = predicate, .site = HEDDLE_CALL_SITE});
}

void sync_warp(const host::Thread*, std::uint32_t mask) {
  executor().fibers().wait({.wait = Wait::SyncWarp, .key = mask, .site = HEDDLE_CALL_SITE});
}

std::uint32_t active_mask(const host::Thread*, std::uint32_t site) {
  return executor().fibers().wait({.wait = Wait::ActiveMask, .key = site});
}

void yield(const host::Thread*) { executor().fibers().poll(); }

} // namespace
} // namespace service

const host::Services kernel_services{
    .print = service::print,
    .fail_assertion = service::fail_assertion,
    .trap = service::trap,
    .allocate = service::allocate,
    .deallocate = service::deallocate,
    .nanoseconds = service::nanoseconds,
    .note_poll = service::note_poll,
    .probe = service::probe,
    .probe_warp = service::probe_warp,
    .bounds = service::bounds,
    .is_settled = service::is_settled,
    .barrier = service::barrier,
    .shuffle = service::shuffle,
    .ballot = service::ballot,
    .sync_warp = service::sync_warp,
    .active_mask = service::active_mask,
    .yield = service::yield,
};

} // namespace heddle::cpu

#undef HEDDLE_CALL_SITE
