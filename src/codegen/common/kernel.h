#pragma once

#include "ir/device_library.h"
#include "protocol/messages.h"

#include <llvm/IR/Module.h>

namespace heddle::codegen {

/// One kernel on its way to any device's code, alone in a module with all that it calls.
class Kernel {
public:
  /// Needs:  a linked image.
  /// Leaves: the user's own functions, as kernel IR with the image's data layout. Unless it
  ///         `keeps_variables`, debug information has only lines.
  static Expected<Kernel> open(ByteView image_bytes, const std::string& symbol, bool explain,
                               bool keeps_variables = false);

  /// Links the device library in, and corrects what Clang assumed about threads. Shared variables
  /// become declarations.
  Status complete(const ir::DeviceLibrary& library);

  llvm::Module& module() const { return *module_; }
  /// The only function that is visible outside the module.
  llvm::Function& function() const;
  /// Where the kernel is defined, and its name in the source.
  const SourceLocation& location() const { return location_; }
  /// Whether `heddle explain` wants remarks and listings.
  bool is_explained() const { return explain_; }

  /// Records a decision about `instruction`, or about the whole kernel, for `heddle explain`.
  void remark(const llvm::Instruction& instruction, std::string text, std::string_view advice = {});
  void remark(std::string text, std::string_view advice = {});
  void add_listing(Listing listing) { listings_.push_back(std::move(listing)); }
  /// Checks the module after a stage, and keeps its text if `heddle explain` wants it.
  void finish_stage(const char* stage);

  /// In order of line, without repeats.
  std::vector<Remark> take_remarks();
  std::vector<Listing> take_listings() { return std::move(listings_); }

private:
  std::unique_ptr<llvm::LLVMContext> context_;
  std::unique_ptr<llvm::Module> module_;
  SourceLocation location_;
  bool explain_ = false;
  std::vector<Remark> remarks_;
  std::vector<Listing> listings_;
};

} // namespace heddle::codegen
