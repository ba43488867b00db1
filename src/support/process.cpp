#include "support/process.h"

#include "support/files.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace heddle {
namespace {

constexpr std::array interrupt_signals{SIGHUP, SIGINT, SIGPIPE, SIGTERM};
volatile std::sig_atomic_t pending_interrupt = 0;
volatile std::sig_atomic_t running_child = 0;

void defer_interrupt(int signal) {
  pending_interrupt = signal;
  if (running_child)
    ::kill(running_child, signal);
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

Expected<int> spawn_and_wait(const Command& command, int error_stream) {
  const std::string program = command.program.string();
  if (pending_interrupt)
    return user_error(ErrorCode::System, "interrupted");
  Arguments arguments = command.arguments;
  arguments.insert(arguments.begin(), program);
  Arguments environment = environment_of(command);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  if (error_stream != STDERR_FILENO)
    ::posix_spawn_file_actions_adddup2(&actions, error_stream, STDERR_FILENO);
  pid_t child = 0;
  const int failure =
      ::posix_spawn(&child, program.c_str(), &actions, nullptr, null_terminated(arguments).data(),
                    null_terminated(environment).data());
  ::posix_spawn_file_actions_destroy(&actions);
  if (failure) {
    errno = failure;
    return errno_error(fmt::format("cannot start '{}'", program));
  }

  running_child = child;
  if (pending_interrupt) // It came while the child was starting.
    ::kill(child, pending_interrupt);
  int status = 0;
  const bool waited = TEMP_FAILURE_RETRY(::waitpid(child, &status, 0)) >= 0;
  running_child = 0;
  if (!waited)
    return errno_error(fmt::format("cannot wait for '{}'", program));
  if (WIFSIGNALED(status))
    return user_error(ErrorCode::System, "'{}' was ended by signal {} ({})", program,
                      WTERMSIG(status), ::strsignal(WTERMSIG(status)));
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

Expected<int> Command::run() const { return spawn_and_wait(*this, STDERR_FILENO); }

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
