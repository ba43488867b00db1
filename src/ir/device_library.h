#pragma once

#include "support/bytes.h"
#include "support/error.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>

#include <filesystem>

namespace heddle::ir {

/// The maths functions that are linked into kernels. A call of libm's `f`, or of the intrinsic that
/// stands for it, means the library's `__heddle_math_f`.
class DeviceLibrary {
public:
  static Expected<DeviceLibrary> load(const std::filesystem::path& path);

  /// Whether linking would give the undefined `function` a body.
  bool provides(const llvm::Function& function) const;

  /// Adds what `module` needs, as internal functions.
  Status link_into(llvm::Module& module) const;

private:
  Bytes bitcode_;
  llvm::StringSet<> names_;
};

} // namespace heddle::ir
