// What one node of a graph does. Its arguments were checked when it was made.
#pragma once

#include "runtime/allocations.h"

#include <variant>

namespace heddle {

class Runtime;

/// Memory that a graph allocates and frees as it runs. The address is the same each time, so it is
/// held for as long as any graph names it, or the program may still use it.
class GraphMemory {
public:
  static Expected<std::shared_ptr<GraphMemory>> create(Runtime& runtime, Device& device,
                                                       std::size_t bytes);
  /// Null unless a graph's memory starts there.
  static std::shared_ptr<GraphMemory> find(const std::byte* start);
  /// What all graphs hold on a device.
  static std::size_t total_bytes(const Device& device);
  /// Forgets the device's memory, which its reset frees.
  static void forget_all(const Device& device);

  GraphMemory(Runtime& runtime, const Allocation& allocation)
      : runtime_(runtime), allocation_(allocation) {}
  GraphMemory(const GraphMemory&) = delete;
  GraphMemory& operator=(const GraphMemory&) = delete;
  ~GraphMemory();

  const Allocation& allocation() const { return allocation_; }
  bool is_live() const;
  /// Gives what it was before.
  bool set_live(bool is_live);

private:
  Runtime& runtime_;
  Allocation allocation_;
};

/// A word of device memory by which kernels steer a graph.
struct Condition {
  std::shared_ptr<GraphMemory> word;
  std::optional<std::uint32_t> initial_value; ///< For the start of each launch.
};

namespace work {

struct Nothing {};

struct RunKernel {
  RunKernel(Kernel& kernel, const Launch& launch);

  /// Fails once the kernel has been unloaded.
  Expected<Kernel*> kernel() const;

  Device* device;
  Launch launch; ///< Its arguments point into the buffer.

private:
  struct Arguments {
    Bytes buffer;
    std::vector<void*> addresses;
  };
  std::weak_ptr<Kernel*> kernel_;
  std::shared_ptr<const Arguments> arguments_;
};

struct CopyMemory {
  Copy copy;
  std::optional<Allocation> to;
  std::optional<Allocation> from;
};

/// Fills with an element of 1, 2 or 4 bytes.
struct FillMemory {
  Pitched<std::byte> to;
  Extent extent;
  std::uint32_t value = 0;
  unsigned element_bytes = 1;
};

struct CallHost {
  Stream::Callback callback;
};

struct RecordEvent {
  std::shared_ptr<Event> event;
  Device* device;
};

struct AwaitEvent {
  std::shared_ptr<Event> event;
  Device* device;
};

struct Allocate {
  std::shared_ptr<GraphMemory> memory;
};

struct Free {
  std::shared_ptr<GraphMemory> memory;
};

/// Runs the node's one body.
struct RunBody {};

/// Runs the node's bodies as a condition says. The host reads it, and so waits.
struct Branch {
  enum class Kind : std::uint8_t { If, While, Switch };
  Kind kind;
  Condition condition;
};

} // namespace work

using Work = std::variant<work::Nothing, work::RunKernel, work::CopyMemory, work::FillMemory,
                          work::CallHost, work::RecordEvent, work::AwaitEvent, work::Allocate,
                          work::Free, work::RunBody, work::Branch>;

/// Submits any work but the two kinds that have bodies.
Status submit_work(Stream& stream, const Work& work);

} // namespace heddle
