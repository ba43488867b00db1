#include "api/cudart/registry.h"

#include "api/cudart/session.h"
#include "support/log.h"

#include <algorithm>

namespace heddle::cudart {

struct Registry::Unit {
  Segment home; ///< Where its wrappers are.
  bool relocatable = false;
  std::size_t expected_images = 1;
  std::size_t open_images = 0; ///< Registered and not yet removed.
  Expected<std::vector<ByteView>> images;
  std::vector<std::pair<std::string_view, std::byte*>> shadows;
  bool has_managed_variables = false;
  std::unique_ptr<Module> module;
};

namespace {

struct KnownKernels {
  std::uint64_t generation = 0;
  const Device* device = nullptr;
  std::unordered_map<const void*, Kernel*> by_stub;
};

Expected<ByteView> image_in(const ImageWrapper& wrapper) {
  if (wrapper.magic != ImageWrapper::expected_magic)
    return user_error(ErrorCode::InvalidImage, "this device code was not embedded by 'heddle cc'");
  const ImageHeader header = HEDDLE_TRY(read_image_header(wrapper.image));
  const auto start = reinterpret_cast<std::uintptr_t>(wrapper.image);
  if (const auto segment = Segment::holding(wrapper.image);
      segment && header.length > segment->end - start)
    return user_error(ErrorCode::InvalidImage,
                      "the kernel image is damaged: it claims more bytes than its file has");
  return ByteView(wrapper.image, header.length);
}

bool holds_relocatable_image(const ImageWrapper& wrapper) {
  const Expected<ByteView> image = image_in(wrapper);
  return image && is_relocatable(*image);
}

/// This looks at whatever lies beside a wrapper, which may be a sanitizer's padding.
[[clang::no_sanitize("address")]] bool has_magic(const ImageWrapper* candidate) {
  return candidate->magic == ImageWrapper::expected_magic;
}

/// The linker puts the wrappers of a program side by side, which is how to know when the last has
/// been registered.
std::size_t count_relocatable_neighbours(const ImageWrapper& wrapper, const Segment& home) {
  const auto is_wrapper = [&](const ImageWrapper* candidate) {
    const auto address = reinterpret_cast<std::uintptr_t>(candidate);
    return home.holds(address) && home.holds(address + sizeof wrapper - 1) && has_magic(candidate);
  };
  const ImageWrapper* first = &wrapper;
  const ImageWrapper* last = &wrapper;
  while (is_wrapper(first - 1))
    --first;
  while (is_wrapper(last + 1))
    ++last;
  return std::count_if(first, last + 1, holds_relocatable_image);
}

bool declares_managed_variables(ByteView bytes) {
  const Expected<Image> image = read_image(bytes);
  return image &&
         std::ranges::count(image->variables, VariableKind::Managed, &VariableInfo::kind) > 0;
}

} // namespace

Registry::Registry() = default;

Registry& Registry::get() {
  static Registry& registry = *new Registry;
  return registry;
}

Registry::Unit& Registry::add_image(const ImageWrapper& wrapper) {
  const Segment home = Segment::holding(&wrapper).value_or(Segment());
  const Expected<ByteView> image = image_in(wrapper);
  const bool relocatable = image && is_relocatable(*image);

  const std::scoped_lock lock(mutex_);
  auto unit = !relocatable ? units_.end() : std::ranges::find_if(units_, [&](const Unit& other) {
    return other.relocatable && other.home.start == home.start && !other.module;
  });
  if (unit == units_.end())
    unit = units_.insert(
        unit, {.home = home,
               .relocatable = relocatable,
               .expected_images = relocatable ? count_relocatable_neighbours(wrapper, home) : 1});
  ++unit->open_images;
  if (image)
    unit->images->push_back(*image);
  else
    unit->images = tl::unexpected(image.error());
  return *unit;
}

Registry::Unit& Registry::add_module(std::unique_ptr<Module> module) {
  const std::scoped_lock lock(mutex_);
  return units_.emplace_back(Unit{.open_images = 1, .module = std::move(module)});
}

void Registry::add_kernel(Unit& unit, const void* stub, const char* symbol) {
  const std::scoped_lock lock(mutex_);
  kernels_.emplace(stub, Name{&unit, symbol});
}

void Registry::add_variable(Unit& unit, std::byte* shadow, const char* symbol) {
  const std::scoped_lock lock(mutex_);
  variables_.emplace(shadow, Name{&unit, symbol});
  unit.shadows.emplace_back(symbol, shadow);
}

void Registry::finish_image(Unit& unit) {
  const std::scoped_lock lock(mutex_);
  if (!unit.images || unit.open_images < unit.expected_images || unit.shadows.empty())
    return;
  unit.has_managed_variables = std::ranges::any_of(*unit.images, declares_managed_variables);
  load_managed_variables(unit);
}

void Registry::remove_image(Unit& unit) {
  if (Session::is_lost())
    return;
  const std::scoped_lock lock(mutex_);
  // The main program's code never goes away, and destructors that run later may still want it.
  if (--unit.open_images > 0 || unit.home.in_main_program)
    return;
  const auto is_its = [&](const auto& entry) { return entry.second.unit == &unit; };
  std::erase_if(kernels_, is_its);
  std::erase_if(variables_, is_its);
  ++generation_;
  units_.remove_if([&](const Unit& other) { return &other == &unit; });
}

Expected<Module*> Registry::module_of(Unit& unit) {
  if (!unit.module) {
    Session* session = HEDDLE_TRY(Session::get_early());
    const std::vector<ByteView> images = HEDDLE_TRY(unit.images);
    unit.module = HEDDLE_TRY(Module::create(session->runtime(), images));
    for (const auto& [symbol, shadow] : unit.shadows)
      unit.module->offer_storage(symbol, shadow);
  }
  return unit.module.get();
}

void Registry::load_managed_variables(Unit& unit) {
  if (!unit.has_managed_variables || Session::is_lost())
    return;
  const Expected<LoadedImage*> loaded = module_of(unit).and_then(
      [](Module* module) { return module->load(Session::find()->current_device()); });
  if (!loaded)
    log_once("__managed__ variables have no initial values: " + loaded.error().message);
}

Expected<Kernel*> Registry::kernel(Device& device, const void* stub) {
  KnownKernels& known = PerThread<KnownKernels>::get();
  if (const std::uint64_t generation = generation_;
      known.generation != generation || known.device != &device)
    known = {.generation = generation, .device = &device};
  Kernel*& kernel = known.by_stub[stub];
  if (!kernel)
    kernel = HEDDLE_TRY(look_up_kernel(device, stub));
  return kernel;
}

Expected<Kernel*> Registry::look_up_kernel(Device& device, const void* stub) {
  const std::scoped_lock lock(mutex_);
  const auto found = kernels_.find(stub);
  if (found == kernels_.end())
    return user_error(ErrorCode::UnknownKernel,
                      "the function at {} is not a kernel, or its library has been unloaded", stub);
  return HEDDLE_TRY(module_of(*found->second.unit))->kernel(device, found->second.symbol);
}

const void* Registry::stub_of(const Kernel& kernel) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [stub, name] : kernels_)
    if (name.symbol == kernel.info().symbol && name.unit->module &&
        name.unit->module->kernel(kernel.launcher->device(), name.symbol) == &kernel)
      return stub;
  return nullptr;
}

