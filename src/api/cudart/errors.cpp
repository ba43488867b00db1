#include "api/cudart/session.h"
#include "support/log.h"

#include <algorithm>

namespace heddle::cudart {
namespace {

struct ErrorText {
  cudaError_t code;
  const char* name;
  const char* description;
};

constexpr ErrorText error_texts[] = {
#define HEDDLE_CUDA_ERROR(name, value, description) {name, #name, description},
#include <heddle/cuda/errors.def>
#undef HEDDLE_CUDA_ERROR
};

const char* error_text(cudaError_t code, const char* ErrorText::* part) {
  const auto* found = std::ranges::find(error_texts, code, &ErrorText::code);
  return found != std::end(error_texts) ? found->*part : "unrecognized error code";
}

cudaError_t nearest_code(ErrorCode code) {
  using enum ErrorCode;
  switch (code) {
  case InvalidValue: return cudaErrorInvalidValue;
  case InvalidDevice: return cudaErrorInvalidDevice;
  case InvalidHandle: return cudaErrorInvalidResourceHandle;
  case InvalidLaunch: return cudaErrorInvalidConfiguration;
  case LaunchTooLarge: return cudaErrorLaunchOutOfResources;
  case TooManyBlocks: return cudaErrorCooperativeLaunchTooLarge;
  case TooManyChildren: return cudaErrorLaunchPendingCountExceeded;
  case WhileCapturing: return cudaErrorStreamCaptureUnsupported;
  case CaptureSpoilt: return cudaErrorStreamCaptureInvalidated;
  case WaitsForCapture: return cudaErrorStreamCaptureImplicit;
  case InvalidImage: return cudaErrorInvalidKernelImage;
  case InvalidPtx: return cudaErrorInvalidPtx;
  case UnknownKernel: return cudaErrorInvalidDeviceFunction;
  case NotFound: return cudaErrorInvalidSymbol;
  case NotSupported: return cudaErrorNotSupported;
  case OutOfMemory: return cudaErrorMemoryAllocation;
  case CompileFailed:
  case CompilerCrashed: return cudaErrorNoKernelImageForDevice;
  case IllegalAddress:
  case StackOverflow: return cudaErrorIllegalAddress;
  case AssertFailed: return cudaErrorAssert;
  case KernelTrapped: return cudaErrorLaunchFailure;
  case MisalignedAddress: return cudaErrorMisalignedAddress;
  case Timeout: return cudaErrorLaunchTimeout;
  case DeviceFailed: return cudaErrorUnknown;
  case ShuttingDown: return cudaErrorCudartUnloading;
  case System: return cudaErrorOperatingSystem;
  }
  return cudaErrorUnknown;
}

bool is_kernel_fault(cudaError_t code) {
  return code == cudaErrorIllegalAddress || code == cudaErrorAssert ||
         code == cudaErrorLaunchFailure || code == cudaErrorMisalignedAddress ||
         code == cudaErrorLaunchTimeout || code == cudaErrorUnknown;
}

} // namespace

cudaError_t Outcome::translate(const Error& error) {
  const cudaError_t code = nearest_code(error.code);
  // A device reports its fault when it happens.
  if (!error.message.empty() && !is_kernel_fault(code))
    log_once(error.message);
  return code;
}

cudaError_t Outcome::remember(cudaError_t code) {
  if (code != cudaErrorNotReady && !this_thread().is_in_driver_call)
    this_thread().last_error = code;
  return code;
}

extern "C" {

cudaError_t cudaPeekAtLastError() { return this_thread().last_error; }

cudaError_t cudaGetLastError() {
  const cudaError_t error = this_thread().last_error;
  const Session* session = Session::find();
  const bool sticks = is_kernel_fault(error) && session && !session->current_device().health();
  if (!sticks)
    this_thread().last_error = cudaSuccess;
  return error;
}

const char* cudaGetErrorName(cudaError_t error) { return error_text(error, &ErrorText::name); }
const char* cudaGetErrorString(cudaError_t error) {
  return error_text(error, &ErrorText::description);
}

} // extern "C"
} // namespace heddle::cudart
