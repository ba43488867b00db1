#include "tools/cc/clang.h"

#include "support/digest.h"
#include "support/installation.h"
#include "tools/cc/toolkit.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <unistd.h>

namespace heddle::cc {
namespace {

Path clang_program() {
  const char* chosen = std::getenv("HEDDLE_CLANG");
  return chosen && *chosen ? chosen : HEDDLE_CLANG;
}

Path private_file(const char* name) {
  return Installation::current().library_dir() / "heddle" / name;
}
Path host_plugin() { return private_file("host-plugin.so"); }
Path dialect_plugin() { return private_file("dialect-plugin.so"); }
Path native_plugin() { return private_file("native-plugin.so"); }

Path llvm_programs() {
  std::error_code ignored;
  return canonical(clang_program(), ignored).parent_path();
}

Path compiler_headers() {
  return llvm_programs() / "../lib/clang" / HEDDLE_CLANG_RELEASE / "include";
}

Command clang(const Arguments& arguments) {
  Command command{clang_program(),
                  {"--driver-mode=g++", "-Qunused-arguments", "-Wno-unknown-warning-option",
                   "-Wno-ignored-optimization-argument"},
                  search_paths_without_toolkits()};
  return command.add(arguments);
}

bool starts_with_any(std::string_view flag, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return flag.starts_with(prefix); });
}

bool uses_openmp(const Options& options) {
  return std::ranges::count(options.host_flags, "-fopenmp") > 0;
}

/// The host flags that change what the source means, and so must reach the device pass too.
Arguments language_flags(const Options& options) {
  Arguments flags;
  for (bool is_value = false; const std::string& flag : options.host_flags) {
    const auto with_values = {"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-include"};
    const bool wanted =
        is_value ||
        std::ranges::any_of(with_values,
                            [&](const char* name) { return flag.starts_with(name); }) ||
        starts_with_any(flag,
                        {"-std=",         "-Wno-",           "-march=",         "-mavx",
                         "-msse",         "-mfma",           "-mf16c",          "-mbmi",
                         "-pthread",      "-fpermissive",    "-fno-exceptions", "-fno-rtti",
                         "-fsigned-char", "-funsigned-char", "-fshort-",        "-fms-extensions",
                         "-ftemplate-",   "-fconstexpr-",    "-fwrapv",         "-fdiagnostics-"});
    if (wanted)
      flags.push_back(flag);
    is_value = !is_value && std::ranges::count(with_values, flag) > 0;
  }
  if (uses_openmp(options))
    flags.emplace_back("-D_OPENMP=201511"); // With a later one, <omp.h> relies on its pragmas.
  return flags;
}

/// Allows what nvcc and GCC 12 allow, and Clang by default does not.
Arguments leniency_flags(Language language) {
  if (language == Language::C)
    return {"-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
            "-Wno-error=int-conversion", "-Wno-error=incompatible-pointer-types",
            "-Wno-error=return-mismatch"};
  return {"-Wno-c++11-narrowing",
          "-Wno-register",
          "-Wno-reserved-user-defined-literal",
          "-Wno-vla-cxx-extension",
          "-Wno-missing-template-arg-list-after-template-kw",
          "-Wno-invalid-constexpr",
          "-Wno-pass-failed",
          "-Wno-error=non-pod-varargs",
          "-fno-strict-return"};
}

/// Tells apart the internal names of different files under -rdc. Both passes must agree on it.
std::string compilation_id(const Options& options, const Input& source) {
  std::error_code ignored;
  const std::string identity =
      fmt::format("{}\n{}\n{}", absolute(source.path, ignored).string(), options.output.string(),
                  fmt::join(options.preprocessor_flags, "\n"));
  return Digest::of(bytes_of(identity)).hex();
}

/// What both passes need, whichever language the kernels are written in.
Arguments kernel_flags(const Options& options, const Input& source) {
  // Clang always compiles for the architecture that the CPU device reports, since it no longer
  // knows the old ones. The user's choice only sets macros.
  Arguments flags{"-nocudainc",
                  "-nocudalib",
                  "--cuda-path=/nonexistent",
                  "--cuda-gpu-arch=sm_80",
                  "--cuda-feature=+ptx87",
                  "--no-offload-new-driver",
                  "-Xclang",
                  "-target-sdk-version=12.8",
                  "-fgpu-defer-diag",
                  "-cuid=" + compilation_id(options, source)};
  if (options.relocatable || source.relocatable)
    flags.emplace_back("-fgpu-rdc");
  return flags;
}

