#include "support/scratch_folder.h"

#include <cstdlib>

namespace heddle {

Expected<ScratchFolder> ScratchFolder::create() {
  const char* chosen = std::getenv("TMPDIR");
  const std::string parent = chosen && *chosen ? chosen : "/tmp";
  std::error_code reported_below;
  std::string name = std::filesystem::absolute(parent, reported_below) / "heddle-XXXXXX";
  if (reported_below || !::mkdtemp(name.data()))
    return errno_error(fmt::format("cannot make a temporary folder in '{}'", parent));
  return ScratchFolder(name);
}

ScratchFolder::~ScratchFolder() {
  if (std::error_code ignored; !path_.empty())
    remove_all(path_, ignored);
}

} // namespace heddle
