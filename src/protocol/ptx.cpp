#include "protocol/ptx.h"

#include <charconv>

namespace heddle::ptx {
namespace {

struct Release {
  int cuda_version;
  unsigned ptx_version;
};

/// From the PTX manual's release history, newest first. Only those that add something of use.
constexpr Release releases[] = {{12080, 87}, {12010, 81}, {11080, 78},
                                {11040, 74}, {11010, 71}, {11000, 70}};

bool read_number_after(std::string_view prefix, std::string_view text, unsigned& number) {
  return text.starts_with(prefix) &&
         std::from_chars(text.begin() + prefix.size(), text.end(), number).ec == std::errc();
}

} // namespace

unsigned version_for_driver(int cuda_version) {
  for (const Release& release : releases)
    if (cuda_version >= release.cuda_version)
      return release.ptx_version;
  return std::rbegin(releases)->ptx_version;
}

GpuTarget to_gpu_target(Target target) {
  return {.format = GpuFormat::Ptx,
          .architecture = fmt::format("sm_{}", target.architecture),
          .features = {fmt::format("ptx{}", target.version),
                       fmt::format("threads={}", target.threads)}};
}

Expected<Target> parse_target(const GpuTarget& target) {
  Target parsed{.version = releases[0].ptx_version};
  if (!read_number_after("sm_", target.architecture, parsed.architecture) ||
      parsed.architecture < oldest_architecture)
    return user_error(ErrorCode::NotSupported, "the target '{}' is not sm_{} or later",
                      target.architecture, oldest_architecture);
  for (const std::string& feature : target.features)
    if (!read_number_after("ptx", feature, parsed.version) &&
        !read_number_after("threads=", feature, parsed.threads))
      return user_error(ErrorCode::InvalidValue, "PTX has no feature '{}'", feature);
  return parsed;
}

} // namespace heddle::ptx
