#include "support/process.h"

#include "support/files.h"
#include "support/signals.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace heddle {
namespace {

constexpr std::array interrupt_signals{SIGHUP, SIGINT, SIGPIPE, SIGTERM};
volatile std::sig_atomic_t pending_interrupt = 0;
std::atomic<pid_t> running_child = 0;

void defer_interrupt(int signal) {
  pending_interrupt = signal;
  if (const pid_t child = running_child)
    ::kill(child, signal);
}

/// Leaves alone a signal that has another handler, such as one that `nohup` ignores.
void replace_interrupt_handlers(sighandler_t from, sighandler_t to) {
  for (const int signal : interrupt_signals)
    if (const sighandler_t old = std::signal(signal, to); old != from)
      std::signal(signal, old);
}

Arguments environment_of(const Command& command) {
  Arguments entries;
  for (char** entry = environ; *entry; ++entry)
    if (!command.environment.contains(std::string(*entry, std::strcspn(*entry, "="))))
      entries.emplace_back(*entry);
  for (const auto& [name, value] : command.environment)
    entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

/// Runs in the child of a vfork, with all signals blocked, and returns only on failure.
void replace_child(pid_t parent, char** arguments, char** environment, int error_stream) {
  // No handler may run on the parent's memory, and the program must be able to wait for its own
  // children.
  for (int signal = 1; signal < NSIG; ++signal)
    if (struct sigaction action{}; ::sigaction(signal, nullptr, &action) == 0 &&
                                   (action.sa_handler != SIG_IGN || signal == SIGCHLD))
      std::signal(signal, SIG_DFL);
  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  if (::getppid() == parent &&
      (error_stream == STDERR_FILENO || ::dup2(error_stream, STDERR_FILENO) >= 0))
    ::execve(arguments[0], arguments, environment);
}

/// Not by posix_spawn, which cannot make a child end when its parent is killed.
Expected<pid_t> spawn(const Command& command, int error_stream) {
  if (pending_interrupt)
    return user_error(ErrorCode::System, "interrupted");
  Arguments words = command.arguments;
  words.insert(words.begin(), command.program.string());
  Arguments variables = environment_of(command);
  std::vector<char*> arguments = null_terminated(words);
  std::vector<char*> environment = null_terminated(variables);

  const pid_t parent = ::getpid();
  volatile int failure = 0;
  const BlockedSignals blocked;
  const pid_t child = ::vfork(); // NOLINT(bugprone-unsafe-functions)
  if (child == 0) {
    replace_child(parent, arguments.data(), environment.data(), error_stream);
    failure = errno;
    ::_exit(EXIT_FAILURE);
  }
  if (child > 0 && failure == 0)
    return child;
  if (child > 0) {
    ::waitpid(child, nullptr, 0);
    errno = failure;
  }
  return errno_error(fmt::format("cannot start '{}'", words.front()));
}

/// Gives no status if the program around us has collected it, or has told the system to.
Expected<std::optional<int>> spawn_and_wait(const Command& command, int error_stream) {
  const pid_t child = HEDDLE_TRY(spawn(command, error_stream));
  running_child = child;
  if (pending_interrupt) // It came while the child was starting.
    ::kill(child, pending_interrupt);
  int status = 0;
  const bool waited = TEMP_FAILURE_RETRY(::waitpid(child, &status, 0)) >= 0;
  running_child = 0;
  if (!waited)
    return std::nullopt;
  if (WIFSIGNALED(status))
    return user_error(ErrorCode::System, "'{}' was ended by signal {} ({})",
                      command.program.string(), WTERMSIG(status), ::strsignal(WTERMSIG(status)));
  return WEXITSTATUS(status);
}

std::string shell_quoted(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\n'\"\\$`*?[]{}()<>|&;#~!") == std::string::npos)
    return word;
  std::string quoted = "'";
  for (const char letter : word)
    quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

} // namespace

std::vector<char*> null_terminated(Arguments& words) {
  std::vector<char*> pointers;
  for (std::string& word : words)
    pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string Command::text() const {
  std::string line = shell_quoted(program.string());
  for (const std::string& argument : arguments)
    line += " " + shell_quoted(argument);
  return line;
}

Expected<int> Command::run() const {
  if (const std::optional<int> status = HEDDLE_TRY(spawn_and_wait(*this, STDERR_FILENO)))
    return *status;
  return user_error(ErrorCode::System, "cannot learn how '{}' ended", program.string());
}

Expected<std::string> Command::capture_errors() const {
  const Descriptor errors = HEDDLE_TRY(make_memory_file("errors"));
  HEDDLE_TRY(spawn_and_wait(*this, errors.get()));
  const Bytes text = HEDDLE_TRY(read_file(errors.path()));
  return std::string(text_of(text));
}

DeferredInterrupts::DeferredInterrupts() { replace_interrupt_handlers(SIG_DFL, defer_interrupt); }

DeferredInterrupts::~DeferredInterrupts() {
  replace_interrupt_handlers(defer_interrupt, SIG_DFL);
  if (pending_interrupt)
    std::raise(pending_interrupt);
}

} // namespace heddle
