// Launches from device code.

#include "../src/protocol/child_queue.h"

using heddle::children::Queue;
using heddle::children::Record;

extern "C" void* __heddle_reserve_child(Queue* queue, unsigned long argument_bytes) {
  const unsigned long bytes = sizeof(Record) + __builtin_align_up(argument_bytes, alignof(Record));
  unsigned long offset = __atomic_fetch_add(&queue->used, bytes, __ATOMIC_RELAXED);
  if (offset > queue->capacity)
    offset = queue->capacity;
  auto* record = reinterpret_cast<Record*>(reinterpret_cast<char*>(queue + 1) + offset);
  record->kernel = 0;
  record->bytes = bytes;
  return record + 1;
}

extern "C" void __heddle_launch_child(Record* arguments, void* kernel, const unsigned* grid,
                                      const unsigned* block, unsigned shared_bytes,
                                      unsigned is_tail) {
  Record& record = arguments[-1];
  record.kernel = reinterpret_cast<unsigned long>(kernel);
  for (int axis = 0; axis < 3; ++axis) {
    record.grid[axis] = grid[axis];
    record.block[axis] = block[axis];
  }
  record.shared_bytes = shared_bytes;
  record.is_tail = is_tail;
}