Expected<std::span<std::byte>> Registry::variable(Device& device, const void* shadow) {
  const std::scoped_lock lock(mutex_);
  const auto found = variables_.find(shadow);
  if (found == variables_.end())
    return user_error(ErrorCode::NotFound,
                      "the symbol at {} is not a __device__, __constant__ or __managed__ variable; "
                      "pass the variable itself, not its address or its name",
                      shadow);
  return HEDDLE_TRY(module_of(*found->second.unit))->variable(device, found->second.symbol);
}

Expected<std::span<std::byte>> Registry::variable(Device& device, Unit& unit,
                                                  std::string_view symbol) {
  const std::scoped_lock lock(mutex_);
  return HEDDLE_TRY(module_of(unit))->variable(device, symbol);
}

void Registry::unload(Device& device) {
  const std::scoped_lock lock(mutex_);
  ++generation_;
  for (Unit& unit : units_)
    if (unit.module)
      unit.module->unload(device);
}

void Registry::restore_managed_variables() {
  const std::scoped_lock lock(mutex_);
  std::ranges::for_each(units_, load_managed_variables);
}

// The calls that Clang puts in the constructor of each object file.

HEDDLE_EXPORT Registry::Unit* __cudaRegisterFatBinary(const ImageWrapper* wrapper) {
  return &Registry::get().add_image(*wrapper);
}

HEDDLE_EXPORT int __cudaRegisterFunction(Registry::Unit* unit, const void* stub, const char*,
                                         const char* symbol, int, void*, void*, void*, void*,
                                         void*) {
  Registry::get().add_kernel(*unit, stub, symbol);
  return 0;
}

HEDDLE_EXPORT void __cudaRegisterVar(Registry::Unit* unit, std::byte* shadow, const char*,
                                     const char* symbol, int, std::size_t, int, int) {
  Registry::get().add_variable(*unit, shadow, symbol);
}

HEDDLE_EXPORT void __cudaRegisterFatBinaryEnd(Registry::Unit* unit) {
  Registry::get().finish_image(*unit);
}

HEDDLE_EXPORT void __cudaUnregisterFatBinary(Registry::Unit* unit) {
  Registry::get().remove_image(*unit);
}

} // namespace heddle::cudart
