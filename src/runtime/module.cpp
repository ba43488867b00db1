#include "runtime/module.h"

namespace heddle {

Expected<std::unique_ptr<Module>> Module::create(Runtime& runtime,
                                                 std::span<const ByteView> images) {
  std::unique_ptr<Module> module(new Module(runtime));
  ByteView bytes = images.front();
  Image image = HEDDLE_TRY(read_image(bytes));
  if (image.relocatable) {
    bytes = module->linked_bytes_ = HEDDLE_TRY(runtime.compiler().link(images));
    image = HEDDLE_TRY(read_image(bytes));
  }
  HEDDLE_TRY(module->adopt(bytes, std::move(image)));
  return module;
}

Module::~Module() {
  while (!loads_.empty())
    unload(*loads_.begin()->first);
}

Status Module::adopt(ByteView bytes, Image image) {
  const Digest digest = HEDDLE_TRY(read_image_header(bytes.data())).digest;
  image_ = {bytes, digest, std::move(image.kernels), std::move(image.variables)};
  for (std::size_t index = 0; index < image_.kernels.size(); ++index)
    kernel_indices_.emplace(image_.kernels[index].symbol, index);
  for (std::size_t index = 0; index < image_.variables.size(); ++index)
    variable_indices_.emplace(image_.variables[index].symbol, index);
  managed_addresses_.resize(image_.variables.size());
  return {};
}

void Module::offer_storage(std::string_view symbol, std::byte* address) {
  const auto found = variable_indices_.find(symbol);
  if (found != variable_indices_.end() &&
      image_.variables[found->second].kind == VariableKind::Managed)
    managed_addresses_[found->second] = address;
}

Expected<Kernel*> Module::kernel(Device& device, std::string_view symbol) {
  const auto found = kernel_indices_.find(symbol);
  if (found == kernel_indices_.end())
    return user_error(ErrorCode::UnknownKernel, "the device code has no kernel '{}'", symbol);
  HEDDLE_TRY(load(device));
  return &launchers_.at(&device).kernel(found->second);
}

Expected<std::span<std::byte>> Module::variable(Device& device, std::string_view symbol) {
  const auto found = variable_indices_.find(symbol);
  if (found == variable_indices_.end())
    return user_error(ErrorCode::NotFound, "the device code has no variable '{}'", symbol);
  LoadedImage* loaded = HEDDLE_TRY(load(device));
  return std::span(loaded->variable(found->second), image_.variables[found->second].size);
}

Expected<LoadedImage*> Module::load(Device& device) {
  if (const auto found = loads_.find(&device); found != loads_.end())
    return found->second.get();
  std::unique_ptr<LoadedImage> loaded =
      HEDDLE_TRY(device.load(image_, {.addresses = managed_addresses_, .in_use = !loads_.empty()}));
  list_variables(device, *loaded);
  launchers_.try_emplace(&device, device, image_, *loaded);
  return loads_.emplace(&device, std::move(loaded)).first->second.get();
}

void Module::unload(Device& device) {
  const auto load = loads_.extract(&device);
  if (!load)
    return;
  std::ignore = device.synchronize();
  launchers_.erase(&device);
  for (std::size_t index = 0; index < image_.variables.size(); ++index)
    if (image_.variables[index].size != 0)
      runtime_.allocations().remove(load.mapped()->variable(index));
  // The devices that remain still share the managed variables.
  for (const auto& [other, loaded] : loads_)
    list_variables(*other, *loaded);
}

void Module::list_variables(Device& device, LoadedImage& loaded) {
  for (std::size_t index = 0; index < image_.variables.size(); ++index) {
    const VariableInfo& variable = image_.variables[index];
    const bool managed = variable.kind == VariableKind::Managed;
    runtime_.allocations().add({.start = loaded.variable(index),
                                .size = variable.size,
                                .kind = managed ? MemoryKind::Managed : MemoryKind::Device,
                                .origin = Allocation::Origin::Variable,
                                .device = &device});
  }
}

} // namespace heddle
