#include "device/driver/image.h"

#include "runtime/initial_value.h"

namespace heddle::driver {
namespace {

/// Programs read arrays through wider types than they declare.
std::size_t placed_alignment(const VariableInfo& variable) {
  return std::max<std::size_t>(variable.alignment, 16);
}

} // namespace

Expected<std::unique_ptr<LoadedImage>> GpuImage::load(Context& context, const LinkedImage& image,
                                                      const ManagedStorage& managed) {
  HEDDLE_TRY(context.enter());
  std::unique_ptr<GpuImage> loaded(new GpuImage(context));
  HEDDLE_TRY(loaded->place(image, managed));
  HEDDLE_TRY(loaded->initialise(image, managed));
  for (const KernelInfo& info : image.kernels)
    loaded->kernels_.push_back(
        std::make_unique<DriverKernel>(context, image, info, loaded->variables_));
  return loaded;
}

GpuImage::~GpuImage() {
  if (allocation_.data())
    context_.deallocate(allocation_.data(), MemoryKind::Device);
  for (const ByteView memory : pinned_)
    context_.pinned().remove(memory);
}

Status GpuImage::place(const LinkedImage& image, const ManagedStorage& managed) {
  std::size_t bytes = 0;
  for (std::size_t index = 0; index < image.variables.size(); ++index)
    if (const VariableInfo& variable = image.variables[index]; !managed.addresses[index])
      bytes += variable.size + placed_alignment(variable);
  std::byte* next = nullptr;
  if (bytes != 0)
    HEDDLE_TRY(context_.check(context_.api().allocate(&next, bytes),
                              fmt::format("allocate {} bytes for device variables", bytes)));
  allocation_ = {next, bytes};

  for (std::size_t index = 0; index < image.variables.size(); ++index) {
    const VariableInfo& variable = image.variables[index];
    if (std::byte* storage = managed.addresses[index]) {
      HEDDLE_TRY(context_.pinned().add(context_, {storage, variable.size}));
      pinned_.emplace_back(storage, variable.size);
      variables_.push_back(storage);
    } else {
      variables_.push_back(__builtin_align_up(next, placed_alignment(variable)));
      next = variables_.back() + variable.size;
    }
  }
  return {};
}

Status GpuImage::initialise(const LinkedImage& image, const ManagedStorage& managed) {
  Bytes values(allocation_.size());
  for (std::size_t index = 0; index < image.variables.size(); ++index) {
    if (!managed.addresses[index])
      write_initial_value(image.variables[index], variables_,
                          &values[variables_[index] - allocation_.data()]);
    else if (!managed.in_use)
      write_initial_value(image.variables[index], variables_, variables_[index]);
  }
  return values.empty() ? Status() : context_.upload(allocation_.data(), values);
}

} // namespace heddle::driver
