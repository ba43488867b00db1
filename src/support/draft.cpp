#include "support/draft.h"

#include <fcntl.h>
#include <random>
#include <sys/stat.h>
#include <unistd.h>

namespace heddle {

Expected<Draft> Draft::open(const std::filesystem::path& path) {
  Draft draft;
  std::error_code unresolved;
  draft.target_ = canonical(path, unresolved);
  if (unresolved)
    draft.target_ = path;
  struct stat old{};
  const bool exists = ::stat(path.c_str(), &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    return user_error(ErrorCode::InvalidValue, "cannot replace '{}': it is not a regular file",
                      path.string());
  if (exists && ::access(path.c_str(), W_OK) != 0)
    HEDDLE_TRY(draft.failure());

  draft.path_ = draft.target_.parent_path() /
                fmt::format(".heddle-{}-{:08x}.draft", ::getpid(), std::random_device()());
  draft.file_ =
      Descriptor(::open(draft.path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!draft.file_ || (exists && ::fchmod(draft.file_.get(), old.st_mode & 0777) != 0))
    HEDDLE_TRY(draft.failure());
  return draft;
}

Draft::~Draft() {
  if (file_)
    ::unlink(path_.c_str());
}

Status Draft::append(ByteView bytes) { return write_all(file_, bytes) ? Status() : failure(); }

Status Draft::commit() {
  if (::fsync(file_.get()) != 0 || ::rename(path_.c_str(), target_.c_str()) != 0)
    return failure();
  file_ = Descriptor();
  return {};
}

Status Draft::failure() const {
  return errno_error(fmt::format("cannot write '{}'", target_.string()));
}

} // namespace heddle
