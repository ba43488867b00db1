#pragma once

#include "runtime/launcher.h"
#include "runtime/runtime.h"

#include <unordered_map>

namespace heddle {

/// A unit of device code, which is loaded on each device when first used there. Its owner
/// serialises calls.
class Module {
public:
  /// `images` is one image, or several relocatable ones, and must outlive the module.
  static Expected<std::unique_ptr<Module>> create(Runtime& runtime,
                                                  std::span<const ByteView> images);
  ~Module();

  const LinkedImage& image() const { return image_; }

  /// If `symbol` is a managed variable, makes `address` its storage on devices not yet loaded.
  void offer_storage(std::string_view symbol, std::byte* address);

  Expected<Kernel*> kernel(Device& device, std::string_view symbol);
  Expected<std::span<std::byte>> variable(Device& device, std::string_view symbol);

  Expected<LoadedImage*> load(Device& device);
  /// Waits for the device. The next use starts again from the variables' initial values.
  void unload(Device& device);

private:
  explicit Module(Runtime& runtime) : runtime_(runtime) {}
  Status adopt(ByteView bytes, Image image);
  void list_variables(Device& device, LoadedImage& loaded);

  Runtime& runtime_;
  Bytes linked_bytes_; ///< Empty unless linking was needed.
  LinkedImage image_;
  std::unordered_map<std::string_view, std::size_t> kernel_indices_;
  std::unordered_map<std::string_view, std::size_t> variable_indices_;
  std::vector<std::byte*> managed_addresses_;
  std::unordered_map<Device*, std::unique_ptr<LoadedImage>> loads_;
  std::unordered_map<Device*, Launcher> launchers_;
};

} // namespace heddle
