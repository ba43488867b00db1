// In CUDA any threads may wait for each other anywhere, a barrier does not wait for threads that
// have exited, and a thread may poll for what another will write. OpenCL has only collectives that
// every work-item must reach together. A kernel that needs more becomes a loop of rounds:
//
//   while (any thread is alive) {
//     if (this one may go) run it from where it stopped to its next wait, or to its end;
//     post what it waits for;  barrier;  decide whether it may go;  barrier;
//   }
#pragma once

#include "codegen/common/kernel.h"
#include "codegen/spirv/target.h"

namespace heddle::spirv {

/// Marks where a thread must let others run: before volatile accesses, and in loops that poll.
///
/// Needs: a flat kernel with reducible loops.
void insert_yields(llvm::Function& kernel);

/// A wait for which OpenCL's collectives will not do, if there is one.
const llvm::Instruction* find_need_for_meetings(llvm::Function& kernel, const Abilities& abilities);

/// Needs:  a flat kernel with one return; only shuffles by index.
/// Leaves: no yield or warp operation; plain barriers that whole blocks reach together; calls of
///         the device library, not yet linked; values in allocas.
void lower_to_meetings(codegen::Kernel& kernel, llvm::Value* report_buffer);

} // namespace heddle::spirv
