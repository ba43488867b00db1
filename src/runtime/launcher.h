#pragma once

#include "runtime/device.h"

#include <mutex>

namespace heddle {

/// Launches a kernel whose arguments have been checked. Most go straight to the stream.
Status submit_launch(Stream& stream, Kernel& kernel, const Launch& launch);

/// The addresses of the parameters in a kernel's argument buffer.
std::vector<void*> argument_addresses(const KernelInfo& kernel, std::byte* buffer);

/// Makes those launches of one image on one device that share something through its variables.
class Launcher {
public:
  Launcher(Device& device, const LinkedImage& image, LoadedImage& loaded)
      : device_(device), image_(image), loaded_(loaded) {}
  Launcher(const Launcher&) = delete;
  Launcher& operator=(const Launcher&) = delete;
  ~Launcher();

  Device& device() const { return device_; }
  Kernel& kernel(std::size_t index);

  /// There is one barrier for grids, so each waits for the one before.
  Status launch_cooperatively(Stream& stream, Kernel& kernel, const Launch& launch);

  /// Waits for the kernel, and then launches what it has queued: each child with all its
  /// descendants before the next, and tail launches last.
  Status launch_with_children(Stream& stream, Kernel& kernel, const Launch& launch);

private:
  struct Child {
    Kernel* kernel;
    Launch launch;
    Bytes arguments;
    bool is_tail;
  };

  Status open_queue(Stream& stream);
  Expected<std::vector<Child>> run_parent(Stream& stream, Kernel& kernel, const Launch& launch);
  Expected<std::vector<Child>> read_children(ByteView records, const Kernel& parent);

  Device& device_;
  const LinkedImage& image_;
  LoadedImage& loaded_;
  std::mutex kernels_mutex_;

  std::mutex cooperation_mutex_;
  std::unique_ptr<Event> last_cooperation_;

  std::mutex queue_mutex_;
  std::byte* queue_ = nullptr;
};

} // namespace heddle
