#pragma once

#include "protocol/encoding.h"
#include "support/files.h"
#include "support/process.h"
#include "support/scratch_folder.h"

#include <memory>

namespace heddle {

/// A run of a program whose runtime leaves reports behind, one for each process.
class ObservedRun {
public:
  /// `words` are a program and its arguments, or sources and flags as for `heddle run`.
  static Expected<std::unique_ptr<ObservedRun>>
  run(Arguments words, std::optional<int> ranks, std::string task,
      std::map<std::string, std::string> environment = {});
  ObservedRun(const ObservedRun&) = delete;

  const std::filesystem::path& program() const { return program_; }

  /// An error if a signal ended the program.
  const Expected<int>& exit_status() const { return exit_status_; }

  /// The reports with that suffix, by process. Fails if there is none.
  template <class Report>
  Expected<std::map<std::string, Report>> reports(std::string_view suffix) const {
    std::map<std::string, Report> found;
    for (const std::filesystem::path& file : HEDDLE_TRY(report_files(suffix))) {
      std::optional<Report> report = decode<Report>(HEDDLE_TRY(read_file(file)));
      if (!report)
        return user_error(ErrorCode::NotSupported,
                          "the program uses the runtime of another version of Heddle");
      found.emplace(file.stem(), *std::move(report));
    }
    return found;
  }

private:
  explicit ObservedRun(ScratchFolder folder) : folder_(std::move(folder)) {}
  Expected<Command> command_for(Arguments words);
  Expected<std::vector<std::filesystem::path>> report_files(std::string_view suffix) const;

  /// What was seen is still told when the user interrupts a program that hangs.
  std::optional<DeferredInterrupts> interrupts_;
  ScratchFolder folder_;
  std::filesystem::path program_;
  Expected<int> exit_status_;
};

} // namespace heddle
