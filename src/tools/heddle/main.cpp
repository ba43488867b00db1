// The `heddle` command. Under the name `nvcc` it is `heddle cc`.

#include "protocol/checks.h"
#include "protocol/jobs.h"
#include "tools/cc/driver.h"
#include "tools/cc/toolkit.h"
#include "tools/cc/words.h"
#include "tools/heddle/check.h"
#include "tools/heddle/devices.h"
#include "tools/heddle/explain.h"
#include "tools/heddle/job.h"
#include "tools/heddle/mpirun.h"
#include "tools/heddle/precompile.h"
#include "tools/heddle/profile.h"
#include "tools/heddle/run.h"
#include "tools/heddle/stand_ins.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <csignal>
#include <fmt/ranges.h>

namespace heddle {
namespace {

/// Makes a bad value CLI11's error, which names the option.
template <class T> T valid_for(const char* option, Expected<T> value) {
  if (!value)
    throw CLI::ValidationError(option, value.error().message);
  return *std::move(value);
}

void add_precompile_options(CLI::App& command, PrecompileOptions& options) {
  const auto add_targets = [&options](const Arguments& lists) {
    for (const std::string& list : lists)
      for (const std::string& name : cc::split_list(list))
        options.targets.push_back(valid_for("--target", parse_target(name)));
  };
  const auto add_blocks = [&options](const Arguments& shapes) {
    for (const std::string& shape : shapes)
      options.blocks.push_back(valid_for("--block", parse_block(shape)));
  };
  command
      .add_option_function<Arguments>("--target", add_targets,
                                      "What to compile for, with commas between; see 'explain'")
      ->allow_extra_args(false)
      ->default_str("cpu");
  command
      .add_option_function<Arguments>("--block", add_blocks,
                                      "A block shape, X[,Y[,Z]], that gets faster code on a CPU")
      ->allow_extra_args(false);
  command.add_flag("--run", options.runs,
                   "Run the program, to learn its shapes and the kernels that it makes or loads");
  command.footer("heddle precompile [OPTION...] FILE...\n"
                 "heddle precompile [OPTION...] --run PROGRAM [ARGUMENT...]");
}

void add_explain_options(CLI::App& command, ExplainOptions& options) {
  const auto set_target = [&options](const std::string& name) {
    options.target = valid_for("--target", parse_target(name));
  };
  const auto set_block = [&options](const std::string& text) {
    options.block = valid_for("--block", parse_block(text));
  };
  command
      .add_option_function<std::string>("--target", set_target,
                                        fmt::format("What to compile for: {}", target_names))
      ->default_str("cpu");
  command.add_option_function<std::string>("--block", set_block, "The block's shape, X[,Y[,Z]]")
      ->default_str("256");
  command.add_option("--kernel", options.kernel, "Only kernels whose names contain this");
  command.add_option("--check", options.checks,
                     "Compile for the CPU as 'heddle check --only' does");
  command.add_option("--emit", options.listing_folder, "Write IR and assembly to this folder");
}

/// All that follows the program's name is the program's own.
CLI::App* add_observer(CLI::App& app, const std::string& name, const char* description) {
  CLI::App* command = app.add_subcommand(name, description)->prefix_command();
  command->footer(
      fmt::format("heddle {0} [-n RANKS] [OPTION...] PROGRAM [ARGUMENT...]\n"
                  "heddle {0} [-n RANKS] [OPTION...] [FLAG...] FILE... [-- ARGUMENT...]",
                  name));
  return command;
}

void add_check_options(CLI::App& command, CheckOptions& options) {
  command.add_option(
      "--only", options.kinds,
      fmt::format("What to look for, with commas between: {}; or memory, for the first five",
                  fmt::join(check_names, ", ")));
  command
      .add_option("--suppressions", options.suppression_files,
                  "A file of KINDS:PATTERN lines to pass over")
      ->allow_extra_args(false);
  command.add_option("--sarif", options.sarif_file,
                     "Also write the findings to this file, in SARIF");
}

Expected<int> as_exit_status(const Status& status) {
  return status.map([] { return 0; });
}

Expected<int> dispatch(Arguments arguments) {
  const std::optional<int> ranks = HEDDLE_TRY(take_rank_count(arguments));
  if (ranks && arguments.front() == "run")
    return as_exit_status(run_on_ranks(*ranks, {arguments.begin() + 1, arguments.end()}));
  // nvcc's flags follow other rules than CLI11's, and a program's arguments follow none.
  if (!arguments.empty() && arguments.front() == "cc")
    return cc::drive({arguments.begin() + 1, arguments.end()});
  if (arguments.size() >= 3 && arguments.front() == "--image")
    return as_exit_status(
        build_image(arguments[1], arguments[2], {arguments.begin() + 3, arguments.end()}));
  if (arguments.size() == 2 && arguments.front() == job_flag)
    return as_exit_status(do_job(arguments[1]));
  if (arguments.size() >= 2 && arguments.front() == "run") {
    const auto first = arguments.begin() + 1 + (arguments[1] == "--");
    if (first != arguments.end() && names_program(*first))
      return as_exit_status(become_program({first, arguments.end()}));
  }
  const auto dashes = std::ranges::find(arguments, "--");
  const Arguments tail(dashes, arguments.end());
  const Arguments program_arguments(tail.begin() + !tail.empty(), tail.end());
  arguments.erase(dashes, arguments.end());

  CLI::App app("Heddle runs CUDA and parallel C++ on processors and GPUs.", "heddle");
  app.set_version_flag("--version", "heddle " HEDDLE_VERSION);
  app.require_subcommand(0, 1);
  CLI::App* run =
      app.add_subcommand("run", "Run a program on Heddle, building it first if it is source");
  run->allow_extras()->footer("heddle run [-n RANKS] PROGRAM [ARGUMENT...]\n"
                              "heddle run [-n RANKS] [FLAG...] FILE... [-- ARGUMENT...]\n"
                              "The flags are those of 'heddle cc'.");
  app.add_subcommand("cc", "Compile and link, with nvcc's flags");
  CLI::App* toolkit = app.add_subcommand("toolkit", "Print a folder that stands in for CUDA's");
  CLI::App* devices = app.add_subcommand("devices", "List the devices, and which is the default");
  CLI::App* explain_command = app.add_subcommand("explain", "Say how each kernel is compiled");
  explain_command->allow_extras()->footer("heddle explain [OPTION...] [FLAG...] FILE...\n"
                                          "The flags are those of 'heddle cc'.");
  ExplainOptions explain_options;
  add_explain_options(*explain_command, explain_options);

  CLI::App* check = add_observer(app, "check", "Run a program, and find the bugs in its kernels");
  CheckOptions check_options;
  add_check_options(*check, check_options);

  CLI::App* profile =
      add_observer(app, "profile", "Run a program, and time its kernels and copies");
  std::string timeline_file = "heddle-profile.json";
  profile->add_option("--timeline", timeline_file, "Where to write the timeline")
      ->capture_default_str();

  CLI::App* precompile_command =
      app.add_subcommand("precompile", "Fill the cache, so that a deployed program never compiles")
          ->prefix_command();
  PrecompileOptions precompile_options;
  add_precompile_options(*precompile_command, precompile_options);

  try {
    std::ranges::reverse(arguments); // As CLI11 wants them.
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  if (*run)
    return as_exit_status(build_and_run(run->remaining(), program_arguments));
  const auto words_of = [&](const CLI::App* command) {
    Arguments words = command->remaining();
    words.insert(words.end(), tail.begin(), tail.end());
    return words;
  };
  if (*check)
    return check_program(check_options, words_of(check), ranks);
  if (*profile)
    return profile_program(timeline_file, words_of(profile), ranks);
  if (*precompile_command)
    return as_exit_status(precompile(precompile_options, words_of(precompile_command)));
  if (!program_arguments.empty())
    return user_error(ErrorCode::InvalidValue,
                      "only run, check, profile and precompile take arguments after '--'");
  if (*explain_command) {
    explain_options.compiler_arguments = explain_command->remaining();
    return as_exit_status(explain(explain_options));
  }
  if (*devices)
    return as_exit_status(list_devices());
  if (*toolkit) {
    fmt::print("{}\n", cc::toolkit_folder().string());
    return 0;
  }
  fmt::print(stderr, "{}", app.help());
  return 2;
}

void report(const Error& error) {
  if (error.code != ErrorCode::CompileFailed)
    fmt::print(stderr, "heddle: error: {}\n", error.message);
  else if (!error.message.empty())
    fmt::print(stderr, "{}{}", error.message, error.message.ends_with('\n') ? "" : "\n");
}

} // namespace
} // namespace heddle

int main(int argc, char** argv) {
  std::signal(SIGCHLD, SIG_DFL); // If it is ignored, no child's status can be had.
  heddle::Arguments arguments(argv + 1, argv + argc);
  if (std::filesystem::path(argv[0]).filename() == "nvcc")
    arguments.insert(arguments.begin(), "cc");
  return heddle::dispatch(std::move(arguments)).map_error(heddle::report).value_or(1);
}
