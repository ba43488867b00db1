// Kernel images, as far as loading them on the CPU. The length and the checksum are repaired unless
// the header's reserved word is set, since changes would otherwise never reach the tables.
#include "device/cpu/device.h"
#include "protocol/child_queue.h"
#include "readers/reader.h"
#include "runtime/initial_value.h"
#include "runtime/module.h"

#include <algorithm>
#include <cstring>

namespace heddle::readers {
namespace {

Bytes repaired(std::string_view input) {
  Bytes bytes = copy_bytes(bytes_of(input));
  ImageHeader header;
  if (bytes.size() < sizeof header)
    return bytes;
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.reserved == 0) {
    header.length = bytes.size();
    header.digest = Digest::of(ByteView(bytes).subspan(sizeof header));
    std::memcpy(bytes.data(), &header, sizeof header);
  }
  return bytes;
}

bool is_small(const VariableInfo& variable) {
  return variable.size <= 1 << 16 && variable.alignment <= 1 << 16;
}

/// Into blocks of exactly their size, whose ends AddressSanitizer watches.
void write_variables(const Image& image) {
  const std::vector<std::byte*> addresses(image.variables.size());
  for (const VariableInfo& variable : image.variables)
    if (is_small(variable))
      write_initial_value(variable, addresses, Bytes(variable.size).data());
}

Status load_on_cpu(ByteView bytes, const Image& image) {
  static const auto runtime = Runtime::create({.threads = 1}, cpu_device_providers()).value();
  Device& device = *runtime->devices().front();
  // An image is entitled to gigabytes that the device has, but filling them would be slow.
  if (!std::ranges::all_of(image.variables, [&](const VariableInfo& variable) {
        return is_small(variable) || variable.size > device.properties().memory_bytes;
      }))
    return {};

  const std::unique_ptr<Module> module = HEDDLE_TRY(Module::create(*runtime, {&bytes, 1}));
  HEDDLE_TRY(module->load(device));
  for (const VariableInfo& variable : image.variables)
    HEDDLE_TRY(module->variable(device, variable.symbol));
  for (const KernelInfo& info : image.kernels) {
    Kernel& kernel = *HEDDLE_TRY(module->kernel(device, info.symbol));
    HEDDLE_TRY(kernel.occupancy(32, 0));
    std::vector<void*> arguments(info.parameters.size(), &device);
    HEDDLE_TRY(kernel.check({.arguments = arguments.data()}));
  }
  return {};
}

Image sample() {
  return {.kernels = {{.symbol = "_Z4axpyfPf",
                       .source_name = "axpy",
                       .parameters = {{0, 4}, {8, 8}},
                       .argument_bytes = 16,
                       .architecture = 75}},
          .variables = {{.symbol = "count", .size = 4, .alignment = 4, .initial_value = Bytes(4)},
                        {.symbol = "link",
                         .kind = VariableKind::Managed,
                         .size = 16,
                         .alignment = 8,
                         .relocations = {{.offset = 8, .target = 0, .addend = 2}}}},
          .bitcode = copy_bytes(bytes_of("BC"))};
}

void add_children(Image& image, std::uint64_t queue_bytes) {
  image.kernels[0].has_children = true;
  image.variables.push_back({.symbol = children::queue_symbol, .size = queue_bytes});
}

std::string changed(void (*change)(Image&)) {
  Image image = sample();
  change(image);
  return std::string(text_of(write_image(image)));
}

} // namespace

Status try_reading(std::string_view input) {
  const Bytes bytes = repaired(input);
  const Image image = HEDDLE_TRY(read_image(bytes));
  HEDDLE_ASSERT(image.relocatable == is_relocatable(bytes));
  const Bytes written = write_image(image);
  HEDDLE_ASSERT(written.size() == bytes.size() && read_image(written));
  write_variables(image);
  return image.relocatable ? Status() : load_on_cpu(bytes, image);
}

std::vector<Case> cases() {
  const std::string good(text_of(write_image(sample())));
  const auto with = [](std::string bytes, std::size_t offset, std::string_view part) {
    return bytes.replace(offset, part.size(), part);
  };
  const std::string unrepaired = with(good, offsetof(ImageHeader, reserved), "\1");
  const std::string malformed = "its tables are malformed";
  return {
      {"good", good},
      {"relocatable", changed([](Image& image) { image.relocatable = true; })},
      {"empty-variable", changed([](Image& image) { image.variables.emplace_back(); })},
      {"foreign", with(good, 0, "\177ELF"), "is not a Heddle kernel image"},
      {"newer", with(good, offsetof(ImageHeader, version), "\7"), "has format version 7"},
      {"header-cut-short", good.substr(0, 20), "it is shorter than its header"},
      {"cut-short", unrepaired.substr(0, 50), "it has 50 bytes of"},
      {"wrong-checksum", with(unrepaired, good.size() - 1, "?"), "its checksum is wrong"},
      {"countless-kernels", with(good, sizeof(ImageHeader) + 1, std::string(8, '\xff')), malformed},
      {"stray-parameter",
       changed([](Image& image) { image.kernels[0].parameters[1].offset = UINT32_MAX; }),
       malformed},
      {"stray-relocation",
       changed([](Image& image) { image.variables[1].relocations[0].offset = 9; }), malformed},
      {"unknown-target",
       changed([](Image& image) { image.variables[1].relocations[0].target = 2; }), malformed},
      {"huge-variable", changed([](Image& image) { image.variables[0].size = 1ULL << 62; }),
       "no room for variable 'count'"},
      {"sizes-that-wrap", changed([](Image& image) { image.variables[0].size = UINT64_MAX - 16; }),
       "variables take 2^63 bytes or more"},
      {"parent", changed([](Image& image) { add_children(image, 8); })},
      {"parent-with-small-queue", changed([](Image& image) { add_children(image, 1); }), malformed},
      {"parent-without-queue", changed([](Image& image) { image.kernels[0].has_children = true; }),
       malformed},
      {"huge-arguments",
       changed([](Image& image) { image.kernels[0].argument_bytes = UINT32_MAX; }),
       "kernel 'axpy' has 4294967295 bytes of parameters"},
  };
}

} // namespace heddle::readers
