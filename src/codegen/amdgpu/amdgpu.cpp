#include "codegen/amdgpu/amdgpu.h"

namespace heddle::amdgpu {

Expected<GpuKernel> compile(const GpuCompileRequest&, const ir::DeviceLibrary&) {
  return user_error(ErrorCode::NotSupported, "this version cannot generate an AMD code object");
}

} // namespace heddle::amdgpu
