#pragma once

#include "device/opencl/worker.h"

namespace heddle::opencl {

/// A kernel that is compiled, and built by the driver, when it is first launched.
class OpenClKernel final : public Kernel {
public:
  OpenClKernel(Context& context, const LinkedImage& image, const KernelInfo& info,
               std::byte* variable_table)
      : Kernel(info, context.hardware.properties), context_(context), image_(image),
        variable_table_(variable_table) {}
  ~OpenClKernel() override;

  /// The work of a launch, with its own copy of the arguments. Refuses what the device cannot run.
  Expected<std::function<Status()>> prepare(const Launch& launch, Worker& worker);

  Expected<Readiness> make_ready(const Launch& launch) override {
    HEDDLE_TRY(build_once());
    return Kernel::make_ready(launch);
  }

private:
  Status build_once();
  Status build();
  Status build_program(ByteView code);
  Status upload_constants();
  Status check_resources(const Launch& launch) const;
  tl::unexpected<Error> refuse(std::string_view need, std::uint64_t most) const;

  Context& context_;
  const LinkedImage& image_;
  std::byte* variable_table_;

  std::mutex mutex_;
  std::optional<Status> built_;
  GpuKernel compiled_;
  OwnedMemory constants_;
  cl_kernel handle_ = nullptr;
  std::size_t max_group_size_ = 0;
};

} // namespace heddle::opencl
