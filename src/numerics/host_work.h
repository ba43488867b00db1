// Work that the host's libraries do on a device's memory, in a stream's order.
#pragma once

#include "scratch.h"

#include <span>

namespace heddle::numerics {

/// Whether the host's libraries beat kernels: the device is a CPU whose memory they may use as it
/// is.
bool suits_host_libraries(const Options& options);

/// How many threads a library of the host's should use.
unsigned host_threads();

/// First reach all the operands, and then queue or finish one task. On a CPU that runs in the
/// stream, and on the operands themselves. Any other device is waited for, and the task has copies.
class HostWork {
public:
  enum class Use { Reads, Writes, Updates };

  explicit HostWork(const Options& options);

  /// The same matrices, of a given type, not conjugated, and with their columns as BLAS needs them.
  Matrix reach(const Matrix& matrix, Use use, Dtype type);
  Matrix reach(const Matrix& matrix, Use use) { return reach(matrix, use, matrix.type); }
  /// For `value_of`, within the task.
  Factor reach(const Factor& factor, Dtype type);

  template <class T> const T* read(const T* start, Index count) {
    return reach_elements(const_cast<T*>(start), count, Use::Reads);
  }
  template <class T> T* write(T* start, Index count) {
    return reach_elements(start, count, Use::Writes);
  }
  template <class T> T* update(T* start, Index count) {
    return reach_elements(start, count, Use::Updates);
  }

  /// If the task throws, that is as a kernel's fault.
  void queue(std::function<void()> task);
  /// For a task of independent pieces.
  void queue(Index pieces, std::function<void(Index first, Index end)> task);
  /// Waits for the stream and runs the task in this thread.
  void finish(const std::function<void()>& task);

private:
  struct Mirror {
    std::byte* original;
    std::shared_ptr<std::byte[]> copy;
    std::size_t bytes;
    Use use;
  };

  template <class T> T* reach_elements(T* start, Index count, Use use) {
    return reinterpret_cast<T*>(
        mirror(reinterpret_cast<std::byte*>(start), count * sizeof(T), use));
  }
  std::byte* mirror(std::byte* start, std::size_t bytes, Use use);
  void fetch();
  void put_back(bool is_finished);

  Options options_;
  bool is_in_place_;
  Scratch scratch_;
  std::vector<Mirror> mirrors_;
  std::vector<std::pair<Matrix, Matrix>> packed_results_; ///< Each, and where it belongs.
};

template <class T> T value_of(const Factor& reached) {
  return reached.address ? *reinterpret_cast<const T*>(reached.address)
                         : narrowed<T>(reached.value);
}

/// Waits for the stream, and copies to the host.
void download(std::span<std::byte> to, const std::byte* from, const Options& options);

} // namespace heddle::numerics
