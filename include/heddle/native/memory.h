// Allocating, borrowing and copying bytes. buffer.h gives these their types.
#pragma once

#include "devices.h"
#include "range.h"

#include <cstddef>

namespace heddle::native {

enum class Memory {
  Device, ///< Only kernels and copies may touch it.
  Pinned, ///< The host's, but quick to copy, and within the reach of kernels.
  Shared, ///< For kernels, and for the host once it has waited for them.
};

/// The last argument of a buffer's constructor.
struct Placement {
  Memory memory = Memory::Device;
  std::optional<Device> device{}; ///< By default, the current one.
  bool zeroed = true;
  Site site = Site::here();
};

namespace detail {

/// The last owner waits for the work that may use the memory. It is null for no bytes.
using Storage = std::shared_ptr<std::byte>;

HEDDLE_API Storage allocate(Shape<3> shape, std::size_t element_bytes, const Placement& placement);

/// Memory that only the stream of settled `options` will use, so that only it is waited for.
HEDDLE_API Storage allocate_scratch(Index count, std::size_t element_bytes, const Options& options);

HEDDLE_API Storage borrow_bytes(const void* start, Shape<3> shape, std::size_t element_bytes,
                                bool is_writable, const Options& options);

/// A copy between two dense views. Their strides count elements.
struct Transfer {
  const void* from;
  Shape<3> from_strides;
  void* to;
  Shape<3> to_strides;
  Shape<3> shape;
  std::size_t element_bytes;
};

HEDDLE_API void transfer(const Transfer& what, bool waits, const Options& options);

} // namespace detail
} // namespace heddle::native
