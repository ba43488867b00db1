#pragma once

#include "device/driver/context.h"

namespace heddle::driver {

/// A kernel that is compiled, and loaded as a module of its own, when it is first needed.
class DriverKernel final : public Kernel {
public:
  DriverKernel(Context& context, const LinkedImage& image, const KernelInfo& info,
               std::span<std::byte* const> variables)
      : Kernel(info, context.properties()), context_(context), image_(image),
        variables_(variables) {}
  ~DriverKernel() override;

  Expected<Footprint> footprint() override;
  Expected<unsigned> occupancy(unsigned threads, std::size_t dynamic_shared_bytes) override;
  /// The context has been entered.
  Status launch(const Launch& launch, StreamHandle stream);

private:
  struct Code {
    LoadedKernel loaded;
    Footprint footprint;
    std::size_t allowed_shared_bytes = 0; ///< What the driver has been told.
    int shared_carveout = -1;
  };

  /// Code that is ready for such blocks.
  Expected<const Code*> prepare(unsigned threads, std::size_t dynamic_shared_bytes);
  Expected<Code> load(unsigned threads) const;
  Status examine(Code& code) const;
  Status configure(Code& code, std::size_t dynamic_shared_bytes) const;

  Context& context_;
  const LinkedImage& image_;
  std::span<std::byte* const> variables_;
  std::mutex mutex_;
  std::optional<Code> usual_;
  /// Compiled to fit the largest block, if one is launched for which `usual_` has too many
  /// registers.
  std::optional<Code> frugal_;
};

} // namespace heddle::driver
