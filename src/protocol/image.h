// The kernel image: the device half of a source file, as stored in users' binaries.
//
// These structs are the stored format (see encoding.h). To change one, raise image_version and
// keep a reader for the old layout.
#pragma once

#include "support/bytes.h"
#include "support/digest.h"
#include "support/error.h"

#include <cstdint>
#include <string>
#include <vector>

namespace heddle {

inline constexpr std::uint64_t image_magic = 0x0a1a'454c'4444'4548; // "HEDDLE\x1a\n"
inline constexpr std::uint32_t image_version = 1;

struct ImageHeader {
  std::uint64_t magic = image_magic;
  std::uint32_t version = image_version;
  std::uint32_t reserved = 0;
  std::uint64_t length = 0; ///< Of the whole image, this header included.
  Digest digest;            ///< Of everything after this header; it also names the image.
};

/// Where one kernel parameter lies in the kernel's argument buffer.
struct Parameter {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

/// Argument buffers start on a multiple of this.
inline constexpr std::size_t argument_alignment = 64;

struct KernelInfo {
  std::string symbol;      ///< The mangled name under which the host registers it.
  std::string source_name; ///< For messages.
  std::vector<Parameter> parameters;
  std::uint32_t argument_bytes = 0;
  std::uint32_t static_shared_bytes = 0;
  std::uint32_t max_threads = 0;  ///< From __launch_bounds__; 0 if there is none.
  std::uint32_t architecture = 0; ///< What its source was built for, such as 75.
  std::uint64_t address = 0; ///< A pointer to it, as device code sees one; 0 if that takes none.
  bool has_children = false; ///< Whether it may launch kernels.
};

enum class VariableKind : std::uint8_t { Device, Constant, Managed };

/// A pointer within a variable's initial value: at `offset`, the address of the variable numbered
/// `target`, plus `addend`.
struct Relocation {
  std::uint64_t offset = 0;
  std::uint32_t target = 0;
  std::int64_t addend = 0;
};

/// A variable whose storage the runtime owns, so that all variants of all kernels share it.
struct VariableInfo {
  std::string symbol;
  VariableKind kind = VariableKind::Device;
  std::uint64_t size = 0;
  std::uint32_t alignment = 1;
  Bytes initial_value; ///< At most `size` bytes; the rest are zero.
  std::vector<Relocation> relocations;
};

struct Image {
  /// A relocatable image (-rdc) may refer to what others define. It lists only the names and kinds
  /// of its kernels and variables, and must be linked before it can run.
  bool relocatable = false;
  std::vector<KernelInfo> kernels;
  std::vector<VariableInfo> variables;
  Bytes bitcode; ///< Kernel IR, not yet optimised.
};

Bytes write_image(const Image& image);

/// Checks the magic number, version, length and digest, and that every offset is in range.
Expected<Image> read_image(ByteView bytes);

/// Image::relocatable, without the cost of reading or checking the rest.
bool is_relocatable(ByteView bytes);

/// The header of the image that starts at `start`, for callers that are given no length.
Expected<ImageHeader> read_image_header(const std::byte* start);

} // namespace heddle
