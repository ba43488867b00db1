#include "protocol/image.h"

#include "protocol/child_queue.h"
#include "protocol/encoding.h"

#include <algorithm>

namespace heddle {
namespace {

constexpr std::size_t header_bytes = 40;
static_assert(sizeof(ImageHeader) == header_bytes);

bool is_consistent(const KernelInfo& kernel) {
  return std::ranges::all_of(kernel.parameters, [&](Parameter parameter) {
    return std::uint64_t{parameter.offset} + parameter.size <= kernel.argument_bytes;
  });
}

bool is_consistent(const VariableInfo& variable, std::size_t variable_count) {
  return variable.kind <= VariableKind::Managed && std::has_single_bit(variable.alignment) &&
         variable.initial_value.size() <= variable.size &&
         std::ranges::all_of(variable.relocations, [&](const Relocation& relocation) {
           return relocation.target < variable_count && relocation.offset <= variable.size &&
                  variable.size - relocation.offset >= sizeof(std::uint64_t);
         });
}

/// Devices add up the variables' sizes and round them, which must not wrap round.
bool is_countable(std::span<const VariableInfo> variables) {
  __uint128_t bytes = 0;
  for (const VariableInfo& variable : variables)
    bytes += __uint128_t{variable.size} + variable.alignment;
  return bytes <= INT64_MAX;
}

/// The runtime writes a pointer to this variable when a kernel may launch others.
bool has_queue_if_needed(const Image& image) {
  const auto queue =
      std::ranges::find(image.variables, children::queue_symbol, &VariableInfo::symbol);
  return image.relocatable || std::ranges::none_of(image.kernels, &KernelInfo::has_children) ||
         (queue != image.variables.end() && queue->size >= sizeof(void*));
}

bool is_consistent(const Image& image) {
  return has_queue_if_needed(image) &&
         std::ranges::all_of(image.kernels, [](auto& kernel) { return is_consistent(kernel); }) &&
         std::ranges::all_of(image.variables, [&](auto& variable) {
           return is_consistent(variable, image.variables.size());
         });
}

tl::unexpected<Error> damaged_image(std::string_view how) {
  return user_error(ErrorCode::InvalidImage, "the kernel image is damaged: {}", how);
}

} // namespace

Bytes write_image(const Image& image) {
  const Bytes body = encode(image);
  Bytes bytes =
      encode(ImageHeader{.length = header_bytes + body.size(), .digest = Digest::of(body)});
  bytes.insert(bytes.end(), body.begin(), body.end());
  return bytes;
}

Expected<ImageHeader> read_image_header(const std::byte* start) {
  ImageHeader header;
  std::memcpy(&header.magic, start, sizeof header.magic);
  if (header.magic != image_magic)
    return user_error(ErrorCode::InvalidImage,
                      "this device code is not a Heddle kernel image; build it with 'heddle cc'");
  std::memcpy(&header, start, header_bytes);
  if (header.version > image_version)
    return user_error(ErrorCode::InvalidImage,
                      "the kernel image has format version {}, but this Heddle reads up to {}; "
                      "upgrade Heddle or rebuild the program",
                      header.version, image_version);
  if (header.version == 0 || header.length < header_bytes)
    return damaged_image("its header is invalid");
  return header;
}

bool is_relocatable(ByteView bytes) {
  return bytes.size() > header_bytes && bytes[header_bytes] != std::byte{0};
}

Expected<Image> read_image(ByteView bytes) {
  if (bytes.size() < header_bytes)
    return damaged_image("it is shorter than its header");
  const ImageHeader header = HEDDLE_TRY(read_image_header(bytes.data()));
  if (header.length != bytes.size())
    return damaged_image(fmt::format("it has {} bytes of {}", bytes.size(), header.length));
  const ByteView body = bytes.subspan(header_bytes);
  if (Digest::of(body) != header.digest)
    return damaged_image("its checksum is wrong");
  std::optional<Image> image = decode<Image>(body);
  if (!image || !is_consistent(*image))
    return damaged_image("its tables are malformed");
  if (!is_countable(image->variables))
    return user_error(ErrorCode::OutOfMemory,
                      "the kernel image's variables take 2^63 bytes or more, which no device has");
  return *std::move(image);
}

} // namespace heddle