Arguments cuda_flags(const Options& options, Pass pass) {
  Arguments flags{"-fplugin=" + dialect_plugin().string(),
                  "-D__CUDACC__",
                  "-D__CUDACC_EXTENDED_LAMBDA__",
                  "-D__CUDACC_RELAXED_CONSTEXPR__",
                  "-U__CUDA_ARCH_LIST__",
                  fmt::format("-D__CUDA_ARCH_LIST__={}0", options.architecture())};
  if (pass == Pass::Device)
    flags.insert(flags.end(),
                 {"-U__CUDA_ARCH__", fmt::format("-D__CUDA_ARCH__={}0", options.architecture())});
  if (options.relocatable)
    flags.emplace_back("-D__CUDACC_RDC__");
  if (options.fast_math)
    flags.emplace_back("-D__HEDDLE_FAST_MATH__");
  if (options.device_format && !options.relocatable && options.goal != Goal::DeviceLink)
    flags.emplace_back("-D__HEDDLE_LOADED_BY_NAME__");
  if (options.is_for_nvrtc)
    flags.insert(flags.end(), {"-D__CUDACC_RTC__", "-nostdinc", "-nobuiltininc"});
  flags.insert(flags.end(), {"-include", "heddle/cuda/prelude.h"});
  return flags;
}

/// Clang reads a native C++ source as CUDA, which neither the source nor its headers should notice.
Arguments plain_cxx_flags(Pass pass) {
  // Leaving out Clang's headers is the only way to lose its CUDA wrappers of standard ones.
  Arguments flags{"-U__CUDA__",       "-U__NVPTX__",   "-U__PTX__",
                  "-U__CUDA_ARCH__",  "-nobuiltininc", "-idirafter",
                  compiler_headers(), "-include",      "heddle/native/prelude.h"};
  // The first keeps the host's layouts; the second keeps std::complex from calling the C library.
  if (pass == Pass::Device)
    flags.insert(flags.end(), {"-Xclang", "-mlong-double-128", "-D_GLIBCXX_USE_C99_COMPLEX=0"});
  return flags;
}

Arguments native_flags(const Options& options, Pass pass) {
  // In Clang's front end, this flag only lets device code call host functions.
  Arguments flags{"-Xclang", "--hipstdpar", "-fplugin=" + native_plugin().string(),
                  "-D__HEDDLE_NATIVE__"};
  if (pass == Pass::Device)
    flags.emplace_back("-D__HEDDLE_DEVICE_PASS__");
  if (options.device_debug || std::ranges::count(options.host_flags, "-g") > 0)
    flags.emplace_back("-D__HEDDLE_DEBUG__");
  return flags;
}

Arguments sycl_flags(Pass pass) {
  Arguments flags{"-D__HEDDLE_SYCL__", "-DSYCL_LANGUAGE_VERSION=202012L"};
  if (pass == Pass::Device)
    flags.emplace_back("-D__SYCL_DEVICE_ONLY__");
  return flags;
}

std::string standard_of(const Options& options, const Input& source) {
  if (!options.standard.empty())
    return options.standard;
  return source.native && source.language == Language::Cxx ? "gnu++20" : "gnu++17";
}

/// The host pass reads the same text, so if there is one it gives the warnings.
Arguments device_warning_flags(const Options& options) {
  if (!options.device_format)
    return {"-w"};
  Arguments flags;
  std::ranges::copy_if(options.host_flags, std::back_inserter(flags), [](const std::string& flag) {
    return flag == "-w" || flag.starts_with("-W");
  });
  return flags;
}

/// Device code is optimised at its first launch; -O2 only keeps Clang from forbidding that.
Arguments device_flags(const Options& options) {
  return {"--cuda-device-only",
          "-O2",
          "-Xclang",
          "-disable-llvm-passes",
          "--cuda-noopt-device-debug",
          "-fno-strict-aliasing",
          options.fuse_multiply_add ? "-ffp-contract=on" : "-ffp-contract=off"};
}

const char* clang_name(const Input& source) {
  return source.has_kernels() ? "cuda" : source.language == Language::Cxx ? "c++" : "c";
}

Status drop_gcc_flags(Arguments& flags) {
  // Asking Clang takes as long as compiling a small file, so the usual flags are taken on trust.
  const auto is_doubtful = [](const std::string& flag) {
    return starts_with_any(flag, {"-f", "-m"}) &&
           !starts_with_any(flag, {"-fPI", "-fpic", "-fopenmp", "-march="});
  };
  if (std::ranges::none_of(flags, is_doubtful))
    return {};
  const std::string complaints =
      HEDDLE_TRY(clang({"-###", "-c", "-x", "c++", "/dev/null"}).add(flags).capture_errors());
  std::erase_if(flags, [&](const std::string& flag) {
    const auto says = [&](const char* complaint) {
      return complaints.find(fmt::format("{} '{}'", complaint, flag)) != std::string::npos;
    };
    if (!is_doubtful(flag) || !(says("unknown argument:") || says("unknown argument")))
      return false;
    fmt::print(stderr, "heddle: warning: ignoring '{}', a flag that Clang does not have\n", flag);
    return true;
  });
  return {};
}

Path openmp_library() { return private_file("openmp/libomp.so"); }

} // namespace

std::array<Path, 4> clang_files() {
  return {clang_program(), host_plugin(), dialect_plugin(), native_plugin()};
}

