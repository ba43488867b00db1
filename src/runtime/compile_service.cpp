#include "runtime/compile_service.h"

#include "protocol/encoding.h"
#include "support/log.h"
#include "support/progress.h"

#include <algorithm>
#include <unistd.h>

namespace heddle {
namespace {

struct HostSubject {
  std::string purpose = "compile";
  Digest image;
  std::string kernel;
  Variant variant;
  std::vector<std::uint32_t> processor;
};

struct GpuSubject {
  std::string purpose = "compile for a GPU";
  Digest image;
  std::string kernel;
  GpuTarget target;
};

struct PrecompiledSubject {
  std::string purpose = "precompile";
  Digest image;
  std::string kernel;
};

struct LinkSubject {
  std::string purpose = "link";
  std::vector<std::string> images; ///< Sorted, since a file and a process see them in other orders.
  std::vector<std::pair<std::string, Digest>> modules;
};

struct FuseSubject {
  std::string purpose = "fuse";
  fusion::Plan plan;
};

CompileRequest request_for(const LinkedImage& image, const KernelInfo& kernel,
                           const Variant& variant) {
  return {.image = copy_bytes(image.bytes),
          .kernel = kernel.symbol,
          .backend = variant.backend,
          .instruction_set = variant.instruction_set,
          .specialisation = variant.specialisation,
          .refinement = variant.refinement,
          .checks = variant.checks,
          .is_debugged = variant.is_debugged};
}

GpuCompileRequest request_for(const LinkedImage& image, const KernelInfo& kernel,
                              const GpuTarget& target) {
  return {.image = copy_bytes(image.bytes), .kernel = kernel.symbol, .target = target};
}

std::string task_of(const KernelInfo& kernel) {
  return fmt::format("compiling kernel '{}'", kernel.source_name);
}

template <class Code> Expected<Code> naming(const KernelInfo& kernel, Expected<Code> compiled) {
  if (!compiled)
    return user_error(compiled.error().code, "cannot compile kernel '{}': {}", kernel.source_name,
                      compiled.error().message);
  return compiled;
}

bool has_code_for(const auto& entries, const auto& key) {
  return std::ranges::any_of(entries,
                             [&](const auto& entry) { return encode(entry.first) == encode(key); });
}

} // namespace

CompileService::CompileService(const Installation& installation, const Processor& processor,
                               DiskCache cache, CompilePolicy policy)
    : process_(installation.compile_program()), cache_(std::move(cache)),
      policy_(std::move(policy)), processor_(processor) {
  if (Expected<Bytes> identity = read_file(installation.compiler_identity())) {
    compiler_identity_ = *std::move(identity);
  } else {
    log_once("the cache is not used: " + identity.error().message);
    cache_ = DiskCache("");
  }
}

Digest CompileService::key_of(const auto& subject) const {
  return Digest::of(encode(std::pair(compiler_identity_, subject)));
}

template <class Reply> std::optional<Reply> CompileService::look_up(Digest key) const {
  const std::optional<Bytes> entry = cache_.load(key);
  return entry ? decode<Reply>(*entry) : std::nullopt;
}

template <class R>
Expected<typename R::Reply> CompileService::ask_process(const std::string& task, R request) {
  if (!policy_.is_allowed)
    return user_error(ErrorCode::CompileFailed,
                      "the code is not in the cache '{}', and HEDDLE_COMPILE is 'never'; "
                      "'heddle precompile --run' puts it there",
                      cache_.folder().string());
  std::optional<Progress> progress;
  if (!is_in_background_)
    progress.emplace(task);
  return process_.ask(std::move(request));
}

template <class MakeRequest>
auto CompileService::ask(const auto& subject, const std::string& task, MakeRequest make_request)
    -> Expected<typename std::invoke_result_t<MakeRequest>::Reply> {
  using Reply = typename std::invoke_result_t<MakeRequest>::Reply;
  const Digest key = key_of(subject);
  if (std::optional<Reply> reply = look_up<Reply>(key))
    return *std::move(reply);
  Expected<Reply> reply = ask_process(task, make_request());
  if (reply)
    std::ignore = cache_.store(key, encode(*reply));
  return reply;
}

Expected<CompiledKernel> CompileService::compile(const LinkedImage& image, const KernelInfo& kernel,
                                                 Variant variant) {
  wish_for(image, kernel, variant.specialisation.block);
  if (const Precompiled ready = precompiled(image, kernel);
      const CompiledKernel* code = ready.find(variant, processor_.instruction_set))
    return *code;
  const HostSubject subject{.image = image.digest,
                            .kernel = kernel.symbol,
                            .variant = variant,
                            .processor = processor_.identity};
  return naming(kernel,
                ask(subject, task_of(kernel), [&] { return request_for(image, kernel, variant); }));
}

Expected<GpuKernel> CompileService::compile(const LinkedImage& image, const KernelInfo& kernel,
                                            const GpuTarget& target) {
  wish_for(image, kernel, Specialisation().block);
  if (const Precompiled ready = precompiled(image, kernel);
      const GpuKernel* code = ready.find(target))
    return *code;
  const GpuSubject subject{.image = image.digest, .kernel = kernel.symbol, .target = target};
  return naming(kernel,
                ask(subject, task_of(kernel), [&] { return request_for(image, kernel, target); }));
}

std::optional<CompiledKernel>
CompileService::recall(const LinkedImage& image, const KernelInfo& kernel, Variant variant) const {
  return look_up<CompiledKernel>(key_of(HostSubject{.image = image.digest,
                                                    .kernel = kernel.symbol,
                                                    .variant = std::move(variant),
                                                    .processor = processor_.identity}));
}

Precompiled CompileService::precompiled(const LinkedImage& image, const KernelInfo& kernel) const {
  const PrecompiledSubject subject{.image = image.digest, .kernel = kernel.symbol};
  return look_up<Precompiled>(key_of(subject)).value_or(Precompiled());
}

Status CompileService::add_precompiled(const LinkedImage& image, const KernelInfo& kernel,
                                       std::invocable<Precompiled&> auto add) const {
  const Descriptor lock = cache_.lock();
  Precompiled ready = precompiled(image, kernel);
  add(ready);
  return cache_.store(key_of(PrecompiledSubject{.image = image.digest, .kernel = kernel.symbol}),
                      encode(ready));
}

Status CompileService::precompile(const LinkedImage& image, const KernelInfo& kernel,
                                  const Variant& variant) {
  if (has_code_for(precompiled(image, kernel).for_hosts, variant))
    return {};
  CompileRequest request = request_for(image, kernel, variant);
  request.is_portable = true;
  CompiledKernel code =
      HEDDLE_TRY(naming(kernel, ask_process(task_of(kernel), std::move(request))));
  code.prospects = {}; // Or it would be compiled again once it is hot.
  return add_precompiled(image, kernel, [&](Precompiled& ready) {
    ready.for_hosts.emplace_back(variant, std::move(code));
  });
}

Status CompileService::precompile(const LinkedImage& image, const KernelInfo& kernel,
                                  const GpuTarget& target) {
  if (has_code_for(precompiled(image, kernel).for_gpus, target))
    return {};
  GpuKernel code =
      HEDDLE_TRY(naming(kernel, ask_process(task_of(kernel), request_for(image, kernel, target))));
  return add_precompiled(image, kernel, [&](Precompiled& ready) {
    ready.for_gpus.emplace_back(target, std::move(code));
  });
}

void CompileService::wish_for(const LinkedImage& image, const KernelInfo& kernel,
                              Dim3 block) const {
  if (policy_.wish_folder.empty())
    return;
  const Bytes wish = encode(Wish{copy_bytes(image.bytes), kernel.symbol, block});
  const std::string name = fmt::format("{}-{}{}", ::gettid(), Digest::of(wish).hex(), Wish::suffix);
  if (const Status written = write_file(policy_.wish_folder / name, wish); !written)
    log_once(written.error().message);
}

Expected<Bytes> CompileService::link(std::span<const ByteView> images,
                                     std::span<const PtxModule> modules) {
  LinkSubject subject;
  for (const ByteView image : images)
    subject.images.push_back(HEDDLE_TRY(read_image_header(image.data())).digest.hex());
  std::ranges::sort(subject.images);
  for (const PtxModule& module : modules)
    subject.modules.emplace_back(module.name, Digest::of(bytes_of(module.text)));
  Expected<ImageReply> linked = ask(subject, "linking device code", [&] {
    LinkRequest request{.modules = {modules.begin(), modules.end()}};
    for (const ByteView image : images)
      request.images.push_back(copy_bytes(image));
    return request;
  });
  if (!linked && linked.error().code != ErrorCode::InvalidPtx)
    linked.error().message.insert(0, "cannot link the program's device code: ");
  return HEDDLE_TRY(std::move(linked)).image;
}

Expected<Bytes> CompileService::fuse(const fusion::Plan& plan) {
  return HEDDLE_TRY(ask(FuseSubject{.plan = plan}, "compiling an array expression",
                        [&] { return FuseRequest{plan}; }))
      .image;
}

std::vector<SourceLocation> CompileService::locate(ByteView object, std::uint64_t offset) {
  Expected<LocateReply> found = process_.ask(LocateRequest{copy_bytes(object), {offset}});
  return found ? std::move(found->stacks.front()) : std::vector<SourceLocation>();
}

} // namespace heddle
