// The argument buffer: how a kernel's parameters travel from the host to the device.
#pragma once

#include <llvm/IR/Function.h>

#include <vector>

namespace heddle::ir {

/// Each parameter follows the one before, at its natural alignment.
struct ArgumentLayout {
  struct Parameter {
    std::uint32_t offset;
    std::uint32_t size;
  };
  std::vector<Parameter> parameters;
  std::uint32_t bytes = 0;
};

ArgumentLayout lay_out_arguments(const llvm::Function& kernel);

/// Replaces `kernel` by a function whose one parameter points to the argument buffer, which starts
/// on a multiple of `alignment`. Each thread gets its own copy of a struct, which optimisation
/// removes if it is only read.
llvm::Function* read_arguments_from_buffer(llvm::Function& kernel, llvm::Align alignment);

} // namespace heddle::ir
