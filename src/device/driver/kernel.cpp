#include "device/driver/kernel.h"

#include <array>

namespace heddle::driver {
namespace {

Expected<ModuleHandle> load_module(Context& context, const KernelInfo& kernel, Bytes code) {
  code.push_back({}); // The driver finds the end of text by this.
  std::array<char, 4096> log{};
  std::array options{LoadOption::ErrorLog, LoadOption::ErrorLogBytes};
  std::array<void*, 2> values{log.data(), reinterpret_cast<void*>(log.size() - 1)};
  ModuleHandle module = nullptr;
  const Result result = context.api().load_module(&module, code.data(), options.size(),
                                                  options.data(), values.data());
  const Status loaded = context.check(result, fmt::format("load kernel '{}'", kernel.source_name));
  if (loaded)
    return module;
  if (loaded.error().code != ErrorCode::System)
    return tl::unexpected(loaded.error());
  return user_error(ErrorCode::CompileFailed, "{}{}{}", loaded.error().message,
                    log.front() ? "\n" : "", log.data());
}

} // namespace

Result Gpu::launch(const LoadedKernel& kernel, const Launch& launch, StreamHandle stream) {
  const auto through = [&](auto entry, auto... extra) {
    return entry(kernel.function, launch.grid.x, launch.grid.y, launch.grid.z, launch.block.x,
                 launch.block.y, launch.block.z, launch.dynamic_shared_bytes, stream,
                 const_cast<void**>(launch.arguments), extra...);
  };
  return launch.cooperative ? through(api.launch_cooperatively) : through(api.launch, nullptr);
}

DriverKernel::~DriverKernel() {
  for (const std::optional<Code>* code : {&usual_, &frugal_})
    if (*code && context_.enter())
      context_.api().unload_module((*code)->loaded.module);
}

Expected<Footprint> DriverKernel::footprint() {
  HEDDLE_TRY(context_.enter());
  return HEDDLE_TRY(prepare(1, 0))->footprint;
}

Expected<unsigned> DriverKernel::occupancy(unsigned threads, std::size_t dynamic_shared_bytes) {
  if (threads > max_threads() || dynamic_shared_bytes > max_dynamic_shared_bytes())
    return 0;
  HEDDLE_TRY(context_.enter());
  const Code& code = *HEDDLE_TRY(prepare(threads, dynamic_shared_bytes));
  int blocks = 0;
  HEDDLE_TRY(context_.check(
      context_.api().occupancy(&blocks, code.loaded.function, threads, dynamic_shared_bytes),
      "work out a kernel's occupancy"));
  return blocks;
}

Status DriverKernel::launch(const Launch& launch, StreamHandle stream) {
  const Code& code = *HEDDLE_TRY(prepare(launch.block.volume(), launch.dynamic_shared_bytes));
  if (const Result result = context_.gpu().launch(code.loaded, launch, stream);
      result != Result::Success)
    return context_.check(result, fmt::format("launch kernel '{}'", info().source_name));
  context_.note_launch(info(), stream);
  return {};
}

Expected<const DriverKernel::Code*> DriverKernel::prepare(unsigned threads,
                                                          std::size_t dynamic_shared_bytes) {
  const std::scoped_lock lock(mutex_);
  if (!usual_)
    usual_.emplace(HEDDLE_TRY(load(0)));
  const bool fits = threads <= usual_->footprint.max_threads;
  if (!fits && !frugal_)
    frugal_.emplace(HEDDLE_TRY(load(max_threads())));
  Code& code = fits ? *usual_ : *frugal_;
  HEDDLE_TRY(configure(code, dynamic_shared_bytes));
  return &code;
}

Expected<DriverKernel::Code> DriverKernel::load(unsigned threads) const {
  GpuKernel compiled = HEDDLE_TRY(
      context_.runtime().compiler().compile(image_, info(), context_.gpu().target(threads)));
  ModuleHandle module = HEDDLE_TRY(load_module(context_, info(), std::move(compiled.code)));
  Code code{.loaded = {.info = info(), .variables = variables_, .module = module}};
  const Status ready =
      examine(code).and_then([&] { return context_.gpu().bind(context_, code.loaded); });
  if (ready)
    return code;
  context_.api().unload_module(module);
  return tl::unexpected(ready.error());
}

Status DriverKernel::examine(Code& code) const {
  const Api& api = context_.api();
  const std::string action = fmt::format("examine kernel '{}'", info().source_name);
  HEDDLE_TRY(context_.check(
      api.find_function(&code.loaded.function, code.loaded.module, gpu_entry_symbol), action));
  const auto read = [&](FunctionAttribute attribute) -> Expected<unsigned> {
    int value = 0;
    HEDDLE_TRY(context_.check(api.get_attribute(&value, attribute, code.loaded.function), action));
    return value;
  };
  code.footprint.registers = HEDDLE_TRY(read(FunctionAttribute::Registers));
  code.footprint.local_bytes = HEDDLE_TRY(read(FunctionAttribute::LocalBytes));
  code.footprint.max_threads =
      std::min(max_threads(), HEDDLE_TRY(read(FunctionAttribute::MaxThreads)));
  if (api.set_attribute)
    code.allowed_shared_bytes = HEDDLE_TRY(read(FunctionAttribute::MaxDynamicSharedBytes));
  return {};
}

Status DriverKernel::configure(Code& code, std::size_t dynamic_shared_bytes) const {
  const auto set_attribute = context_.api().set_attribute;
  if (!set_attribute)
    return {};
  if (dynamic_shared_bytes > code.allowed_shared_bytes) {
    HEDDLE_TRY(
        context_.check(set_attribute(code.loaded.function, FunctionAttribute::MaxDynamicSharedBytes,
                                     dynamic_shared_bytes),
                       fmt::format("give kernel '{}' {} bytes of dynamic shared memory",
                                   info().source_name, dynamic_shared_bytes)));
    code.allowed_shared_bytes = dynamic_shared_bytes;
  }
  if (const int wanted = shared_carveout; wanted != code.shared_carveout) {
    HEDDLE_TRY(context_.check(
        set_attribute(code.loaded.function, FunctionAttribute::SharedCarveout, wanted),
        "set a kernel's share of the cache"));
    code.shared_carveout = wanted;
  }
  return {};
}

} // namespace heddle::driver
