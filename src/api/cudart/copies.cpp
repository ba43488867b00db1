// The many spellings of memcpy and memset.
#include "api/cudart/transfers.h"

namespace heddle::cudart {
namespace {

Pitched<std::byte> box_at(void* start, std::size_t pitch) {
  return {static_cast<std::byte*>(start), pitch};
}
Pitched<const std::byte> box_at(const void* start, std::size_t pitch) {
  return {static_cast<const std::byte*>(start), pitch};
}

template <class Byte> Pitched<Byte> box_at(const cudaPitchedPtr& memory, cudaPos corner = {}) {
  Pitched<Byte> box{static_cast<Byte*>(memory.ptr), memory.pitch, memory.pitch * memory.ysize};
  if (box.start)
    box.start = box.row(corner.y, corner.z) + corner.x;
  return box;
}

/// Whether no row runs into the next, and no slice. The allocation limits the last of each.
bool holds(const cudaPitchedPtr& memory, cudaPos corner, Extent extent) {
  const auto fits = [](size_t first, size_t count, size_t room) {
    return count <= room && first <= room - count;
  };
  const bool is_one_row = extent.rows == 1 && extent.slices == 1;
  return !memory.ptr || extent.empty() || is_one_row ||
         (fits(corner.x, extent.row_bytes, memory.pitch) &&
          (extent.slices == 1 || fits(corner.y, extent.rows, memory.ysize)));
}

Extent to_extent(cudaExtent extent) { return {extent.width, extent.height, extent.depth}; }

cudaError_t copy_2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width,
                    size_t height, cudaMemcpyKind kind, Route route) {
  return with_session([&](Session& session) {
    return submit_copy(session, {box_at(to, to_pitch), box_at(from, from_pitch), {width, height}},
                       kind, route);
  });
}

cudaError_t copy_1d(void* to, const void* from, size_t size, cudaMemcpyKind kind, Route route) {
  return copy_2d(to, size, from, size, size, 1, kind, route);
}

cudaError_t copy_3d(const cudaMemcpy3DParms* copy, Route route) {
  return with_session([&](Session& session) -> Outcome {
    if (!copy)
      return cudaErrorInvalidValue;
    return submit_copy(session, HEDDLE_TRY(to_copy(session, *copy)), copy->kind, route);
  });
}

cudaError_t copy_between(void* to, int to_device, const void* from, int from_device, size_t size,
                         Route route) {
  return with_session([&](Session& session) -> Outcome {
    HEDDLE_TRY(session.device(to_device));
    HEDDLE_TRY(session.device(from_device));
    if (route.synchronous)
      HEDDLE_TRY(session.synchronize_all());
    return copy_1d(to, from, size, cudaMemcpyDeviceToDevice, route);
  });
}

cudaError_t fill_3d(cudaPitchedPtr to, int value, cudaExtent extent, Route route) {
  return with_session([&](Session& session) {
    return submit_fill(session,
                       {box_at<std::byte>(to), to_extent(extent), static_cast<std::uint8_t>(value)},
                       route);
  });
}

cudaError_t fill_2d(void* to, size_t pitch, int value, size_t width, size_t height, Route route) {
  return fill_3d({to, pitch, width, height}, value, {width, height, 1}, route);
}

} // namespace

Expected<Copy> to_copy(Session& session, const cudaMemcpy3DParms& parameters) {
  Copy copy{box_at<std::byte>(parameters.dstPtr, parameters.dstPos),
            box_at<const std::byte>(parameters.srcPtr, parameters.srcPos),
            to_extent(parameters.extent)};
  // Where an array takes part, widths count its texels.
  const auto use_array = [&](cudaArray_t handle, cudaPos corner, auto& box) -> Status {
    if (!handle)
      return {};
    const Array& array = *HEDDLE_TRY(session.arrays.find(handle));
    if (box.start || __builtin_mul_overflow(corner.x, array.texel_bytes(), &corner.x) ||
        __builtin_mul_overflow(parameters.extent.width, array.texel_bytes(),
                               &copy.extent.row_bytes))
      return quiet_error(ErrorCode::InvalidValue);
    const Pitched<std::byte> part = HEDDLE_TRY(array.box(corner, copy.extent));
    box = {part.start, part.row_pitch, part.slice_pitch};
    return {};
  };
  HEDDLE_TRY(use_array(parameters.dstArray, parameters.dstPos, copy.to));
  const std::size_t row_bytes = copy.extent.row_bytes;
  HEDDLE_TRY(use_array(parameters.srcArray, parameters.srcPos, copy.from));
  if (parameters.dstArray && copy.extent.row_bytes != row_bytes)
    return user_error(ErrorCode::InvalidValue, "a copy's arrays have texels of different sizes");
  if (!holds(parameters.dstPtr, parameters.dstPos, copy.extent) ||
      !holds(parameters.srcPtr, parameters.srcPos, copy.extent))
    return user_error(ErrorCode::InvalidValue, "a copy's box runs past a pitch or a height");
  return copy;
}

Expected<work::FillMemory> to_fill(const cudaMemsetParams& parameters) {
  const auto& [start, pitch, value, size, width, height] = parameters;
  if ((size != 1 && size != 2 && size != 4) || width > SIZE_MAX / size)
    return quiet_error(ErrorCode::InvalidValue);
  const Extent extent{width * size, height};
  return work::FillMemory{box_at(start, height > 1 ? pitch : extent.row_bytes), extent, value,
                          size};
}

HEDDLE_TRANSFER(cudaMemcpy, copy_1d(to, from, size, kind, route), void* to, const void* from,
                size_t size, cudaMemcpyKind kind)
HEDDLE_TRANSFER(cudaMemcpy2D, copy_2d(to, toPitch, from, fromPitch, width, height, kind, route),
                void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width,
                size_t height, cudaMemcpyKind kind)
HEDDLE_TRANSFER(cudaMemcpy3D, copy_3d(copy, route), const cudaMemcpy3DParms* copy)
HEDDLE_TRANSFER(cudaMemset, fill_2d(to, size, value, size, 1, route), void* to, int value,
                size_t size)
HEDDLE_TRANSFER(cudaMemset2D, fill_2d(to, pitch, value, width, height, route), void* to,
                size_t pitch, int value, size_t width, size_t height)
HEDDLE_TRANSFER(cudaMemset3D, fill_3d(to, value, extent, route), cudaPitchedPtr to, int value,
                cudaExtent extent)
HEDDLE_TRANSFER(cudaMemcpyPeer, copy_between(to, toDevice, from, fromDevice, size, route), void* to,
                int toDevice, const void* from, int fromDevice, size_t size)

} // namespace heddle::cudart
