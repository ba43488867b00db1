#include "array/graph/layout.h"
#include "array/operands.h"
#include "runtime/relay.h"

#include <dlpack/dlpack.h>

namespace heddle::arrays {
namespace {

/// Keeps an object until no device can still be using the memory that it stands for.
template <class T> struct Kept {
  explicit Kept(T object) : object(std::move(object)) {}
  Kept(const Kept&) = delete;
  Kept& operator=(const Kept&) = delete;
  ~Kept() {
    if (const cudart::Session* session = cudart::Session::find())
      std::ignore = session->synchronize_all();
  }

  T object;
};

/// `count` elements in one row.
Array adopt(Engine& engine, const std::byte* start, Dtype type, Index count,
            std::shared_ptr<const void> owner) {
  const std::size_t bytes = count * itemsize(type);
  if (bytes == 0)
    return unwritten(engine, type, {0});
  if (!start || std::bit_cast<std::uintptr_t>(start) % itemsize(real_type(type)) != 0)
    refuse("{} is not the address of a {}", fmt::ptr(start), name_of(type));
  const std::optional<Allocation> known = native::allocation_at(start, Call::site());
  if (known && bytes > known->bytes_from(start))
    refuse("it needs {} bytes, where an allocation has {} left", bytes, known->bytes_from(start));
  // The checker must be told of the program's own memory.
  native::detail::Storage loan;
  if (!known && engine.properties().shares_host_memory && !native::is_open_to_host(engine.device()))
    loan = native::detail::borrow_bytes(start, {1, 1, count}, itemsize(type), /*is_writable=*/false,
                                        {.device = engine.device(), .site = Call::site()});
  using Owners = std::pair<std::shared_ptr<const void>, native::detail::Storage>;
  return stored(engine, type, {count},
                {start, std::make_shared<Kept<Owners>>(Owners(std::move(owner), std::move(loan)))});
}

DLDataType dlpack_type(Dtype type) {
  constexpr int bool_code = 6; // Since DLPack 0.8.
  const int code = type == bool_             ? bool_code
                   : type == bfloat16        ? kDLBfloat
                   : is_complex(type)        ? kDLComplex
                   : is_floating(type)       ? kDLFloat
                   : is_signed_integer(type) ? kDLInt
                                             : kDLUInt;
  return {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * itemsize(type)), 1};
}

/// For OpenCL it names a buffer object, which Heddle's memory is not.
std::optional<DLDevice> dlpack_device(Device device) {
  const DeviceSelector own = native::session().runtime().selection()[device.ordinal()];
  const int index = static_cast<int>(own.index.value_or(0));
  switch (own.kind) {
  case DeviceKind::Cpu:
  case DeviceKind::Reference: return DLDevice{kDLCPU, 0};
  case DeviceKind::Cuda: return DLDevice{kDLCUDA, index};
  case DeviceKind::Hip: return DLDevice{kDLROCM, index};
  default: return std::nullopt;
  }
}

Dtype type_named(DLDataType wanted) {
  for (int each = bool_; each <= complex128; ++each)
    if (const DLDataType own = dlpack_type(Dtype(each));
        own.code == wanted.code && own.bits == wanted.bits && wanted.lanes == 1)
      return Dtype(each);
  refuse("arrays have no type of code {} with {} bits in {} lanes", wanted.code, wanted.bits,
         wanted.lanes);
}

Device device_named(DLDevice wanted) {
  std::vector<Device> devices = Device::all();
  devices.insert(devices.begin(), Device::current());
  for (const Device device : devices)
    if (const std::optional<DLDevice> own = dlpack_device(device);
        own && own->device_type == wanted.device_type && own->device_id == wanted.device_id)
      return device;
  refuse("HEDDLE_DEVICE has opened no device of DLPack's type {} and number {}",
         static_cast<int>(wanted.device_type), wanted.device_id);
}

} // namespace

Array from_pointer(const std::byte* start, Dtype type, const Shape& shape,
                   std::shared_ptr<const void> owner, std::optional<Device> device, Site site) {
  const Call call("from_pointer", site);
  const Extents extents = extents_of(shape);
  const std::optional<Allocation> known = native::allocation_at(start, site);
  Engine& engine = Engine::of(!device && known ? native::value_for(*known->device) : device);
  const bool is_reachable = known ? can_reach(native::device_of(engine.device()), known)
                                  : device || engine.properties().shares_host_memory;
  if (!is_reachable && size_of(extents) != 0)
    refuse("{} cannot reach this memory; asarray copies that of the host", engine.name());
  return reshaped(adopt(engine, start, type, size_of(extents), std::move(owner)), extents);
}

native::detail::Storage detail::share(const Array& x, Dtype type, int ndim, Site site) {
  const Call call("to_buffer", site);
  if (x.dtype() != type || x.ndim() != ndim)
    refuse("{}{} is not a buffer of {} with {} axes", name_of(x.dtype()), text_of(shape_of(x)),
           name_of(type), ndim);
  const Layout layout = dense_layout_of(x.eval());
  return {std::make_shared<Kept<Array>>(layout.source), address_of(layout)};
}

Array from_dlpack(DLManagedTensor* managed, Site site) {
  const Call call("from_dlpack", site);
  if (!managed || managed->dl_tensor.ndim < 0)
    refuse("this is not a tensor");
  const DLTensor& tensor = managed->dl_tensor;
  const Dtype type = type_named(tensor.dtype);
  const Extents shape(tensor.shape, tensor.shape + tensor.ndim);
  const bool is_empty = size_of(shape) == 0;
  const Extents steps =
      tensor.strides ? Extents(tensor.strides, tensor.strides + tensor.ndim) : dense_strides(shape);
  Index lowest = 0;
  Index highest = 0;
  Links links;
  for (int axis = 0; axis < tensor.ndim && !is_empty; ++axis) {
    (steps[axis] < 0 ? lowest : highest) += steps[axis] * (shape[axis] - 1);
    links.push_back({0, axis, steps[axis]});
  }
  links.push_back({0, Link::origin, -lowest});

  const auto release = [](DLManagedTensor* own) {
    if (own->deleter)
      own->deleter(own);
  };
  const auto owner = std::make_shared<std::unique_ptr<DLManagedTensor, decltype(release)>>();
  Array row = adopt(Engine::of(device_named(tensor.device)),
                    static_cast<const std::byte*>(tensor.data) + tensor.byte_offset +
                        lowest * static_cast<Index>(itemsize(type)),
                    type, is_empty ? 0 : highest - lowest + 1, owner);
  Array array = view(std::move(row), shape, std::move(links));
  owner->reset(managed);
  return array;
}

DLManagedTensor* to_dlpack(Operand x) {
  const Call call("to_dlpack", x.site);
  const Array array = array_of(x);
  const std::optional<DLDevice> device = dlpack_device(array.device());
  if (!device)
    Call::raise({ErrorCode::NotSupported, "DLPack is not supported on this device"});
  struct Export {
    Layout layout;
    Extents shape;
    std::optional<DLManagedTensor> managed{};
  };
  auto own = std::make_unique<Export>(layout_of(array.eval()), shape_of(array));
  own->managed = DLManagedTensor{
      .dl_tensor = {address_of(own->layout), *device, array.ndim(), dlpack_type(array.dtype()),
                    own->shape.data(), own->layout.strides.steps.data(), 0},
      .manager_ctx = own.get(),
      .deleter = [](DLManagedTensor* self) { delete static_cast<Export*>(self->manager_ctx); }};
  engine_of(array).wait();
  return &*own.release()->managed;
}

} // namespace heddle::arrays
