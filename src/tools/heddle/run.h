#pragma once

#include "support/bytes.h"
#include "support/process.h"

namespace heddle {

struct Executable {
  std::string name;
  Bytes contents;
};

/// Builds a program, unless the cache holds it and nothing that it was built from has changed.
Expected<Executable> build_or_recall(const Arguments& compiler_arguments);

/// Does that, and becomes the program. Returns only on failure.
Status build_and_run(const Arguments& compiler_arguments, Arguments program_arguments);

/// Makes the kernel image of a native source, with the same use of the cache. The source counts by
/// its text, not its name. This is how the runtime compiles source.
Status build_image(const std::filesystem::path& source, const std::filesystem::path& image,
                   Arguments flags);

} // namespace heddle
