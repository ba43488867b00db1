#include "api/nvrtc/jobs.h"

#include "support/files.h"
#include "support/installation.h"
#include "support/scratch_folder.h"

namespace heddle::nvrtc {

Expected<Bytes> exchange(const Job& job) {
  const ScratchFolder scratch = HEDDLE_TRY(ScratchFolder::create());
  const std::filesystem::path& folder = scratch.path();
  HEDDLE_TRY(write_file(folder / job_file, encode(job)));
  const Command command{Installation::current().root / "bin/heddle", {job_flag, folder}};
  const std::string complaints = HEDDLE_TRY(command.capture_errors());
  Expected<Bytes> report = read_file(folder / job_report_file);
  if (!report)
    return user_error(ErrorCode::System, "'{}' gave no answer\n{}", command.program.string(),
                      complaints);
  return report;
}

} // namespace heddle::nvrtc
