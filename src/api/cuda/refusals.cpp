// The functions that exist only to say why they cannot work.
#include "api/cuda/refusals.h"

#include "api/cuda/call.h"
#include "api/cuda/linker.h"

namespace heddle::libcuda {
namespace {

CUresult refuse_retired(std::string_view name) {
  return lack(fmt::format("{}, which CUDA has deprecated,", name)).code();
}

} // namespace

extern "C" {

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wunused-parameter"
#define HEDDLE_CALL(name, suffix, since, ...)                                                      \
  CUresult name##suffix(__VA_ARGS__) { return refuse_retired(#name); }
#include <heddle/cuda/driver/retired.def>
#undef HEDDLE_CALL
#pragma clang diagnostic pop

#define HEDDLE_ABSENT(name, suffix)                                                                \
  CUresult name##suffix() { return lack(#name).code(); }
#include "api/cuda/absent.def"
#undef HEDDLE_ABSENT

#define HEDDLE_SUPERSEDED(name, suffix)                                                            \
  [[gnu::visibility("default")]] CUresult name() {                                                 \
    return lack(#name ", which " #name #suffix " has superseded,").code();                         \
  }
#include "api/cuda/superseded.def"
#undef HEDDLE_SUPERSEDED

// NVIDIA's own runtime and libraries ask for undocumented tables before all else.
CUresult cuGetExportTable(const void** table, const CUuuid* /*id*/) {
  deliver(table, nullptr);
  return Result(refuse_foreign(ErrorCode::NotSupported)).code();
}

} // extern "C"
} // namespace heddle::libcuda
