#include "codegen/spirv/spirv.h"

namespace heddle::spirv {

Expected<GpuKernel> compile(const GpuCompileRequest&, const ir::DeviceLibrary&) {
  return user_error(ErrorCode::NotSupported, "this version cannot generate SPIR-V");
}

} // namespace heddle::spirv
