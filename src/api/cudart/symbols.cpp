// Access to __device__, __constant__ and __managed__ variables.
#include "api/cudart/registry.h"
#include "api/cudart/transfers.h"

namespace heddle::cudart {
namespace {

template <class Body> cudaError_t with_variable(const void* symbol, Body body) {
  return with_session([&](Session& session) -> Outcome {
    return body(session, HEDDLE_TRY(Registry::get().variable(session.current_device(), symbol)));
  });
}

/// `copy` lacks the side that is the variable, which `usual_kind` tells.
cudaError_t copy_symbol(const void* symbol, size_t offset, Copy copy, cudaMemcpyKind kind,
                        cudaMemcpyKind usual_kind, Route route) {
  return with_variable(symbol, [&](Session& session, std::span<std::byte> variable) -> Outcome {
    if (kind != usual_kind && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
      return cudaErrorInvalidMemcpyDirection;
    if (offset > variable.size() || copy.extent.row_bytes > variable.size() - offset)
      return user_error(ErrorCode::InvalidValue,
                        "a copy of {} bytes at offset {} does not fit a variable of {} bytes",
                        copy.extent.row_bytes, offset, variable.size());
    if (usual_kind == cudaMemcpyHostToDevice)
      copy.to.start = variable.data() + offset;
    else
      copy.from.start = variable.data() + offset;
    return submit_copy(session, copy, kind, route);
  });
}

} // namespace

extern "C" {

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  return with_variable(symbol, [&](Session&, std::span<std::byte> variable) {
    return deliver(address, variable.data());
  });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return with_variable(symbol, [&](Session&, std::span<std::byte> variable) {
    return deliver(size, variable.size());
  });
}

} // extern "C"

HEDDLE_TRANSFER(cudaMemcpyToSymbol,
                copy_symbol(symbol, offset,
                            {.from = {static_cast<const std::byte*>(from)}, .extent = {size}}, kind,
                            cudaMemcpyHostToDevice, route),
                const void* symbol, const void* from, size_t size, size_t offset,
                cudaMemcpyKind kind)
HEDDLE_TRANSFER(cudaMemcpyFromSymbol,
                copy_symbol(symbol, offset, {.to = {static_cast<std::byte*>(to)}, .extent = {size}},
                            kind, cudaMemcpyDeviceToHost, route),
                void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind)

} // namespace heddle::cudart
