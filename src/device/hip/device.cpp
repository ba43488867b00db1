#include "device/hip/device.h"

#include "device/driver/context.h"
#include "device/hip/libhip.h"
#include "device/hip/report_reader.h"
#include "protocol/amd_abi.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

namespace heddle {
namespace hip {
namespace {

constexpr std::array<std::string_view, 3> supported_processors{"gfx90a", "gfx942", "gfx1100"};
constexpr std::size_t usual_print_bytes = 1 << 20;
constexpr std::size_t most_print_bytes = 1 << 30;

std::string text_in(const std::array<char, 256>& field) {
  return {field.data(), ::strnlen(field.data(), field.size())};
}

std::string processor_of(const Description& gpu) {
  const std::string architecture = text_in(gpu.architecture);
  return architecture.substr(0, architecture.find(':'));
}

/// The compute capability stays at 8.0, whose features the back end provides.
DeviceProperties properties_of(const Description& gpu) {
  // Room for the tally of __syncthreads_count, and for aligning the dynamic part.
  constexpr std::uint32_t reserved_shared_bytes = 256;
  const std::uint32_t shared_bytes = gpu.shared_bytes - reserved_shared_bytes;
  const std::string processor = processor_of(gpu);
  const DeviceProperties usual;
  DeviceProperties properties{
      .name = text_in(gpu.name).empty() ? "AMD " + processor : text_in(gpu.name),
      .memory_bytes = gpu.memory_bytes,
      .cache_bytes = gpu.cache_bytes,
      .processors = gpu.processors,
      .clock_khz = 1'000'000, // A kernel's clock counts nanoseconds.
      .integrated = gpu.integrated != 0,
      .concurrent_managed_access = gpu.concurrent_managed_access != 0,
      .has_watchdog = gpu.has_watchdog != 0,
      .pci_address = PciAddress{gpu.pci_domain, gpu.pci_bus, gpu.pci_device},
      .memory_khz = gpu.memory_khz ? gpu.memory_khz : usual.memory_khz,
      .memory_bus_bits = gpu.memory_bus_bits ? gpu.memory_bus_bits : usual.memory_bus_bits,
      .max_threads = std::min(gpu.max_threads, usual.max_threads),
      .max_block = gpu.max_block,
      .max_grid = gpu.max_grid,
      .max_argument_bytes = 4096,
      .default_shared_bytes = std::min(shared_bytes, usual.default_shared_bytes),
      .max_shared_bytes = shared_bytes,
      .reserved_shared_bytes = reserved_shared_bytes,
      .resident_threads = gpu.resident_threads,
      .resident_registers = gpu.registers,
      .resident_shared_bytes = static_cast<std::uint32_t>(gpu.shared_bytes)};
  if (std::ranges::count(supported_processors, processor) == 0)
    properties.obstacle = fmt::format("{} is a {}, and Heddle supports {}", properties.name,
                                      processor, fmt::join(supported_processors, ", "));
  return properties;
}

/// HIP has printf and assert only for code built with its own device library, so kernels report
/// through a buffer in the host's memory.
class AmdGpu final : public driver::Gpu {
public:
  AmdGpu(std::shared_ptr<const Libhip> libhip, int ordinal, const Description& description)
      : Gpu(*libhip, DeviceKind::Hip, ordinal), libhip_(std::move(libhip)),
        description_(description) {}
  ~AmdGpu() override { free_reports(); }

  Expected<DeviceProperties> properties() const override { return properties_of(description_); }
  std::string name_of(Result result) const override { return libhip_->error_name(result); }

  // All code fits the largest block that its kernel allows.
  GpuTarget target(unsigned /*threads*/) const override {
    return {.format = GpuFormat::AmdCodeObject, .architecture = processor_of(description_)};
  }

  Result enter() override { return libhip_->set_device(ordinal); }

  Result reset() override {
    if (const Result entered = enter(); entered != Result::Success)
      return entered;
    // After a reported fault, nothing has waited for the kernels that follow it.
    api.synchronize();
    free_reports();
    return libhip_->reset_device();
  }

  Result get_limit(std::size_t& value, driver::LimitName limit) override {
    if (limit != driver::LimitName::PrintBufferBytes)
      return Gpu::get_limit(value, limit);
    const std::scoped_lock lock(mutex_);
    value = print_bytes_;
    return Result::Success;
  }

