#include "device/opencl/kernel.h"

#include <cstring>

namespace heddle::opencl {
namespace {

/// Drivers for the host keep a block's private memory on a thread's stack, and do not check that it
/// fits. Those stacks have at least 8 MiB.
constexpr std::uint64_t most_private_bytes_on_host = 4 << 20;

} // namespace

OpenClKernel::~OpenClKernel() {
  if (handle_)
    if (const auto held = context_.enter())
      context_.api.clReleaseKernel(handle_);
}

Status OpenClKernel::build_once() {
  const std::scoped_lock lock(mutex_);
  // Other failures may pass: the compile process was killed, say, or memory ran out.
  if (!built_ || (!*built_ && built_->error().code != ErrorCode::NotSupported))
    built_ = build();
  return *built_;
}

Status OpenClKernel::build() {
  compiled_ =
      HEDDLE_TRY(context_.runtime.compiler().compile(image_, info(), context_.hardware.target));
  HEDDLE_TRY(upload_constants());
  return build_program(compiled_.code);
}

Status OpenClKernel::upload_constants() {
  Bytes& constants = compiled_.opencl.constants;
  if (constants.empty())
    return {};
  constants_ = HEDDLE_TRY(context_.allocate_own(constants.size()));
  for (const std::uint64_t place : compiled_.opencl.constant_pointers) {
    std::uint64_t address = 0;
    std::memcpy(&address, &constants[place], sizeof address);
    address += reinterpret_cast<std::uintptr_t>(constants_.get());
    std::memcpy(&constants[place], &address, sizeof address);
  }
  return context_.copy(constants_.get(), constants);
}

Status OpenClKernel::build_program(ByteView code) {
  const auto held = HEDDLE_TRY(context_.enter());
  const Api& api = context_.api;
  const Hardware& hardware = context_.hardware;
  const char* options = std::ranges::count(hardware.target.features, no_exact_division)
                            ? "-cl-std=CL3.0"
                            : "-cl-std=CL3.0 -cl-fp32-correctly-rounded-divide-sqrt";
  cl_int result = CL_SUCCESS;
  std::string log;
  if (cl_program program =
          api.clCreateProgramWithIL(context_.handle(), code.data(), code.size(), &result)) {
    result = api.clBuildProgram(program, 1, &hardware.id, options, nullptr, nullptr);
    if (result == CL_SUCCESS)
      handle_ = api.clCreateKernel(program, gpu_entry_symbol, &result);
    else
      log =
          '\n' + query_text(api.clGetProgramBuildInfo, program, hardware.id, CL_PROGRAM_BUILD_LOG);
    api.clReleaseProgram(program);
  }
  if (result != CL_SUCCESS)
    return user_error(ErrorCode::NotSupported,
                      "{}: kernel '{}' is not supported on this device, whose driver cannot build "
                      "it: {}{}",
                      compiled_.opencl.place, info().source_name, describe(result), log);
  max_group_size_ = query_value<std::size_t>(api.clGetKernelWorkGroupInfo, handle_, hardware.id,
                                             CL_KERNEL_WORK_GROUP_SIZE);
  return {};
}

tl::unexpected<Error> OpenClKernel::refuse(std::string_view need, std::uint64_t most) const {
  return user_error(ErrorCode::LaunchTooLarge,
                    "cannot launch kernel '{}': {}: a block with {} is not supported on this "
                    "device, which allows {}",
                    info().source_name, compiled_.opencl.place, need, most);
}

Status OpenClKernel::check_resources(const Launch& launch) const {
  const std::uint64_t threads = launch.block.volume();
  if (threads > max_group_size_)
    return refuse(fmt::format("{} threads", threads), max_group_size_);
  const std::uint64_t shared_bytes = compiled_.shared_bytes + launch.dynamic_shared_bytes;
  if (shared_bytes > context_.hardware.local_bytes)
    return refuse(fmt::format("{} bytes of shared memory", shared_bytes),
                  context_.hardware.local_bytes);
  const std::uint64_t private_bytes = threads * compiled_.opencl.private_bytes;
  if (context_.hardware.runs_on_host && private_bytes > most_private_bytes_on_host)
    return refuse(fmt::format("{} bytes of local arrays", private_bytes),
                  most_private_bytes_on_host);
  return {};
}

Expected<std::function<Status()>> OpenClKernel::prepare(const Launch& launch, Worker& worker) {
  HEDDLE_TRY(build_once());
  HEDDLE_TRY(check_resources(launch));
  Bytes parameters(sizeof(LaunchHeader) + info().argument_bytes);
  for (std::size_t index = 0; const Parameter& parameter : info().parameters)
    std::memcpy(parameters.data() + sizeof(LaunchHeader) + parameter.offset,
                launch.arguments[index++], parameter.size);

  return [this, &worker, launch, parameters = std::move(parameters)]() mutable -> Status {
    const KernelNeeds& needs = compiled_.opencl;
    const LaunchHeader header{.reports =
                                  needs.reports ? HEDDLE_TRY(worker.report_buffer()) : nullptr,
                              .variables = variable_table_,
                              .constants = constants_.get(),
                              .block = launch.block};
    std::memcpy(parameters.data(), &header, sizeof header);
    const Dim3 line{.x = static_cast<std::uint32_t>(launch.block.volume())};
    HEDDLE_TRY(context_.run(handle_, parameters,
                            compiled_.shared_bytes + launch.dynamic_shared_bytes, launch.grid,
                            needs.flat_blocks ? line : launch.block,
                            fmt::format("run kernel '{}'", info().source_name)));
    return needs.reports ? worker.collect_reports() : Status();
  };
}

} // namespace heddle::opencl
