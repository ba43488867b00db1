// Compiling source at run time, by way of `heddle --image`, which keeps the cache.
#include "api/native/compiled_image.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/process.h"
#include "support/scratch_folder.h"
#include "support/text.h"

#include <cxxabi.h>
#include <heddle/native/compile.h>

namespace heddle::native {
namespace {

/// The name goes into the source, so it may hold nothing that could end the call around it.
bool is_function_name(std::string_view name) {
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) ||
           std::string_view("_:<>, ").find(letter) != std::string_view::npos;
  };
  return !name.empty() && std::ranges::all_of(name, is_allowed);
}

std::string spelling_of(const std::type_info& type) {
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), &std::free);
  return text ? text.get() : type.name();
}

std::string whole_source(const detail::Source& source) {
  return fmt::format(R"(#include <heddle/heddle.h>
#line 1 "source"
{0}

#line 1 "{1}"
constexpr auto heddle_call = [](const auto&... arguments) {{ {1}(arguments...); }};
struct heddle::native::detail::CompiledFunction : decltype(heddle_call) {{}};
using HeddleLoop = {2};
static_assert(sizeof(HeddleLoop) == {3}, "the source and the program lay out an argument differently");
const void* heddle_kernel() {{ return heddle::native::detail::kernel_for<HeddleLoop>(); }}
)",
                     without_byte_order_mark(source.text), source.function,
                     spelling_of(source.loop), source.loop_bytes);
}

Expected<Bytes> build(const detail::Source& source) {
  const ScratchFolder folder = HEDDLE_TRY(ScratchFolder::create());
  const std::filesystem::path input = folder.path() / "source.cpp";
  const std::filesystem::path output = folder.path() / "source.image";
  HEDDLE_TRY(write_file(input, heddle::bytes_of(whole_source(source))));
  Command command{Installation::current().root / "bin/heddle", {"--image", input, output}};
  const std::string messages = HEDDLE_TRY(command.add(source.flags).capture_errors());
  Expected<Bytes> image = read_file(output);
  if (!image)
    return user_error(ErrorCode::CompileFailed, "cannot compile '{}':\n{}", source.function,
                      messages);
  return image;
}

/// The source may have loops of its own besides.
Expected<std::string> symbol_of_loop(ByteView bytes) {
  for (const Image image = HEDDLE_TRY(read_image(bytes)); const KernelInfo& kernel : image.kernels)
    if (kernel.symbol.find("CompiledFunction") != std::string::npos)
      return kernel.symbol;
  return user_error(ErrorCode::CompileFailed,
                    "the source hides the loop that Heddle puts after it");
}

} // namespace

std::shared_ptr<const detail::CompiledImage> detail::compile_source(const Source& source,
                                                                    Site site) {
  session(site);
  if (!is_function_name(source.function))
    refuse(fmt::format("'{}' is not the name of a function", source.function), site);
  Bytes image = take(build(source), site, source.function);
  std::string symbol = take(symbol_of_loop(image), site, source.function);
  return std::make_shared<CompiledImage>(std::move(image), std::move(symbol));
}

} // namespace heddle::native
