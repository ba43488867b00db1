#include "tools/heddle/mpirun.h"

#include "support/installation.h"
#include "support/numbers.h"
#include "tools/heddle/run.h"
#include "tools/heddle/stand_ins.h"

#include <algorithm>
#include <climits>
#include <unistd.h>

namespace heddle {

Expected<std::optional<int>> take_rank_count(Arguments& arguments) {
  if (arguments.size() < 3 || arguments[1] != "-n" ||
      std::ranges::count(std::array{"run", "check", "profile"}, arguments[0]) == 0)
    return std::nullopt;
  const std::string& word = arguments[2];
  const unsigned count = parse_unsigned(word).value_or(0);
  if (count < 1 || count > INT_MAX)
    return user_error(ErrorCode::InvalidValue, "'{}' is not a number of ranks", word);
  arguments.erase(arguments.begin() + 1, arguments.begin() + 3);
  return count;
}

Expected<Command> on_ranks(int count, Command command) {
  const char* chosen = std::getenv("HEDDLE_MPIRUN");
  const std::filesystem::path launcher = find_executable(chosen ? chosen : "mpirun");
  if (::access(launcher.c_str(), X_OK) != 0)
    return errno_error(
        fmt::format("-n needs Open MPI or MPICH, but cannot run '{}'", launcher.string()));
  // Open MPI would refuse more ranks than cores, and tie each of two ranks to one core.
  for (const auto& [name, value] : {std::pair("OMPI_MCA_rmaps_base_oversubscribe", "1"),
                                    std::pair("OMPI_MCA_hwloc_base_binding_policy", "none")})
    ::setenv(name, value, /*replace=*/0);
  command.arguments.insert(command.arguments.begin(),
                           {"-n", std::to_string(count), absolute(command.program)});
  command.program = launcher;
  return command;
}

Status run_on_ranks(int count, const Arguments& words) {
  // Built here, a source is compiled once, and its errors are shown once.
  if (!words.empty() && words.front() != "--" && !names_program(words.front()))
    HEDDLE_TRY(build_or_recall({words.begin(), std::ranges::find(words, "--")}));
  Command command = HEDDLE_TRY(
      on_ranks(count, Command{Installation::current().root / "bin/heddle", {"run"}}.add(words)));
  command.arguments.insert(command.arguments.begin(), command.program);
  ::execv(command.program.c_str(), null_terminated(command.arguments).data());
  return errno_error(fmt::format("cannot start '{}'", command.program.string()));
}

} // namespace heddle
