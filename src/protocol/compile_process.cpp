#include "protocol/compile_process.h"

#include "protocol/channel.h"

#include <array>
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace heddle {

CompileProcess::~CompileProcess() {
  if (socket_ && owner_ == ::getpid())
    stop();
}

Expected<Bytes> CompileProcess::exchange(ByteView request) {
  const std::scoped_lock lock(mutex_);
  std::string ending;
  for (int attempt = 0; attempt < 2; ++attempt) {
    if (!socket_ || owner_ != ::getpid())
      HEDDLE_TRY(start());
    if (send_message(socket_.get(), request))
      if (std::optional<Bytes> reply = receive_message(socket_.get()))
        return *std::move(reply);
    ending = stop();
  }
  return user_error(ErrorCode::CompilerCrashed, "the compile process {}", ending);
}

Status CompileProcess::start() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return errno_error("cannot make a socket for the compile process");
  Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);

  // The child keeps only standard error, so that it holds none of the program's files open.
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, theirs.get(), compile_socket);
  ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  ::posix_spawn_file_actions_addclosefrom_np(&actions, compile_socket + 1);
  std::string program = program_.string();
  const std::array<char*, 2> arguments{program.data(), nullptr};
  const int failure =
      ::posix_spawn(&child_, program.c_str(), &actions, nullptr, arguments.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (failure) {
    errno = failure;
    return errno_error(fmt::format("cannot start the compile process '{}'", program));
  }
  socket_ = std::move(ours);
  owner_ = ::getpid();
  return {};
}

std::string CompileProcess::stop() {
  ::shutdown(socket_.get(), SHUT_RDWR);
  socket_ = Descriptor();
  int status = 0;
  if (TEMP_FAILURE_RETRY(::waitpid(child_, &status, 0)) < 0)
    return "ended unexpectedly";
  if (WIFSIGNALED(status))
    return fmt::format("was ended by signal {} ({})", WTERMSIG(status),
                       ::strsignal(WTERMSIG(status)));
  return fmt::format("exited with status {}", WEXITSTATUS(status));
}

} // namespace heddle
