#include "codegen/nvptx/nvptx.h"

namespace heddle::nvptx {

Expected<GpuKernel> compile(const GpuCompileRequest&, const ir::DeviceLibrary&) {
  return user_error(ErrorCode::NotSupported, "this version cannot generate PTX");
}

} // namespace heddle::nvptx