  Result set_limit(driver::LimitName limit, std::size_t value) override {
    if (limit != driver::LimitName::PrintBufferBytes)
      return Gpu::set_limit(limit, value);
    const std::scoped_lock lock(mutex_);
    if (reports_ || value > most_print_bytes)
      return Result::InvalidValue;
    print_bytes_ = value;
    return Result::Success;
  }

  Result copy(std::byte* to, const std::byte* from, std::size_t bytes,
              driver::StreamHandle stream) override {
    return libhip_->copy(to, from, bytes, Direction::FromAddresses, stream);
  }

  Result copy_rows(const Copy& copy, driver::StreamHandle stream) override {
    return libhip_->copy_rows(copy.to.start, copy.to.row_pitch, copy.from.start,
                              copy.from.row_pitch, copy.extent.row_bytes, copy.extent.rows,
                              Direction::FromAddresses, stream);
  }

  Status bind(driver::Context& context, const driver::LoadedKernel& kernel) override {
    std::byte* variable = nullptr;
    std::size_t size = 0;
    if (api.find_variable(&variable, &size, kernel.module, amd::bindings_symbol) ==
        Result::NotFound)
      return {};
    int khz = 0;
    HEDDLE_TRY(context.check(libhip_->device_attribute(&khz, Attribute::SteadyCounterKhz, ordinal),
                             "find the rate of its clock"));
    const amd::Bindings bindings{.reports = HEDDLE_TRY(report_buffer(context)),
                                 .tick_nanoseconds = 1'000'000U / std::clamp(khz, 1, 1'000'000)};
    Bytes bytes = copy_bytes(std::as_bytes(std::span(&bindings, 1)));
    std::ranges::copy(std::as_bytes(kernel.variables), std::back_inserter(bytes));
    return context.upload(kernel, amd::bindings_symbol, bytes);
  }

  Status collect_reports() override {
    const std::scoped_lock lock(mutex_);
    return reports_ ? reports_->deliver() : Status();
  }

private:
  Expected<ReportBuffer*> report_buffer(driver::Context& context) {
    // Not `mutex_`, which a stream's callback takes while the driver may be waiting for it.
    const std::scoped_lock one_at_a_time(allocating_);
    std::unique_lock lock(mutex_);
    if (!reports_) {
      const std::size_t bytes = sizeof(ReportBuffer) + print_bytes_;
      lock.unlock();
      std::byte* memory = nullptr;
      HEDDLE_TRY(
          context.check(api.allocate_pinned(&memory, bytes, driver::portable_and_mapped | coherent),
                        "allocate a buffer for printf"));
      lock.lock();
      reports_.emplace(std::span(memory, bytes));
    }
    return &reports_->buffer();
  }

  void free_reports() {
    std::unique_lock lock(mutex_);
    ReportBuffer* buffer = reports_ ? &reports_->buffer() : nullptr;
    reports_.reset();
    print_bytes_ = usual_print_bytes;
    lock.unlock();
    if (buffer)
      api.deallocate_pinned(reinterpret_cast<std::byte*>(buffer));
  }

  std::shared_ptr<const Libhip> libhip_;
  Description description_;
  std::mutex allocating_;
  std::mutex mutex_; ///< For what follows.
  std::size_t print_bytes_ = usual_print_bytes;
  std::optional<ReportReader> reports_;
};

Expected<std::vector<std::unique_ptr<Device>>> open_gpus(Runtime& runtime) {
  const auto libhip = HEDDLE_TRY(Libhip::open(runtime.settings().hip_driver));
  int count = 0;
  HEDDLE_TRY(libhip->check(libhip->device_count(&count), "count its GPUs"));
  std::vector<std::unique_ptr<driver::Gpu>> gpus;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    Description description{};
    HEDDLE_TRY(libhip->check(libhip->describe(&description, ordinal), "describe a GPU"));
    gpus.push_back(std::make_unique<AmdGpu>(libhip, ordinal, description));
  }
  return driver::make_devices(runtime, std::move(gpus));
}

} // namespace
} // namespace hip

DeviceProvider hip_device_provider() {
  return {.kind = DeviceKind::Hip, .open = hip::open_gpus, .offers_default = true};
}

} // namespace heddle
