#pragma once

#include "protocol/messages.h"
#include "support/error.h"

#include <filesystem>
#include <optional>
#include <vector>

namespace heddle {

enum class DeviceKind : std::uint8_t { Cpu, Reference, Cuda, Hip, OpenCl };

/// The word for it in HEDDLE_DEVICE.
std::string_view name_of(DeviceKind kind);

/// One word of HEDDLE_DEVICE.
struct DeviceSelector {
  DeviceKind kind = DeviceKind::Cpu;
  std::optional<unsigned> index; ///< Without one, every device of the kind.

  std::string text() const;
  bool operator==(const DeviceSelector&) const = default;
};

/// When kernels are compiled again for the arguments that they get.
enum class Tuning : std::uint8_t { Hot, Never, Always };

/// What to do about code that the cache lacks.
struct CompilePolicy {
  bool is_allowed = true;
  /// Unless empty, where to leave a Wish for each kernel that the program uses.
  std::filesystem::path wish_folder;
};

// How `heddle check`, `profile` and `precompile` reach the programs that they start. The task is a
// list of checks, or one of the words below.
inline constexpr const char* report_variable = "HEDDLE_REPORT_FOLDER";
inline constexpr const char* task_variable = "HEDDLE_REPORT_TASK";
inline constexpr const char* profile_task = "profile";
inline constexpr const char* precompile_task = "precompile";

/// What the user chooses through HEDDLE_* variables.
struct Settings {
  std::vector<DeviceSelector> devices; ///< Empty for the default.
  std::optional<unsigned> threads;
  InstructionSet instruction_set = InstructionSet::Native;
  bool strict = false;
  Tuning tuning = Tuning::Hot;
  CompilePolicy compiling;
  CheckSet checks;
  bool profiles = false;
  std::filesystem::path report_folder; ///< Where those leave what they find.
  std::filesystem::path cache_folder;  ///< Empty for no cache.
  std::string cuda_driver;             ///< Empty for the system's.
  std::string hip_driver;              ///< Likewise.
  std::string cublas;                  ///< Likewise, or "none".

  /// An error quotes the variable and its value, and says what would be valid.
  static Expected<Settings> from_environment();
};

} // namespace heddle
