#pragma once

#include "api/cudart/registry.h"
#include "api/native/bridge.h"

namespace heddle::native::detail {

/// Registers an image as a library's constructor would. Its address stands for one kernel.
class CompiledImage {
public:
  CompiledImage(Bytes image, std::string symbol)
      : image_(std::move(image)), symbol_(std::move(symbol)),
        wrapper_{cudart::ImageWrapper::expected_magic, 1, image_.data(), nullptr},
        unit_(cudart::Registry::get().add_image(wrapper_)) {
    cudart::Registry::get().add_kernel(unit_, this, symbol_.c_str());
  }

  CompiledImage(const CompiledImage&) = delete;
  CompiledImage& operator=(const CompiledImage&) = delete;

  ~CompiledImage() {
    if (cudart::Session::is_lost())
      return;
    std::ignore = session().synchronize_all();
    cudart::Registry::get().remove_image(unit_);
  }

private:
  Bytes image_;
  std::string symbol_;
  cudart::ImageWrapper wrapper_;
  cudart::Registry::Unit& unit_;
};

} // namespace heddle::native::detail
