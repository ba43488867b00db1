// Pools, and allocation in a stream's order.
#include "api/cudart/session.h"

#include <random>

namespace heddle::cudart {

void Pools::refund(const std::byte* start) {
  const std::scoped_lock lock(mutex);
  const auto charge = charges.extract(start);
  if (const auto pool = charge ? all.find(charge.mapped().first) : all.end(); pool != all.end())
    pool->second.used -= charge.mapped().second;
}

void Pools::forget_all(const Device& device) {
  const std::scoped_lock lock(mutex);
  choices_.erase(&device);
  std::erase_if(all, [&](const auto& entry) { return entry.second.device == &device; });
  std::erase_if(charges, [&](const auto& entry) { return !all.contains(entry.second.first); });
}

cudaMemPool_t Pools::add(const Pool& pool) {
  return all.emplace(std::bit_cast<cudaMemPool_t>(handle_serial++), pool).first->first;
}

Pools::Choice& Pools::choice_of(Device& device) {
  Choice& choice = choices_[&device];
  if (!choice.built_in)
    choice.built_in = add({.device = &device});
  if (!all.contains(choice.current))
    choice.current = choice.built_in;
  return choice;
}

Expected<Device*> device_of_pool(const Session& session, const cudaMemPoolProps& properties) {
  if (properties.allocType != cudaMemAllocationTypePinned)
    return quiet_error(ErrorCode::InvalidValue);
  if (properties.location.type != cudaMemLocationTypeDevice)
    return user_error(ErrorCode::NotSupported, "pools of host memory are not supported");
  Device* device = HEDDLE_TRY(session.device(properties.location.id));
  if (properties.handleTypes != cudaMemHandleTypeNone)
    HEDDLE_TRY(check_sharing(*device, properties.handleTypes));
  return device;
}

namespace {

Digest make_identity() {
  std::random_device source;
  std::uniform_int_distribution<std::uint64_t> any;
  return {any(source), any(source)};
}

Outcome allocate_in_graph(Session& session, CapturingStream& stream, Device& device, void** pointer,
                          std::size_t size) {
  const auto memory = HEDDLE_TRY(GraphMemory::create(session.runtime(), device, size));
  HEDDLE_TRY(stream.add(work::Allocate{memory}));
  return deliver(pointer, memory->allocation().start);
}

} // namespace

extern "C" {

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return with_pools([&](Session& session, Pools& pools) -> Outcome {
    if (!pool || !properties)
      return cudaErrorInvalidValue;
    return deliver(pool,
                   pools.add({.device = HEDDLE_TRY(device_of_pool(session, *properties)),
                              .most_bytes = properties->maxSize,
                              .identity = properties->handleTypes ? make_identity() : Digest()}));
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return with_pool(pool, [&](Session& session, const Pool& found) {
    return valid_if(session.pools.choice_of(*found.device).built_in != pool &&
                    session.pools.all.erase(pool) > 0);
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return with_pools([&](Session& session, Pools& pools) -> Outcome {
    return deliver(pool, pools.choice_of(*HEDDLE_TRY(session.device(device))).built_in);
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return with_pools([&](Session& session, Pools& pools) -> Outcome {
    return deliver(pool, pools.choice_of(*HEDDLE_TRY(session.device(device))).current);
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return with_pool(pool, [&](Session& session, const Pool& found) -> Outcome {
    if (found.device != HEDDLE_TRY(session.device(device)))
      return cudaErrorInvalidValue;
    session.pools.choice_of(*found.device).current = pool;
    return cudaSuccess;
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return with_pool(pool, [&](Session&, const Pool& found) -> Outcome {
    auto* bytes = static_cast<std::uint64_t*>(value);
    switch (attribute) {
    case cudaMemPoolReuseFollowEventDependencies:
    case cudaMemPoolReuseAllowOpportunistic:
    case cudaMemPoolReuseAllowInternalDependencies:
      return deliver(static_cast<int*>(value), found.reuse_policies[attribute - 1]);
    case cudaMemPoolAttrReleaseThreshold: return deliver(bytes, found.release_threshold);
    case cudaMemPoolAttrReservedMemCurrent:
    case cudaMemPoolAttrUsedMemCurrent: return deliver(bytes, found.used);
    case cudaMemPoolAttrReservedMemHigh:
    case cudaMemPoolAttrUsedMemHigh: return deliver(bytes, found.peak);
    }
    return cudaErrorInvalidValue;
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void* value) {
  return with_pool(pool, [&](Session&, Pool& found) {
    const auto* bytes = static_cast<const std::uint64_t*>(value);
    const bool is_peak =
        attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
    if (value && attribute > 0 && attribute < cudaMemPoolAttrReleaseThreshold)
      found.reuse_policies[attribute - 1] = *static_cast<const int*>(value);
    else if (value && attribute == cudaMemPoolAttrReleaseThreshold)
      found.release_threshold = *bytes;
    else if (value && is_peak && *bytes == 0)
      found.peak = found.used;
    else
      return cudaErrorInvalidValue;
    return cudaSuccess;
  });
}

// No device is another's peer, so each pool is open to its own device and no other.

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return with_pool(pool, [&](Session& session, const Pool& found) -> Outcome {
    if (!location || location->type != cudaMemLocationTypeDevice)
      return cudaErrorInvalidValue;
    return deliver(flags, HEDDLE_TRY(session.device(location->id)) == found.device
                              ? cudaMemAccessFlagsProtReadWrite
                              : cudaMemAccessFlagsProtNone);
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* accesses,
                                 size_t count) {
  if (count > 0 && !accesses)
    return Outcome(cudaErrorInvalidValue).finish();
  for (cudaMemAccessDesc wanted : std::span(accesses, count)) {
    cudaMemAccessFlags fixed{};
    if (const cudaError_t code = cudaMemPoolGetAccess(&fixed, pool, &wanted.location))
      return code;
    if (wanted.flags != fixed)
      return Outcome(cudaErrorInvalidDevice).finish();
  }
  return cudaSuccess;
}

// A pool holds only what is in use.
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t /*bytesToKeep*/) {
  return with_pool(pool, [](Session&, Pool&) { return cudaSuccess; });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return with_pool(pool, [&](Session& session, Pool& found) -> Outcome {
    Stream& target = *HEDDLE_TRY(session.stream(stream));
    if (found.is_imported)
      return user_error(ErrorCode::InvalidValue, "an imported pool cannot allocate");
    if (!pointer || size == 0)
      return deliver(pointer, nullptr);
    *pointer = nullptr;
    if (CapturingStream* capturing = as_capturing(target))
      return allocate_in_graph(session, *capturing, *found.device, pointer, size);
    if (found.most_bytes != 0 && size > found.most_bytes - found.used)
      return cudaErrorMemoryAllocation;
    const auto allocate = [&] {
      return session.runtime().allocate(*found.device, size, MemoryKind::Device);
    };
    Expected<std::byte*> made = allocate();
    if (!made && made.error().code == ErrorCode::OutOfMemory) {
      HEDDLE_TRY(target.synchronize()); // It may have memory to free.
      made = allocate();
    }
    std::byte* start = HEDDLE_TRY(std::move(made));
    session.pools.charges[start] = {pool, size};
    found.peak = std::max(found.peak, found.used += size);
    return deliver(pointer, start);
  });
}

cudaError_t cudaMallocAsync(void** pointer, size_t size, cudaStream_t stream) {
  return with_stream(stream, [&](Session& session, Stream& target) {
    cudaMemPool_t pool = nullptr;
    cudaDeviceGetMemPool(&pool, session.ordinal_of(target.device()));
    return cudaMallocFromPoolAsync(pointer, size, pool, stream);
  });
}

} // extern "C"

} // namespace heddle::cudart
