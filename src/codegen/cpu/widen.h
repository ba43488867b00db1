// Turns one scalar instruction into what a gang does for it. There is a file for each family.
//
// A lane that is off must not load, store or trap. Anything that has no vector form runs lane by
// lane, so one odd instruction never costs the whole kernel.
#pragma once

#include "codegen/cpu/gang_builder.h"

namespace heddle::cpu {

/// Emits any instruction but a phi, a terminator or a marker, and defines its value.
void widen(GangBuilder& gang, llvm::Instruction& instruction);

/// A copy of `instruction` on other operands, without the metadata that held for one thread.
llvm::Instruction* emit_copy(GangBuilder& gang, const llvm::Instruction& instruction,
                             llvm::ArrayRef<llvm::Value*> operands);
llvm::Value* widen_lane_by_lane(GangBuilder& gang, llvm::Instruction& instruction);

/// The bases of a pure instruction whose result does not vary.
Parts widen_bases(GangBuilder& gang, llvm::Instruction& instruction);
/// A pure instruction whose result varies. Null if it has no vector form.
llvm::Value* widen_arithmetic(GangBuilder& gang, llvm::Instruction& instruction);

Parts widen_load(GangBuilder& gang, llvm::LoadInst& load);
void widen_store(GangBuilder& gang, llvm::StoreInst& store);
void widen_prefetch(GangBuilder& gang, llvm::CallInst& marker);

/// A load or a store of 16 bytes, as bundle_accesses leaves them.
llvm::Value* widen_bundle(GangBuilder& gang, llvm::Instruction& access);

/// An atomicrmw or a cmpxchg.
llvm::Value* widen_atomic(GangBuilder& gang, llvm::Instruction& atomic);

// These need gangs that are warps.
llvm::Value* widen_warp_operation(GangBuilder& gang, llvm::CallInst& call);
llvm::Value* widen_probe(GangBuilder& gang, llvm::CallInst& call);

} // namespace heddle::cpu
