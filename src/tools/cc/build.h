// The steps of a build. A source with kernels takes three:
//
//   Clang's device pass -> bitcode -> heddle-compile -> image -> Clang's host pass -> object
#pragma once

#include "protocol/compile_process.h"
#include "support/scratch_folder.h"
#include "tools/cc/clang.h"
#include "tools/cc/options.h"

#include <memory>

namespace heddle::cc {

/// A CompileFailed error from any step holds complete diagnostics, or nothing if a tool has
/// already printed them.
class Build {
public:
  /// Checks the inputs and the tools, and makes a folder for intermediate files.
  static Expected<std::unique_ptr<Build>> start(Options options);
  Build(const Build&) = delete;
  Build& operator=(const Build&) = delete;

  const Options& options() const { return options_; }
  CompileProcess& compiler() { return compiler_; }

  /// A new name for a file that lasts as long as the build.
  Path intermediate(const Path& source, std::string_view suffix);

  /// Every file that the steps so far have read, as far as the dependency options ask.
  const Arguments& files_read() const { return files_read_; }

  Status preprocess(const Input& source, const Path& output);
  /// These two give the source and its headers, as far as the dependency options ask.
  Expected<Arguments> scan(const Input& source);
  Expected<Arguments> compile(const Input& source, const Path& object);
  /// The first two steps alone, with more `flags` for Clang.
  Expected<ImageReply> compile_image(const Input& source, const Arguments& flags, bool relocatable);
  /// For a source, what the option `device_format` asks for. Gives the files read, as `compile`
  /// does.
  Expected<Arguments> compile_device_code(const Input& source, const Path& output);
  /// Joins the device code of all inputs into one image.
  Status link_device_code(const Path& output);
  /// Gives every input as something to link, in order.
  Expected<Arguments> compile_all();
  Status link(const Arguments& objects, const Path& output);

  /// Prints or runs a command, as the options say.
  Status perform(const Command& command);

private:
  explicit Build(Options options) : options_(std::move(options)) {}

  Status run_pass(const Input& source, Pass pass, const Arguments& flags, Arguments& files);
  Expected<ImageReply> make_image(const Input& source, Arguments flags, bool relocatable,
                                  Arguments& files);
  Expected<Bytes> make_device_code(const Input& source, Arguments& files);
  Expected<Arguments> compile_as_given(const Input& source, const Path& object);

  Status save(const Path& file, ByteView contents) const;
  /// In a dry run, the answer is empty.
  template <class Request> Expected<typename Request::Reply> ask(Request request);
  Expected<Bytes> load(const Path& file) const;

  DeferredInterrupts interrupts_;
  Options options_;
  CompileProcess compiler_;
  std::optional<ScratchFolder> scratch_;
  Path folder_; ///< That one, or the one that --keep names.
  unsigned intermediates_ = 0;
  int last_status_ = 0; ///< Of a command.
  Arguments files_read_;
};

} // namespace heddle::cc
