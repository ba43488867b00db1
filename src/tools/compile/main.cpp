// The compile process: it answers requests on its socket until the other end closes.
#include "codegen/amdgpu/amdgpu.h"
#include "codegen/cpu/cpu.h"
#include "codegen/host/shared_object.h"
#include "codegen/nvptx/nvptx.h"
#include "codegen/nvptx/whole_module.h"
#include "codegen/reference/reference.h"
#include "codegen/spirv/spirv.h"
#include "frontend/array/fuse.h"
#include "frontend/cpp/link.h"
#include "frontend/cpp/pack.h"
#include "frontend/nvvm/read.h"
#include "protocol/channel.h"
#include "protocol/encoding.h"
#include "protocol/jobs.h"
#include "support/installation.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <poll.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

namespace heddle {
namespace {

Expected<const ir::DeviceLibrary*> device_library() {
  static const Expected<ir::DeviceLibrary> library =
      ir::DeviceLibrary::load(Installation::current().device_library());
  if (!library)
    return tl::unexpected(library.error());
  return &*library;
}

Expected<ImageReply> answer(const PackRequest& request) {
  return frontend::pack(request, *HEDDLE_TRY(device_library()));
}

Expected<PtxModule> answer(const PtxRequest& request) {
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = HEDDLE_TRY(frontend::unpack(request, context));
  return nvptx::write_module(*module, request.architecture, *HEDDLE_TRY(device_library()));
}

Expected<ImageReply> answer(const NvvmRequest& request) {
  return nvvm::read(request, Installation::current().library_dir() / "heddle/toolkit" /
                                 libdevice_in_toolkit);
}

Expected<ImageReply> answer(LinkRequest request) {
  // Images and PTX pass arguments differently, so a mixture is linked as PTX.
  constexpr unsigned newest_before_hopper = 80;
  if (!request.modules.empty())
    for (Bytes& image : std::exchange(request.images, {}))
      request.modules.push_back(
          HEDDLE_TRY(answer(PtxRequest{std::move(image), newest_before_hopper})));
  return frontend::link(request, *HEDDLE_TRY(device_library()));
}

Expected<ImageReply> answer(const FuseRequest& request) {
  return fusion::fuse(request, *HEDDLE_TRY(device_library()));
}

Expected<CompiledKernel> answer(const CompileRequest& request) {
  const ir::DeviceLibrary& library = *HEDDLE_TRY(device_library());
  if (request.backend == Backend::Reference)
    return reference::compile(request, library);
  Expected<CompiledKernel> simd = cpu::compile(request, library);
  if (simd || simd.error().code != ErrorCode::NotSupported)
    return simd;
  CompiledKernel fallback = HEDDLE_TRY(reference::compile(request, library));
  fallback.fallback_reason = simd.error().message;
  return fallback;
}

Expected<GpuKernel> answer(const GpuCompileRequest& request) {
  const ir::DeviceLibrary& library = *HEDDLE_TRY(device_library());
  switch (request.target.format) {
  case GpuFormat::Ptx: return nvptx::compile(request, library);
  case GpuFormat::AmdCodeObject: return amdgpu::compile(request, library);
  case GpuFormat::Spirv: return spirv::compile(request, library);
  }
  HEDDLE_UNREACHABLE("unknown code format");
}

Expected<LocateReply> answer(const LocateRequest& request) { return host::locate(request); }

template <class R> Bytes respond(const R& request) {
  auto reply = answer(request);
  return encode(reply ? Response<R>(*std::move(reply)) : Response<R>(reply.error()));
}

/// A client that ends in the middle of a request leaves nothing running, even if a child of its own
/// still holds the socket.
void live_as_long_as_the_client() {
  std::thread([client = static_cast<int>(::syscall(SYS_pidfd_open, ::getppid(), 0))] {
    std::array<pollfd, 2> ends{
        {{.fd = compile_socket, .events = POLLRDHUP}, {.fd = client, .events = POLLIN}}};
    TEMP_FAILURE_RETRY(::poll(ends.data(), ends.size(), -1));
    std::_Exit(EXIT_SUCCESS);
  }).detach();
}

int serve() {
  struct stat socket{};
  if (::fstat(compile_socket, &socket) != 0 || !S_ISSOCK(socket.st_mode)) {
    std::fputs("heddle-compile is started by Heddle itself; see 'heddle --help'\n", stderr);
    return EXIT_FAILURE;
  }
  live_as_long_as_the_client();
  std::signal(SIGCHLD, SIG_DFL); // The client may ignore it, but a back end waits for a child.
  while (const std::optional<Bytes> message = receive_message(compile_socket)) {
    const std::optional<Request> request = decode<Request>(*message);
    if (!request) {
      std::fputs("heddle-compile: the request comes from another version of Heddle\n", stderr);
      return EXIT_FAILURE;
    }
    send_message(compile_socket, std::visit([](auto& held) { return respond(held); }, *request));
  }
  return EXIT_SUCCESS;
}

} // namespace
} // namespace heddle

// The client waits for this process to end, so skip LLVM's destructors.
int main() { std::_Exit(heddle::serve()); }
