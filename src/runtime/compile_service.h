#pragma once

#include "protocol/compile_process.h"
#include "runtime/device.h"
#include "runtime/precompiled.h"
#include "runtime/processor.h"
#include "runtime/settings.h"
#include "support/cache.h"

namespace heddle {

/// The compile process behind the disk cache. The process starts only when the cache lacks an
/// answer.
class CompileService {
public:
  CompileService(const Installation& installation, const Processor& processor, DiskCache cache,
                 CompilePolicy policy = {});

  /// An error names the kernel.
  Expected<CompiledKernel> compile(const LinkedImage& image, const KernelInfo& kernel,
                                   Variant variant);
  Expected<GpuKernel> compile(const LinkedImage& image, const KernelInfo& kernel,
                              const GpuTarget& target);
  /// What `compile` would give, if that is in the cache.
  std::optional<CompiledKernel> recall(const LinkedImage& image, const KernelInfo& kernel,
                                       Variant variant) const;

  /// One for work in the background, with a process of its own, so that neither waits for the
  /// other.
  CompileService(const CompileService& other)
      : process_(other.process_.program()), cache_(other.cache_), policy_(other.policy_),
        processor_(other.processor_), compiler_identity_(other.compiler_identity_),
        is_in_background_(true) {}

  /// Adds to the kernel's Precompiled code, unless it is there already.
  Status precompile(const LinkedImage& image, const KernelInfo& kernel, const Variant& variant);
  Status precompile(const LinkedImage& image, const KernelInfo& kernel, const GpuTarget& target);

  void dismiss_process() { process_.dismiss(); }

  /// Gives an image that can run.
  Expected<Bytes> link(std::span<const ByteView> images, std::span<const PtxModule> modules = {});
  /// Gives an image.
  Expected<Bytes> fuse(const fusion::Plan& plan);
  /// The source lines of an instruction, innermost first; none if they cannot be found.
  std::vector<SourceLocation> locate(ByteView object, std::uint64_t offset);

private:
  /// `subject` stands for the request, which is made only on a miss since it holds whole images.
  template <class MakeRequest>
  auto ask(const auto& subject, const std::string& task, MakeRequest make_request)
      -> Expected<typename std::invoke_result_t<MakeRequest>::Reply>;
  template <class R> Expected<typename R::Reply> ask_process(const std::string& task, R request);

  Precompiled precompiled(const LinkedImage& image, const KernelInfo& kernel) const;
  Status add_precompiled(const LinkedImage& image, const KernelInfo& kernel,
                         std::invocable<Precompiled&> auto add) const;
  void wish_for(const LinkedImage& image, const KernelInfo& kernel, Dim3 block) const;

  Digest key_of(const auto& subject) const;
  template <class Reply> std::optional<Reply> look_up(Digest key) const;

  CompileProcess process_;
  DiskCache cache_;
  CompilePolicy policy_;
  Processor processor_;
  Bytes compiler_identity_;
  bool is_in_background_ = false;
};

} // namespace heddle
