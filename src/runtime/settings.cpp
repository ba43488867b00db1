#include "runtime/settings.h"

#include "support/cache.h"
#include "support/numbers.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace heddle {
namespace {

constexpr std::array<std::string_view, 5> device_words{"cpu", "reference", "cuda", "hip", "opencl"};
constexpr unsigned max_worker_threads = 4096;

std::string_view environment_value(const char* variable) {
  const char* value = std::getenv(variable);
  return value ? value : "";
}

Expected<DeviceSelector> parse_selector(std::string_view word) {
  const std::size_t colon = word.find(':');
  if (const auto* known = std::ranges::find(device_words, word.substr(0, colon));
      known != device_words.end()) {
    const auto kind = static_cast<DeviceKind>(known - device_words.begin());
    if (colon == std::string_view::npos)
      return DeviceSelector{.kind = kind};
    if (const auto index = parse_unsigned(word.substr(colon + 1));
        index && kind >= DeviceKind::Cuda)
      return DeviceSelector{.kind = kind, .index = index};
  }
  return user_error(ErrorCode::InvalidDevice,
                    "HEDDLE_DEVICE names an unknown device '{}'; the choices are cpu, reference, "
                    "cuda[:N], hip[:N] and opencl[:N], or several with commas between",
                    word);
}

Expected<std::vector<DeviceSelector>> parse_selectors(std::string_view list) {
  std::vector<DeviceSelector> selectors;
  for (std::size_t start = 0; !list.empty() && start <= list.size();) {
    const std::string_view word = list.substr(start, list.find(',', start) - start);
    selectors.push_back(HEDDLE_TRY(parse_selector(word)));
    start += word.size() + 1;
  }
  return selectors;
}

Expected<std::optional<unsigned>> parse_threads(std::string_view text) {
  const std::optional<unsigned> count = parse_unsigned(text);
  if (text.empty() || (count && *count >= 1 && *count <= max_worker_threads))
    return count;
  return user_error(ErrorCode::InvalidValue,
                    "HEDDLE_THREADS is '{}', but must be a number from 1 to {}", text,
                    max_worker_threads);
}

Expected<InstructionSet> parse_instruction_set(std::string_view text) {
  if (text.empty() || text == "native")
    return InstructionSet::Native;
  if (text == "avx2")
    return InstructionSet::Avx2;
  if (text == "sse4")
    return InstructionSet::Sse4;
  return user_error(ErrorCode::InvalidValue,
                    "HEDDLE_CPU is '{}', but the choices are native, avx2 and sse4", text);
}

Expected<Tuning> parse_tuning(std::string_view text) {
  if (text.empty() || text == "hot")
    return Tuning::Hot;
  if (text == "never")
    return Tuning::Never;
  if (text == "always")
    return Tuning::Always;
  return user_error(ErrorCode::InvalidValue,
                    "HEDDLE_TUNE is '{}', but the choices are hot, never and always", text);
}

Expected<bool> parse_compiling(std::string_view text) {
  if (text.empty() || text == "as-needed" || text == "never")
    return text != "never";
  return user_error(ErrorCode::InvalidValue,
                    "HEDDLE_COMPILE is '{}', but the choices are as-needed and never", text);
}

Expected<bool> parse_strictness(std::string_view text) {
  if (text.empty() || text == "0" || text == "1")
    return text == "1";
  return user_error(ErrorCode::InvalidValue, "HEDDLE_STRICT is '{}', but must be 0 or 1", text);
}

} // namespace

std::string_view name_of(DeviceKind kind) { return device_words[static_cast<std::size_t>(kind)]; }

std::string DeviceSelector::text() const {
  return index ? fmt::format("{}:{}", name_of(kind), *index) : std::string(name_of(kind));
}

Expected<Settings> Settings::from_environment() {
  Settings settings;
  settings.devices = HEDDLE_TRY(parse_selectors(environment_value("HEDDLE_DEVICE")));
  settings.threads = HEDDLE_TRY(parse_threads(environment_value("HEDDLE_THREADS")));
  settings.instruction_set = HEDDLE_TRY(parse_instruction_set(environment_value("HEDDLE_CPU")));
  settings.strict = HEDDLE_TRY(parse_strictness(environment_value("HEDDLE_STRICT")));
  settings.tuning = HEDDLE_TRY(parse_tuning(environment_value("HEDDLE_TUNE")));
  settings.compiling.is_allowed = HEDDLE_TRY(parse_compiling(environment_value("HEDDLE_COMPILE")));
  settings.report_folder = environment_value(report_variable);
  if (const std::string_view task = environment_value(task_variable); task == profile_task)
    settings.profiles = true;
  else if (task == precompile_task)
    settings.compiling.wish_folder = settings.report_folder;
  else if (!task.empty())
    settings.checks = HEDDLE_TRY(CheckSet::parse(task));
  settings.cache_folder = DiskCache::default_folder();
  settings.cuda_driver = environment_value("HEDDLE_CUDA_DRIVER");
  settings.cublas = environment_value("HEDDLE_CUBLAS");
  settings.hip_driver = environment_value("HEDDLE_HIP_DRIVER");
  return settings;
}

} // namespace heddle
