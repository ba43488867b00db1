// A stand-in for NVIDIA's libcuda, written from its reference manual and sharing no declaration
// with Heddle. It moves memory and checks PTX headers, but runs no kernel.
//
// It is stricter than a driver: a call that breaks a documented rule aborts. Work is put off until
// something waits, and the host cannot touch device memory. These variables shape it:
//
//   FAKE_CUDA_GPUS       compute capabilities, with "i" for integrated: "87i,90" (default "90")
//   FAKE_CUDA_VERSION    what cuDriverGetVersion gives (default 12080)
//   FAKE_CUDA_INIT       what cuInit returns
//   FAKE_CUDA_FAULT      the error that stops a context when its first kernel runs
//   FAKE_CUDA_REGISTERS  how many a kernel takes, unless .maxntid limits it (default 32)
//   FAKE_CUDA_JIT_ERROR  the log with which any PTX is refused
//
// Each context, module and launch is described on standard output, in a line that starts "fake:".
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <source_location>
#include <string>
#include <vector>

#define FAKE_ENTRY extern "C" [[gnu::visibility("default")]] int

namespace fake {

enum Code : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  no_device = 100,
  invalid_ptx = 218,
  unsupported_ptx_version = 222,
  not_found = 500,
  not_ready = 600,
  out_of_resources = 701,
  already_registered = 712,
};

using Address = std::uintptr_t;

inline constexpr std::size_t memory_bytes = std::size_t{1} << 30;
inline constexpr int default_shared_bytes = 48 << 10;
inline constexpr int max_shared_bytes = 227 << 10;
inline constexpr int registers_per_block = 64 << 10;

/// A GPU and its primary context.
struct Gpu {
  int number = 0; ///< Before CUDA_VISIBLE_DEVICES applies.
  int capability = 0;
  bool integrated = false;
  int references = 0;
  bool active = false;
  int fault = success;
  std::map<int, std::size_t> limits;
};

/// Anything that a reset destroys.
struct Object {
  virtual ~Object() = default;
  Gpu* gpu = nullptr;
};

struct Stream : Object {};

struct Memory {
  enum class Kind : std::uint8_t { Device, Managed, Pinned, Registered };
  Gpu* gpu;
  Kind kind;
  std::size_t size;
  std::byte* bytes; ///< For device memory, elsewhere than its address.
};

struct Driver {
  std::recursive_mutex mutex;
  bool initialised = false;
  int launches = 0;
  std::deque<Gpu> gpus;
  std::map<const void*, std::shared_ptr<Object>> objects;
  std::map<Address, Memory> memory;
  std::deque<std::function<void()>> work; ///< Of all streams, in one order.
};

Driver& driver();
int setting(const char* variable, int otherwise);
void require(bool condition, const char* rule,
             std::source_location caller = std::source_location::current());

/// Runs all the work, as a driver's own thread would: with no right to call the driver.
void drain();

/// Holds the driver for a call that needs this thread to have a live context.
class Call {
public:
  explicit Call(std::source_location caller = std::source_location::current());

  Gpu& gpu() const { return *gpu_; }

  template <class T> T* make() const {
    auto object = std::make_shared<T>();
    object->gpu = gpu_;
    driver().objects[object.get()] = object;
    return object.get();
  }
  /// Of any context.
  template <class T> std::shared_ptr<T> find(T* handle) const {
    require(driver().objects.contains(handle), "the handle is live", caller_);
    return std::static_pointer_cast<T>(driver().objects[handle]);
  }
  template <class T> std::shared_ptr<T> own(T* handle) const {
    require(find(handle)->gpu == gpu_, "the handle is of the current context", caller_);
    return find(handle);
  }
  template <class T> int destroy(T* handle) const {
    driver().objects.erase(own(handle).get());
    return gpu_->fault;
  }

  void check(Stream* stream) const {
    if (stream)
      own(stream);
  }
  int submit(Stream* stream, std::function<void()> work) const;
  int wait() const;

private:
  std::unique_lock<std::recursive_mutex> lock_;
  std::source_location caller_;
  Gpu* gpu_;
};

/// Zero if there is no room.
Address allocate(Gpu& gpu, Memory::Kind kind, std::size_t size);
/// Where the bytes at `address` really are. Null if they are partly in known memory.
std::byte* resolve(Address address, std::size_t size);
bool is_known(Address address);

} // namespace fake
