#pragma once

#include "protocol/encoding.h"
#include "protocol/messages.h"
#include "support/files.h"
#include "support/installation.h"

#include <mutex>
#include <sys/types.h>

namespace heddle {

/// The client's end of the compile process. It starts the process at the first request, and once
/// more if the process dies under one. Any thread may ask; requests take turns.
class CompileProcess {
public:
  explicit CompileProcess(std::filesystem::path program = Installation::current().compile_program())
      : program_(std::move(program)) {}
  ~CompileProcess();

  const std::filesystem::path& program() const { return program_; }

  /// Ends the process, unless it is busy. The next request starts another.
  void dismiss();

  /// Fails with CompilerCrashed if the process dies twice, and with CompileFailed if it takes
  /// longer than HEDDLE_COMPILE_TIMEOUT.
  template <class R> Expected<typename R::Reply> ask(R request) {
    auto response = decode<Response<R>>(HEDDLE_TRY(exchange(encode(Request(std::move(request))))));
    if (!response)
      return user_error(ErrorCode::CompilerCrashed, "'{}' belongs to another version of Heddle",
                        program_.string());
    if (auto* error = std::get_if<Error>(&*response))
      return tl::unexpected(std::move(*error));
    return std::get<0>(*std::move(response));
  }

private:
  Expected<Bytes> exchange(ByteView request);
  bool is_running() const;
  Status start();
  /// Returns how the process ended, in words.
  std::string stop();

  std::filesystem::path program_;
  std::mutex mutex_;
  Descriptor socket_;
  pid_t child_ = 0;
  pid_t owner_ = 0; ///< A forked copy of the client must not share the socket.
};

} // namespace heddle
