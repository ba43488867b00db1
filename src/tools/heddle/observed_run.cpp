#include "tools/heddle/observed_run.h"

#include "runtime/settings.h"
#include "tools/heddle/mpirun.h"
#include "tools/heddle/run.h"
#include "tools/heddle/stand_ins.h"

#include <algorithm>
#include <unistd.h>

namespace heddle {
namespace {

bool names_source(const std::filesystem::path& word) {
  return std::ranges::count(std::array{".cu", ".cpp", ".cc", ".cxx", ".c"}, word.extension()) > 0;
}

} // namespace

Expected<Command> ObservedRun::command_for(Arguments words) {
  if (!words.empty() && words.front() == "--")
    words.erase(words.begin());
  if (words.empty())
    return user_error(ErrorCode::InvalidValue, "give a program or a source file to run");

  auto end = words.begin() + 1;
  const bool is_built_here = words.front().starts_with('-') || names_source(words.front());
  if (is_built_here) {
    end = std::ranges::find(words, "--");
    if (end == words.end() && names_source(words.front()))
      end = std::ranges::find_if_not(words, names_source);
  } else {
    put_stand_ins_first();
  }
  Command command{find_executable(words.front()),
                  {end + (end != words.end() && *end == "--"), words.end()}};
  if (is_built_here) {
    const auto [name, contents] = HEDDLE_TRY(build_or_recall({words.begin(), end}));
    command.program = folder_.path() / name;
    HEDDLE_TRY(write_file(command.program, contents));
    permissions(command.program, std::filesystem::perms::owner_all);
  }
  if (::access(command.program.c_str(), X_OK) != 0)
    return errno_error(fmt::format("cannot run '{}'", command.program.string()));
  return command;
}

Expected<std::unique_ptr<ObservedRun>>
ObservedRun::run(Arguments words, std::optional<int> ranks, std::string task,
                 std::map<std::string, std::string> environment) {
  std::unique_ptr<ObservedRun> run(new ObservedRun(HEDDLE_TRY(ScratchFolder::create())));
  Command command = HEDDLE_TRY(run->command_for(std::move(words)));
  run->program_ = command.program;
  if (ranks)
    command = HEDDLE_TRY(on_ranks(*ranks, std::move(command)));
  command.environment = std::move(environment);
  command.environment[report_variable] = run->folder_.path();
  command.environment[task_variable] = std::move(task);
  run->interrupts_.emplace();
  run->exit_status_ = command.run();
  return run;
}

Expected<std::vector<std::filesystem::path>>
ObservedRun::report_files(std::string_view suffix) const {
  std::vector<std::filesystem::path> files;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder_.path()))
    if (file.extension() == suffix)
      files.push_back(file);
  if (!files.empty())
    return files;
  HEDDLE_TRY(Expected<int>(exit_status_));
  return user_error(
      ErrorCode::NotFound,
      "the program left no report; it must be built with 'heddle cc', and use the device");
}

} // namespace heddle
