#include "api/sycl/commands.h"

#include "runtime/relay.h"

#include <condition_variable>
#include <thread>

namespace sycl::detail {
namespace {

using State = Command::State;
using Lock = std::unique_lock<std::mutex>;

/// Destroying work may wait for commands, so what is done with is kept until the lock is released.
using Leftovers = std::vector<std::shared_ptr<const Work>>;

std::condition_variable& state_changed() {
  static auto& changed = *new std::condition_variable;
  return changed;
}

std::uint64_t host_time() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

bool is_settled(const Command& command) {
  return command.state != State::Held && command.state != State::OnHost;
}

std::unique_ptr<heddle::Event> record_in(heddle::Stream& stream) {
  std::unique_ptr<heddle::Event> event = take(stream.device().create_event());
  std::ignore = stream.record(*event); // A failed device says so at each wait.
  return event;
}

/// A command in a stream that has no end yet is that stream's newest.
heddle::Event& end_of(Command& command) {
  if (!command.end)
    command.end = record_in(*command.lane->stream);
  return *command.end;
}

bool is_known_to_be_complete(const Command& command) {
  return command.state == State::Complete ||
         (command.state == State::InStream && command.end && command.end->is_reached());
}

/// All of the command's earlier ones are settled.
void meet_requirements(Command& command) {
  for (const Requirement& each : command.work->requirements) {
    heddle::Device* device = each.is_for_host ? nullptr : &command.lane->stream->device();
    if (!each.keeps_contents || each.storage->is_current(device, each.range))
      continue;
    for (const std::shared_ptr<Command>& earlier : command.earlier)
      if (earlier->state == State::InStream)
        take(end_of(*earlier).synchronize());
    each.storage->make_current(device, each.range);
  }
  for (const Requirement& each : command.work->requirements)
    if (each.writes)
      each.storage->note_write(each.is_for_host ? nullptr : &command.lane->stream->device(),
                               each.range);
}

/// It counts as being in the stream even if this throws, so that others still follow its waits.
void put_in_stream(const std::shared_ptr<Command>& command) {
  Lane& lane = *command->lane;
  heddle::Stream& stream = *lane.stream;
  command->state = State::InStream;
  if (const std::shared_ptr<Command> previous = std::exchange(lane.newest, command).lock();
      previous && previous->state == State::InStream)
    end_of(*previous);

  for (const std::shared_ptr<Command>& earlier : command->earlier)
    if (earlier->state == State::InStream && earlier->lane != command->lane)
      take(heddle::relay_wait(stream, end_of(*earlier), earlier->lane->stream->device()));
  meet_requirements(*command);
  if (lane.origin) {
    for (const Step& preparation : command->work->preparations)
      preparation(stream);
    command->start = record_in(stream);
  }
  for (const Step& step : command->work->steps)
    step(stream);
  if (lane.origin)
    end_of(*command);
}

/// Waits, without the lock, for what devices must do first.
void prepare_on_host(Command& command, Lock& lock) {
  std::vector<heddle::Event*> ends;
  for (const std::shared_ptr<Command>& earlier : command.earlier)
    if (earlier->state == State::InStream)
      ends.push_back(&end_of(*earlier));
  std::unique_ptr<heddle::Event> end_of_lane;
  if (command.lane && (command.lane->is_in_order || command.lane->has_had_barrier))
    ends.push_back((end_of_lane = record_in(*command.lane->stream)).get());
  lock.unlock();
  for (heddle::Event* end : ends)
    take(end->synchronize());
  lock.lock();
  meet_requirements(command);
}

void run_host_task(const std::shared_ptr<Command>& command) {
  try {
    Lock lock(command_mutex());
    prepare_on_host(*command, lock);
    command->host_start_time = host_time();
    lock.unlock();
    command->work->host_task();
  } catch (...) {
    const Lock lock(command_mutex());
    command->lane->errors.push_back(std::current_exception());
  }
  end_on_host(command);
}

/// Starts a command that has no obstacles. Gives what it threw.
std::exception_ptr start(const std::shared_ptr<Command>& command) {
  try {
    if (!command->is_for_host) {
      put_in_stream(command);
      return nullptr;
    }
    command->state = State::OnHost;
    if (command->lane)
      std::thread(run_host_task, command).detach();
    return nullptr;
  } catch (...) {
    if (command->is_for_host)
      command->state = State::Complete;
    return std::current_exception();
  }
}

/// Starts all that a settled command was holding back.
void release_dependents(std::shared_ptr<Command> first, Leftovers& leftovers) {
  Commands settled{std::move(first)};
  for (size_t next = 0; next < settled.size(); ++next) {
    const std::shared_ptr<Command> command = settled[next];
    leftovers.push_back(std::move(command->work));
    command->earlier.clear();
    if (command->lane)
      command->lane->unsettled.erase(command);
    for (const std::shared_ptr<Command>& dependent : std::exchange(command->dependents, {})) {
      if (--dependent->obstacles > 0)
        continue;
      if (const std::exception_ptr error = start(dependent))
        dependent->lane->errors.push_back(error);
      if (is_settled(*dependent))
        settled.push_back(dependent);
    }
  }
  state_changed().notify_all();
}

/// Finds what a new command depends on, and holds it back for those that are not settled.
void link(const std::shared_ptr<Command>& command) {
  for (const Requirement& each : command->work->requirements) {
    // Whatever follows this command also follows the earlier readers in its stream.
    std::erase_if(each.storage->uses, [&](const Use& old) {
      const bool is_overtaken = !command->is_for_host && !each.writes && !old.writes &&
                                old.command->lane == command->lane &&
                                old.command->state == State::InStream &&
                                each.range.covers(old.range);
      return is_overtaken || is_known_to_be_complete(*old.command);
    });
    add_use(each.storage->uses, {each.range, each.writes || each.is_exclusive, command},
            command->earlier);
  }
  command->state = State::Held;
  for (const std::shared_ptr<Command>& earlier : command->earlier)
    if (!is_settled(*earlier)) {
      earlier->dependents.push_back(command);
      ++command->obstacles;
    }
}

void follow_barriers(const std::shared_ptr<Command>& command) {
  Lane& lane = *command->lane;
  const bool is_barrier = command->work->type == node_type::ext_oneapi_barrier;
  if (is_barrier && command->earlier.empty())
    command->earlier.assign(lane.unsettled.begin(), lane.unsettled.end());
  if (std::shared_ptr<Command> barrier = lane.barrier.lock(); barrier && !is_settled(*barrier))
    command->earlier.push_back(std::move(barrier));
  lane.has_had_barrier |= is_barrier;
  if (is_barrier || lane.is_in_order)
    lane.barrier = command;
}

[[noreturn]] void handle_by_default(const std::vector<std::exception_ptr>& errors) {
  for (const std::exception_ptr& error : errors) {
    std::string message = "an exception of an unknown type";
    try {
      std::rethrow_exception(error);
    } catch (const std::exception& known) {
      message = known.what();
    } catch (...) { // NOLINT(bugprone-empty-catch): the message says so
    }
    fmt::print(stderr, "heddle: error: a SYCL queue with no async_handler met this: {}\n", message);
  }
  std::terminate();
}

} // namespace

std::mutex& command_mutex() {
  static auto& mutex = *new std::mutex;
  return mutex;
}

Lane::Lane(const device& worker, const property_list& properties, async_handler on_error)
    : is_in_order(properties.has_property<property::queue::in_order>()),
      on_error(std::move(on_error)) {
  heddle::Device& device = runtime_device(worker);
  const bool is_urgent = properties.has_property<ext::oneapi::property::queue::priority_high>();
  stream = take(device.create_stream(
      {.blocking = false, .priority = is_urgent ? device.most_urgent_priority() : 0}));
  if (properties.has_property<property::queue::enable_profiling>()) {
    origin = record_in(*stream);
    take(origin->synchronize());
    origin_time = host_time();
  }
}

std::shared_ptr<Command> submit(const std::shared_ptr<Lane>& lane, std::shared_ptr<const Work> work,
                                Commands earlier) {
  const auto command =
      std::make_shared<Command>(Command{.is_for_host = work->host_task != nullptr,
                                        .lane = lane,
                                        .work = work,
                                        .earlier = std::move(earlier),
                                        .submit_time = lane->origin ? host_time() : 0});
  Lock lock(command_mutex());
  follow_barriers(command);
  link(command);
  command->wait_list.assign(command->earlier.begin(), command->earlier.end());
  const std::exception_ptr error = command->obstacles == 0 ? start(command) : nullptr;
  if (!is_settled(*command)) {
    lane->unsettled.insert(command);
    work.reset(); // While the command has it, so that a host task is destroyed by its own thread.
    return command;
  }
  command->work.reset();
  command->earlier.clear();
  lock.unlock();
  if (error)
    std::rethrow_exception(error);
  if (work->copies_ordinary_memory)
    take(wait_for(*command));
  return command;
}

std::shared_ptr<Command> begin_host_access(const Requirement& requirement) {
  const auto command = std::make_shared<Command>(Command{
      .is_for_host = true, .work = std::make_shared<Work>(Work{.requirements = {requirement}})});
  try {
    Lock lock(command_mutex());
    link(command);
    state_changed().wait(lock, [&] { return command->obstacles == 0; });
    command->state = State::OnHost;
    prepare_on_host(*command, lock);
  } catch (...) {
    end_on_host(command);
    throw;
  }
  return command;
}

void end_on_host(const std::shared_ptr<Command>& command) {
  Leftovers leftovers;
  const Lock lock(command_mutex());
  command->state = State::Complete;
  command->host_end_time = host_time();
  release_dependents(command, leftovers);
}

heddle::Status wait_for(Command& command) {
  HEDDLE_TRY(heddle::cudart::Session::get()); // In a forked child, nothing would ever finish.
  Lock lock(command_mutex());
  state_changed().wait(lock, [&] { return is_settled(command); });
  if (command.state != State::InStream)
    return {};
  heddle::Event* end = command.end.get();
  lock.unlock();
  if (end)
    return end->synchronize();
  HEDDLE_TRY(command.lane->stream->synchronize());
  lock.lock();
  command.state = State::Complete;
  return {};
}

heddle::Status wait_for(Lane& lane) {
  HEDDLE_TRY(heddle::cudart::Session::get());
  Lock lock(command_mutex());
  for (const std::shared_ptr<Command>& command :
       Commands(lane.unsettled.begin(), lane.unsettled.end()))
    state_changed().wait(lock, [&] { return is_settled(*command); });
  const std::shared_ptr<Command> newest = lane.newest.lock();
  lock.unlock();
  HEDDLE_TRY(lane.stream->synchronize());
  lock.lock();
  // An end that was recorded from now on would take a moment to be reached.
  if (newest)
    newest->state = State::Complete;
  return {};
}

info::event_command_status status_of(Command& command) {
  using enum info::event_command_status;
  const Lock lock(command_mutex());
  switch (command.state) {
  case State::Complete: return complete;
  case State::OnHost: return command.host_start_time != 0 ? running : submitted;
  case State::InStream: return end_of(command).is_reached() ? complete : submitted;
  default: return submitted;
  }
}

void report_errors(Lane& lane, const heddle::Status& fault) {
  Lock lock(command_mutex());
  std::vector<std::exception_ptr> errors = std::exchange(lane.errors, {});
  lock.unlock();
  if (!fault)
    errors.push_back(std::make_exception_ptr(exception_for(fault.error())));
  if (errors.empty())
    return;
  if (!lane.on_error)
    handle_by_default(errors);
  lane.on_error({Internal(), std::move(errors)});
}

} // namespace sycl::detail