Status adapt_to_clang(Options& options) {
  if (::access(clang_program().c_str(), X_OK) != 0)
    return user_error(
        ErrorCode::NotFound,
        "there is no Clang at '{}'; install clang-22, or set HEDDLE_CLANG to its path",
        clang_program().string());

  // Objects may go on to a linker that cannot read LLVM's bitcode.
  std::erase_if(options.host_flags, [](const auto& flag) { return flag.starts_with("-flto"); });
  HEDDLE_TRY(drop_gcc_flags(options.host_flags));

  const bool has_openmp = ::access(openmp_library().c_str(), R_OK) == 0;
  if (uses_openmp(options) && !has_openmp)
    return user_error(ErrorCode::NotFound,
                      "-fopenmp needs LLVM's OpenMP runtime, at '{}'; install libomp-dev, and if "
                      "Heddle was built without it, build it again",
                      openmp_library().string());
  // LLVM's runtime serves GCC's code too, but not the other way round.
  if (has_openmp && std::erase(options.libraries, "gomp") > 0)
    options.linker_flags.push_back(openmp_library());
  return {};
}

Command clang_pass(const Options& options, const Input& source, Pass pass) {
  const Path headers = Installation::current().include_dir();
  Command command = clang({"-gline-tables-only", "-x", clang_name(source)});
  if (options.is_for_nvrtc)
    for (auto& [variable, folders] : command.environment)
      folders.clear();
  if (!source.runs_anywhere() || source.language == Language::Cuda)
    command.add(nvcc_macros());
  command.add(leniency_flags(source.language));
  command.add({"--warning-suppression-mappings=" + private_file("quiet_headers.txt").string()});
  if (source.language != Language::C)
    command.add({"-std=" + standard_of(options, source)});
  if (source.has_kernels())
    command.add(kernel_flags(options, source))
        .add(source.language == Language::Cuda ? cuda_flags(options, pass) : plain_cxx_flags(pass));
  if (source.runs_anywhere())
    command.add(native_flags(options, pass));
  if (source.sycl)
    command.add(sycl_flags(pass));

  if (pass == Pass::Device) {
    command.add(device_flags(options))
        .add(device_warning_flags(options))
        .add(language_flags(options));
    if (options.device_debug)
      command.add({"-g"});
  } else {
    // Like GCC, this fuses operations only if the host flags allow an instruction for it.
    command.add({"-ffp-contract=fast"});
    // Programs that were only ever built with GCC overflow signed integers in ways it forgives.
    command.add({"-fwrapv"});
    if (source.has_kernels())
      command.add({"--cuda-host-only"});
    if (uses_openmp(options))
      command.add({"-include", "heddle/openmp_runtime.h"});
    for (const std::string& flag : options.host_flags)
      if (source.language != Language::C || !starts_with_any(flag, {"-std=c++", "-std=gnu++"}))
        command.add({flag});
  }
  command.add(options.preprocessor_flags);
  // After the user's, so that a project's own copy of CCCL comes first.
  for (const Path& folder : {headers / "compat/cuda", headers / "compat/sycl",
                             private_file("openmp"), private_file("unsupported")})
    command.add({"-isystem", folder});
  // That folder is searched anyway, and must stay behind the C++ library's.
  if (headers != "/usr/include")
    command.add({"-isystem", headers});
  return command.add({source.path});
}

Arguments embedding_flags(const Path& image) {
  return {"-Xclang", "-fcuda-include-gpubinary", "-Xclang", image,
          "-fpass-plugin=" + host_plugin().string()};
}

Arguments matching_flags(const Path& list) {
  return {"-fplugin-arg-heddle_native-" + list.string()};
}

Arguments detection_flags(const Options& options, const Input& source) {
  Arguments flags;
  if (!source.runs_anywhere())
    flags = {"-fplugin=" + native_plugin().string(), "-D__HEDDLE_DETECT_NATIVE__"};
  if (!source.sycl && source.language == Language::Cxx)
    flags.emplace_back("-D__HEDDLE_DETECT_SYCL__");
  if (source.sycl && !source.relocatable && !options.relocatable)
    flags.emplace_back("-D__HEDDLE_DETECT_RELOCATABLE__");
  return flags;
}

Command link_command(const Options& options, const Arguments& objects, const Path& output) {
  Command command = clang({"-fuse-ld=lld", "-o", output});
  if (options.shared)
    command.add({"-shared"});
  command.add(objects).add(options.host_flags);
  for (const std::string& flag : options.linker_flags)
    command.add({"-Xlinker", flag});
  for (const std::string& folder : options.library_folders)
    command.add({"-L", folder});
  for (const std::string& library : options.libraries)
    command.add({"-l" + library});
  if (uses_openmp(options))
    command.add({"-L", openmp_library().parent_path()});
  if (options.link_runtime) {
    const Path folder = Installation::current().library_dir();
    command.add({"-L", folder, "-lheddle", "-Xlinker", "-rpath", "-Xlinker", folder});
  }
  return command;
}

Command archive_command(const Arguments& objects, const Path& output) {
  return Command{llvm_programs() / "llvm-ar", {"qcs", output}}.add(objects);
}

Command empty_object_command(const Path& output) {
  return clang({"-c", "-x", "c", "/dev/null", "-o", output});
}

} // namespace heddle::cc
