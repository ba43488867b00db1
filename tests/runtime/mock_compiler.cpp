// Stands in for heddle-compile. It answers with its process id and the number of its answer, so
// that a test can tell who answered and when. The kernel "crash" kills it and "wrong" is refused.
#include "protocol/channel.h"
#include "protocol/encoding.h"
#include "protocol/messages.h"

#include <csignal>
#include <unistd.h>

int main() {
  using namespace heddle;
  std::uint32_t answers = 0;
  while (const std::optional<Bytes> message = receive_message(compile_socket)) {
    const std::optional<Request> request = decode<Request>(*message);
    const auto* compile = request ? std::get_if<CompileRequest>(&*request) : nullptr;
    if (!compile)
      return 1;
    if (compile->kernel == "crash")
      std::raise(SIGKILL);
    Response<CompileRequest> response = CompiledKernel{
        .shared_bytes = ++answers, .scratch_bytes = static_cast<std::uint64_t>(::getpid())};
    if (compile->kernel == "wrong")
      response = Error{ErrorCode::CompileFailed, "a.cu:3: no good"};
    send_message(compile_socket, encode(response));
  }
}
