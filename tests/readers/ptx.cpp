// PTX, all the way to an image. Any text gives one that the runtime reads, or an error that names a
// line.
#include "protocol/child_queue.h"
#include "protocol/image.h"
#include "ptx/seeds.h"
#include "readers/reader.h"

#include <cctype>

/// LLVM's allocators are inline. The copies here would poison memory that the library's copies,
/// which know of no sanitizer, then hand out.
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() {
  return "allow_user_poisoning=0";
}

namespace heddle::readers {

Status try_reading(std::string_view input) {
  const Expected<ImageReply> reply = link_modules({{"a.ptx", std::string(input)}});
  if (reply) {
    HEDDLE_ASSERT(read_image(reply->image));
    return {};
  }
  const std::string& message = reply.error().message;
  constexpr std::string_view file = "a.ptx:";
  if (!message.starts_with(file) || !std::isdigit(message[file.size()]))
    HEDDLE_UNREACHABLE(("this names no line: " + message).c_str());
  return tl::unexpected(reply.error());
}

std::vector<Case> cases() {
  const auto using_queue = [](std::string_view declaration) {
    return fmt::format("{0}{1} {2};\n.entry k() {{ .reg .b64 w; mov.u64 w, {2}; "
                       "st.u64 [w], w; }}",
                       ptx_header, declaration, children::queue_symbol);
  };
  const std::string bad_queue = "a.ptx:4: error: '__heddle_child_queue' is Heddle's own";
  std::vector<Case> all{
      {"empty", "", "a.ptx:1: error:"},
      {"queue", using_queue(".extern .global .b64")},
      {"private-queue", using_queue(".global .b64")},
      {"small-queue", using_queue(".global .b8"), bad_queue},
      {"shared-queue", using_queue(".shared .b64"), bad_queue},
  };
  for (const std::string& seed : seed_modules())
    all.push_back({fmt::format("seed-{}", all.size()), seed});
  return all;
}

} // namespace heddle::readers
