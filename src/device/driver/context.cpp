#include "device/driver/context.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

namespace heddle::driver {
namespace {

/// The results after which a driver refuses all work.
struct KernelFault {
  Result result;
  ErrorCode code;
  std::string_view what;
};

constexpr KernelFault kernel_faults[] = {
    {Result::IllegalAddress, ErrorCode::IllegalAddress, "accessed an illegal address"},
    {Result::InvalidAddressSpace, ErrorCode::IllegalAddress, "accessed the wrong kind of memory"},
    {Result::MisalignedAddress, ErrorCode::MisalignedAddress, "accessed a misaligned address"},
    {Result::Timeout, ErrorCode::Timeout, "ran past the timeout of the driver's watchdog"},
    {Result::AssertFailed, ErrorCode::AssertFailed, "failed an assertion"},
    {Result::StackError, ErrorCode::StackOverflow, "overflowed its stack"},
    {Result::IllegalInstruction, ErrorCode::KernelTrapped, "trapped"},
    {Result::InvalidProgramCounter, ErrorCode::KernelTrapped, "jumped to an invalid address"},
    {Result::LaunchFailed, ErrorCode::KernelTrapped, "trapped or failed"},
};

const KernelFault* kernel_fault(Result result) {
  const auto* found = std::ranges::find(kernel_faults, result, &KernelFault::result);
  return found != std::end(kernel_faults) ? found : nullptr;
}

ErrorCode refusal_code(Result result) {
  switch (result) {
  case Result::InvalidValue: return ErrorCode::InvalidValue;
  case Result::OutOfMemory: return ErrorCode::OutOfMemory;
  case Result::InvalidHandle: return ErrorCode::InvalidHandle;
  case Result::OutOfResources: return ErrorCode::LaunchTooLarge;
  case Result::NotSupported: return ErrorCode::NotSupported;
  default: return ErrorCode::System;
  }
}

thread_local bool in_callback = false;

} // namespace

Context::Context(Runtime& runtime, std::unique_ptr<Gpu> gpu, DeviceProperties properties,
                 std::shared_ptr<PinnedPages> pinned)
    : runtime_(runtime), gpu_(std::move(gpu)), properties_(std::move(properties)),
      pinned_(std::move(pinned)),
      name_(fmt::format("{}:{} ({})", name_of(gpu_->kind), gpu_->ordinal, properties_.name)) {}

Status Context::enter() {
  HEDDLE_TRY(health());
  HEDDLE_TRY(check(gpu_->enter(), "start"));
  if (!started_)
    started_ = true;
  return {};
}

std::string Context::describe(Result result) const {
  return fmt::format("{} ({})", gpu_->name_of(result), static_cast<int>(result));
}

Status Context::check(Result result, std::string_view action) {
  if (result == Result::Success)
    return {};
  if (result == Result::ShutDown || kernel_fault(result))
    return stop(result);
  return user_error(refusal_code(result), "{} cannot {}: the driver returned {}", name_, action,
                    describe(result));
}

Status Context::stop(Result result) {
  // Static destructors may run after the driver's own. That is no fault, and needs no message.
  if (result == Result::ShutDown)
    return tl::unexpected(Error{ErrorCode::ShuttingDown, {}});
  health_.fail([&]() -> Error {
    if (const KernelFault* fault = kernel_fault(result))
      return {fault->code, fmt::format("{} {} on {}: the driver returned {}", name_suspects(),
                                       fault->what, name_, describe(result))};
    return {ErrorCode::DeviceFailed,
            fmt::format("waiting for {} on {} failed: the driver returned {}", name_suspects(),
                        name_, describe(result))};
  });
  return health();
}

std::string Context::name_suspects() {
  constexpr std::size_t most_named = 8;
  const std::scoped_lock lock(mutex_);
  std::ranges::sort(suspects_, std::greater(), &Suspect::launch);
  std::vector<std::string_view> names;
  for (const Suspect& suspect : suspects_)
    if (std::ranges::count(names, suspect.kernel->source_name) == 0)
      names.emplace_back(suspect.kernel->source_name);
  if (names.empty())
    return "earlier work";
  const auto named = std::span(names).first(std::min(names.size(), most_named));
  return fmt::format("{} '{}'{}", names.size() == 1 ? "kernel" : "one of the kernels",
                     fmt::join(named, "', '"), named.size() < names.size() ? " and others" : "");
}

Status Context::upload(std::byte* to, ByteView bytes) {
  StreamHandle stream = nullptr;
  HEDDLE_TRY(check(api().create_stream(&stream, non_blocking, 0), "create a stream"));
  Result result = gpu_->copy(to, bytes.data(), bytes.size(), stream);
  if (result == Result::Success)
    result = api().synchronize_stream(stream);
  api().destroy_stream(stream);
  return check(result, "initialise a variable");
}

Status Context::upload(const LoadedKernel& kernel, const char* variable, ByteView bytes) {
  std::byte* address = nullptr;
  std::size_t size = 0;
  const Result found = api().find_variable(&address, &size, kernel.module, variable);
  if (found == Result::NotFound)
    return {};
  HEDDLE_TRY(check(found, "find a kernel's variable"));
  return upload(address, bytes.first(std::min(size, bytes.size())));
}

void Context::note_launch(const KernelInfo& kernel, StreamHandle stream) {
  const std::scoped_lock lock(mutex_);
  const auto known = std::ranges::find(suspects_, &kernel, &Suspect::kernel);
  // One entry a kernel bounds the list. A kernel that is in two streams is noted in the later.
  (known != suspects_.end() ? *known : suspects_.emplace_back()) = {&kernel, stream, ++launches_};
}

Status Context::synchronize(std::optional<StreamHandle> stream) {
  if (!started_)
    return {};
  HEDDLE_TRY(enter());
  const std::uint64_t launched = launches_;
  const Status outcome =
      finish_wait(stream ? api().synchronize_stream(*stream) : api().synchronize());
  {
    const std::scoped_lock lock(mutex_);
    std::erase_if(suspects_, [&](const Suspect& suspect) {
      return suspect.launch <= launched && (!stream || suspect.stream == *stream);
    });
  }
  free_postponed();
  return outcome;
}

Status Context::finish_wait(Result result) {
  if (const Status reports = gpu_->collect_reports(); !reports)
    health_.fail([&] { return reports.error(); });
  return result == Result::Success ? health() : stop(result);
}

void Context::run_callback(const Stream::Callback& callback, Result result) {
  in_callback = true;
  callback(finish_wait(result));
  in_callback = false;
}

void Context::deallocate(std::byte* memory, MemoryKind kind) {
  if (in_callback) {
    const std::scoped_lock lock(mutex_);
    postponed_.emplace_back(memory, kind);
  } else if (enter()) {
    (kind == MemoryKind::Pinned ? api().deallocate_pinned : api().deallocate)(memory);
  }
}

void Context::free_postponed() {
  std::unique_lock lock(mutex_);
  const auto postponed = std::exchange(postponed_, {});
  lock.unlock();
  for (const auto& [memory, kind] : postponed)
    deallocate(memory, kind);
}

void Context::reset() {
  if (!started_.exchange(false))
    return;
  const Result result = gpu_->reset();
  ++generation_;
  {
    const std::scoped_lock lock(mutex_);
    suspects_.clear();
    postponed_.clear();
  }
  if (result == Result::Success)
    health_.clear();
  pinned_->restore(*this);
}

} // namespace heddle::driver
