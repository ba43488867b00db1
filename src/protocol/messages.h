// What the compile process is asked, and what it answers. Both ends come from one build, so these
// may change freely.
#pragma once

#include "protocol/checks.h"
#include "protocol/dim3.h"
#include "protocol/fusion.h"
#include "protocol/opencl_abi.h"
#include "support/bytes.h"
#include "support/error.h"
#include "support/source_location.h"

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace heddle {

/// A variable called this and a number, counting from 0, points to a kernel or variable whose
/// symbol is wanted. Packing removes it.
inline constexpr const char* name_marker = "__heddle_name_";

struct ImageReply {
  Bytes image;
  std::vector<std::string> marked_symbols{}; ///< See name_marker.
};

/// Turns the bitcode of Clang's CUDA device pass into an image. An error's message is complete
/// diagnostics, "file:line:column: error: ...", one to a line.
struct PackRequest {
  using Reply = ImageReply;
  Bytes bitcode;
  bool relocatable = false;
  bool flush_subnormals = false; ///< nvcc's -ftz.
  unsigned architecture = 0;
};

struct PtxModule {
  std::string name; ///< What messages call it.
  std::string text;
};

/// Joins relocatable images and PTX modules into one image that can run. A fault in a module is an
/// InvalidPtx error, "name:line: error: ...", one to a line.
struct LinkRequest {
  using Reply = ImageReply;
  std::vector<Bytes> images;
  std::vector<PtxModule> modules{};
};

/// Writes the whole of a relocatable image as PTX, with the calling conventions of NVIDIA's tools.
struct PtxRequest {
  using Reply = PtxModule;
  Bytes image;
  unsigned architecture = 0;
  bool is_whole_program = false; ///< If so, only what its kernels and variables need is kept.
};

struct NvvmModule {
  std::string name;
  Bytes contents;       ///< Text or bitcode.
  bool is_lazy = false; ///< Whether to take only what the others need.
};

/// Joins modules of NVVM IR into a relocatable image, which is fit only for a PtxRequest.
struct NvvmRequest {
  using Reply = ImageReply;
  std::vector<NvvmModule> modules;
  bool flush_subnormals = false;
};

/// Makes an image from an array expression.
struct FuseRequest {
  using Reply = ImageReply;
  fusion::Plan plan;
};

enum class Backend : std::uint8_t { Simd, Reference };

/// A ceiling on the host's instruction set, each below the last; or Neon, for AArch64 assembly that
/// is only listed.
enum class InstructionSet : std::uint8_t { Native, Avx512, Avx2, Sse4, Neon };

/// No allocation in a compact launch reaches this size, nor does its thread count along any axis.
inline constexpr std::uint64_t compact_limit = (std::uint64_t{1} << 31) - (std::uint64_t{1} << 26);

/// What a compiled variant may assume about its launches.
struct Specialisation {
  /// An extent of 0 stands for any: {0, 1, 1} serves every one-dimensional block, and {0, 0, 0}
  /// every block.
  Dim3 block{0, 0, 0};
  /// Sizes are below compact_limit, so 32-bit indices cannot wrap round.
  bool compact = false;

  bool operator==(const Specialisation&) const = default;
};

/// An integer among a kernel's arguments.
struct ArgumentWord {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
  /// In a Refinement, its value. Otherwise, the greatest value that would be worth knowing.
  std::uint64_t value = 0;
};

/// How to compile a kernel again, once it has run for long enough to repay that.
struct Refinement {
  std::vector<ArgumentWord> arguments;
  bool second_width = false;      ///< Whether to take the cost model's second choice.
  bool other_prefetching = false; ///< Whether to prefetch in just the loops that usually do not.

  bool has_choices() const { return second_width || other_prefetching; }
};

/// One decision of a back end, for `heddle explain`.
struct Remark {
  SourceLocation location;
  std::string text;
  std::string advice = {}; ///< What the user can do about it, if it costs time.
};

/// One stage of a compilation, as the contents of a file.
struct Listing {
  std::string suffix; ///< For a file name, such as "vector.ll" or "s".
  std::string text;
};

struct CompiledKernel {
  Backend backend = Backend::Simd; ///< Whose code this is; see host_abi.h for how to call it.
  std::string fallback_reason;     ///< Why that is not the back end that was asked for.
  Bytes object;                    ///< A shared object that exports host::entry_symbol.
  std::uint32_t shared_bytes = 0;  ///< Shared memory that the code needs besides the dynamic part.
  std::uint64_t scratch_bytes = 0; ///< Simd: working memory for one block.
  std::uint64_t stack_bytes = 0;   ///< Stack for one call of the entry point, recursion aside.
  bool flush_subnormals = false;   ///< Whether to run it with the processor flushing them to zero.
  bool is_debuggable = false;      ///< Whether a debugger can step through it.
  bool has_independent_blocks = false; ///< None waits for another, or prints.
  Refinement prospects;                ///< What might make the code faster.
  SiteTable sites;                     ///< Empty unless checks were asked for.
  std::vector<Remark> remarks;
  std::vector<Listing> listings;
};

/// Compiles one kernel of a linked image.
struct CompileRequest {
  using Reply = CompiledKernel;
  Bytes image;
  std::string kernel; ///< Its symbol.
  Backend backend = Backend::Simd;
  InstructionSet instruction_set = InstructionSet::Native;
  bool is_portable = false; ///< If so, it is for any processor with that set, rather than this one.
  Specialisation specialisation;
  Refinement refinement;
  CheckSet checks;
  bool is_debugged = false; ///< If so, code built with -G is left as it was written.
  bool explain = false;     ///< Whether to return remarks and listings.
};

enum class GpuFormat : std::uint8_t { Ptx, AmdCodeObject, Spirv };

struct GpuTarget {
  GpuFormat format = GpuFormat::Ptx;
  std::string architecture;          ///< As its maker names it: "sm_75", "gfx90a:xnack-".
  std::vector<std::string> features; ///< What the device and its driver offer; see the back end.
};

/// The name of the one kernel in a GpuKernel's code.
inline constexpr const char* gpu_entry_symbol = "heddle_kernel";

struct GpuKernel {
  Bytes code;                     ///< In the target's format, ready for its driver.
  std::uint32_t shared_bytes = 0; ///< Shared memory that the code needs besides the dynamic part.
  opencl::KernelNeeds opencl{};   ///< Only for Spirv.
  std::vector<Remark> remarks;
  std::vector<Listing> listings;
};

/// Compiles one kernel of a linked image for a device that has a driver.
struct GpuCompileRequest {
  using Reply = GpuKernel;
  Bytes image;
  std::string kernel; ///< Its symbol.
  GpuTarget target;
  bool explain = false; ///< Whether to return remarks and listings.
};

struct LocateReply {
  /// One for each offset: innermost first, through inlined calls. It may be empty.
  std::vector<std::vector<SourceLocation>> stacks;
};

/// Finds the source lines of instructions in a program, a library or a CompiledKernel's object.
struct LocateRequest {
  using Reply = LocateReply;

  Bytes object;
  std::vector<std::uint64_t> offsets; ///< From the address at which the object was loaded.
};

using Request = std::variant<PackRequest, LinkRequest, PtxRequest, NvvmRequest, FuseRequest,
                             CompileRequest, GpuCompileRequest, LocateRequest>;

/// The answer to a request of type R.
template <class R> using Response = std::variant<typename R::Reply, Error>;

} // namespace heddle
