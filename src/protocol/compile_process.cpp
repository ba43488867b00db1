#include "protocol/compile_process.h"

#include "protocol/channel.h"
#include "support/numbers.h"

#include <array>
#include <atomic>
#include <csignal>
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace heddle {
namespace {

Expected<std::chrono::seconds> compile_timeout() {
  const char* text = std::getenv("HEDDLE_COMPILE_TIMEOUT");
  if (!text || !*text)
    return std::chrono::minutes(5);
  if (const std::optional<unsigned> seconds = parse_unsigned(text); seconds > 0)
    return std::chrono::seconds(*seconds);
  return user_error(ErrorCode::InvalidValue,
                    "HEDDLE_COMPILE_TIMEOUT is '{}', but must be a number of seconds, 1 or more",
                    text);
}

/// A program that has forked may wait until it has no children left, so it keeps no idle process.
std::atomic<bool> has_forked = false;
const int fork_watch = ::pthread_atfork([] { has_forked = true; }, nullptr, nullptr);

} // namespace

CompileProcess::~CompileProcess() { dismiss(); }

void CompileProcess::dismiss() {
  if (const std::unique_lock lock(mutex_, std::try_to_lock); lock && is_running())
    stop();
}

bool CompileProcess::is_running() const { return socket_ && owner_ == ::getpid(); }

Expected<Bytes> CompileProcess::exchange(ByteView request) {
  const std::chrono::seconds timeout = HEDDLE_TRY(compile_timeout());
  const std::scoped_lock lock(mutex_);
  std::string ending;
  for (int attempt = 0; attempt < 2; ++attempt) {
    if (!is_running())
      HEDDLE_TRY(start());
    if (std::optional<Bytes> reply = send_message(socket_.get(), request, timeout)
                                         ? receive_message(socket_.get(), timeout)
                                         : std::nullopt) {
      if (has_forked)
        stop();
      return *std::move(reply);
    }
    if (errno == ETIMEDOUT) {
      ::kill(child_, SIGKILL);
      stop();
      return user_error(ErrorCode::CompileFailed,
                        "the compile process gave no answer in {} s, and was stopped; "
                        "HEDDLE_COMPILE_TIMEOUT allows it longer",
                        timeout.count());
    }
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
  // It ends when the program does, and so must outlive any signal from the terminal that the
  // program survives.
  sigset_t blocked;
  ::sigemptyset(&blocked);
  for (const int signal : {SIGINT, SIGQUIT, SIGHUP})
    ::sigaddset(&blocked, signal);
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setsigmask(&attributes, &blocked);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  std::string program = program_.string();
  const std::array<char*, 2> arguments{program.data(), nullptr};
  const int failure =
      ::posix_spawn(&child_, program.c_str(), &actions, &attributes, arguments.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  ::posix_spawnattr_destroy(&attributes);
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
