// Starting the driver, describing GPUs, and their contexts.
#include "fake.h"

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <utility>

namespace fake {
namespace {

thread_local Gpu* current = nullptr;
thread_local bool in_callback = false;

std::vector<std::string> words_of(const char* variable, const char* otherwise) {
  const char* value = std::getenv(variable);
  std::istringstream text(value ? value : otherwise);
  std::vector<std::string> words;
  for (std::string word; std::getline(text, word, ',');)
    words.push_back(word);
  return words;
}

Gpu& gpu_at(int device) {
  require(driver().initialised, "cuInit comes first");
  require(std::cmp_less(device, driver().gpus.size()) && device >= 0, "the device exists");
  return driver().gpus[device];
}

void destroy_context(Gpu& gpu) {
  drain();
  std::erase_if(driver().objects, [&](const auto& entry) { return entry.second->gpu == &gpu; });
  std::erase_if(driver().memory, [&](const auto& entry) { return entry.second.gpu == &gpu; });
  gpu.active = false;
  gpu.fault = success;
}

} // namespace

Driver& driver() {
  static Driver& one = *new Driver;
  return one;
}

int setting(const char* variable, int otherwise) {
  const char* value = std::getenv(variable);
  return value ? std::stoi(value) : otherwise;
}

void require(bool condition, const char* rule, std::source_location caller) {
  if (condition)
    return;
  std::fprintf(stderr, "fake libcuda: %s broke the rule that %s\n", caller.function_name(), rule);
  std::abort();
}

void drain() {
  in_callback = true;
  for (const std::function<void()>& work : std::exchange(driver().work, {}))
    work();
  in_callback = false;
}

Call::Call(std::source_location caller) : lock_(driver().mutex), caller_(caller), gpu_(current) {
  require(!in_callback, "a callback does not call the driver", caller);
  require(gpu_ && gpu_->active, "the thread has a live context", caller);
}

int Call::submit(Stream* stream, std::function<void()> work) const {
  check(stream);
  if (gpu_->fault == success)
    driver().work.push_back(std::move(work));
  return gpu_->fault;
}

int Call::wait() const {
  drain();
  return gpu_->fault;
}

FAKE_ENTRY cuDriverGetVersion(int* version) {
  *version = setting("FAKE_CUDA_VERSION", 12080);
  return success;
}

FAKE_ENTRY cuGetErrorName(int error, const char** name) {
  static const std::map<int, const char*> names{
      {out_of_memory, "CUDA_ERROR_OUT_OF_MEMORY"}, {invalid_ptx, "CUDA_ERROR_INVALID_PTX"},
      {700, "CUDA_ERROR_ILLEGAL_ADDRESS"},         {702, "CUDA_ERROR_LAUNCH_TIMEOUT"},
      {803, "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"},  {999, "CUDA_ERROR_UNKNOWN"}};
  *name = names.contains(error) ? names.at(error) : nullptr;
  return *name ? success : invalid_value;
}

FAKE_ENTRY cuInit(unsigned flags) {
  require(flags == 0, "the flags are 0");
  const std::scoped_lock lock(driver().mutex);
  if (const int result = setting("FAKE_CUDA_INIT", success); result || driver().initialised)
    return result;
  const std::vector<std::string> gpus = words_of("FAKE_CUDA_GPUS", "90");
  for (const std::string& word : words_of("CUDA_VISIBLE_DEVICES", "0,1,2,3")) {
    const int number = std::stoi(word);
    if (number < 0 || std::cmp_greater_equal(number, gpus.size()))
      break;
    driver().gpus.push_back({.number = number,
                             .capability = std::stoi(gpus[number]),
                             .integrated = gpus[number].ends_with('i')});
  }
  driver().initialised = !driver().gpus.empty();
  return driver().initialised ? success : no_device;
}

FAKE_ENTRY cuDeviceGetCount(int* count) {
  gpu_at(0);
  *count = driver().gpus.size();
  return success;
}

FAKE_ENTRY cuDeviceGet(int* device, int ordinal) {
  gpu_at(ordinal);
  *device = ordinal;
  return success;
}

FAKE_ENTRY cuDeviceGetName(char* name, int capacity, int device) {
  std::snprintf(name, capacity, "Fake GPU %d", gpu_at(device).number);
  return success;
}

FAKE_ENTRY cuDeviceTotalMem_v2(std::size_t* bytes, int device) {
  gpu_at(device);
  *bytes = memory_bytes;
  return success;
}

FAKE_ENTRY cuDeviceGetAttribute(int* value, int attribute, int device) {
  const Gpu& gpu = gpu_at(device);
  // clang-format off
  const std::map<int, int> values{
      {1, 1024}, {2, 1024}, {3, 1024}, {4, 64}, {5, 0x7fff'ffff}, {6, 0xffff}, {7, 0xffff},
      {8, default_shared_bytes}, {9, 64 << 10}, {13, 1'980'000}, {16, 132}, {17, 1},
      {18, gpu.integrated}, {33, 0x40 + gpu.number}, {34, 0}, {36, 2'619'000}, {37, 5120},
      {38, 50 << 20}, {39, 2048}, {50, 0}, {75, gpu.capability / 10}, {76, gpu.capability % 10},
      {81, 228 << 10}, {82, registers_per_block}, {89, 1}, {97, max_shared_bytes}, {106, 32},
      {95, 1}, {111, 1024}};
  // clang-format on
  require(values.contains(attribute), "the attribute is one that the fake knows");
  *value = values.at(attribute);
  return success;
}

FAKE_ENTRY cuDevicePrimaryCtxRetain(Gpu** context, int device) {
  const std::scoped_lock lock(driver().mutex);
  Gpu& gpu = gpu_at(device);
  ++gpu.references;
  if (!std::exchange(gpu.active, true)) {
    gpu.limits = {{0, 1 << 10}, {1, 1 << 20}, {2, 8 << 20}};
    std::printf("fake: context on GPU %d\n", gpu.number);
  }
  *context = &gpu;
  return success;
}

FAKE_ENTRY cuDevicePrimaryCtxRelease_v2(int device) {
  const std::scoped_lock lock(driver().mutex);
  Gpu& gpu = gpu_at(device);
  require(gpu.references > 0, "the context has been retained");
  if (--gpu.references == 0)
    destroy_context(gpu);
  return success;
}

FAKE_ENTRY cuDevicePrimaryCtxReset_v2(int device) {
  const std::scoped_lock lock(driver().mutex);
  destroy_context(gpu_at(device));
  return success;
}

FAKE_ENTRY cuCtxSetCurrent(Gpu* context) {
  require(!in_callback, "a callback does not call the driver");
  current = context;
  return success;
}

FAKE_ENTRY cuCtxSynchronize() { return Call().wait(); }

FAKE_ENTRY cuCtxGetLimit(std::size_t* value, int limit) {
  *value = Call().gpu().limits.at(limit);
  return success;
}

FAKE_ENTRY cuCtxSetLimit(int limit, std::size_t value) {
  const Call call;
  if (value > memory_bytes)
    return invalid_value;
  call.gpu().limits.at(limit) = value;
  return call.wait();
}

FAKE_ENTRY cuCtxGetStreamPriorityRange(int* least, int* greatest) {
  *least = 0;
  *greatest = -3;
  return Call().gpu().fault;
}

} // namespace fake
