// The queue in device memory into which kernels launch kernels. This header includes none, since
// devices have none.
#pragma once

namespace heddle::children {

/// The variable of an image that points to its queue.
inline constexpr const char* queue_symbol = "__heddle_child_queue";

/// Its arguments follow it, and then the next record.
struct alignas(64) Record {
  unsigned long kernel; ///< KernelInfo::address; 0 if it was never launched.
  unsigned grid[3];
  unsigned block[3];
  unsigned shared_bytes;
  unsigned is_tail;
  unsigned long bytes; ///< With its arguments.
};

/// Records follow it. Past `capacity` is room for one more, which all that do not fit share.
struct alignas(Record) Queue {
  unsigned long used;
  unsigned long capacity;
};

} // namespace heddle::children
