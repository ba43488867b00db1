#include "device/opencl/image.h"

#include "runtime/initial_value.h"

namespace heddle::opencl {

Expected<std::byte*> OpenClImage::place(Context& context, const VariableInfo& variable,
                                        std::byte* on_host) {
  if (on_host && !context.shares_all_memory())
    return user_error(ErrorCode::NotSupported,
                      "the __managed__ variable '{}' is not supported on this device, which cannot "
                      "reach the host's own memory",
                      variable.symbol);
  if (on_host)
    return on_host;
  const MemoryKind kind =
      variable.kind == VariableKind::Managed ? MemoryKind::Managed : MemoryKind::Device;
  return allocations_
      .emplace_back(
          HEDDLE_TRY(context.allocate_own(variable.size, kind, std::max(variable.alignment, 256U))))
      .get();
}

Expected<std::unique_ptr<LoadedImage>> OpenClImage::load(Context& context, const LinkedImage& image,
                                                         const ManagedStorage& managed) {
  std::unique_ptr<OpenClImage> loaded(new OpenClImage);
  std::vector<std::byte*>& variables = loaded->variables_;
  for (const VariableInfo& variable : image.variables)
    variables.push_back(
        HEDDLE_TRY(loaded->place(context, variable, managed.addresses[variables.size()])));

  for (std::size_t index = 0; index < variables.size(); ++index) {
    if (managed.addresses[index] && managed.in_use)
      continue;
    Bytes value(image.variables[index].size);
    write_initial_value(image.variables[index], variables, value.data());
    HEDDLE_TRY(context.copy(variables[index], value));
  }
  if (!variables.empty()) {
    const ByteView table = std::as_bytes(std::span(variables));
    loaded->table_ = HEDDLE_TRY(context.allocate_own(table.size()));
    HEDDLE_TRY(context.copy(loaded->table_.get(), table));
  }
  for (const KernelInfo& kernel : image.kernels)
    loaded->kernels_.push_back(
        std::make_unique<OpenClKernel>(context, image, kernel, loaded->table_.get()));
  return loaded;
}

} // namespace heddle::opencl
