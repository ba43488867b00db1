#pragma once

#include "protocol/checks.h"

#include <llvm/IR/IRBuilder.h>

namespace heddle::check {

/// What a probe passes. Null is for what its site does not use.
struct Operands {
  llvm::Value* address = nullptr;
  llvm::Value* value = nullptr;
  llvm::Value* taint = nullptr;
};

/// Emits probes, and keeps the table of their sites.
class Prober {
public:
  explicit Prober(CheckSet checks) : checks_(checks) {}

  CheckSet checks() const { return checks_; }

  /// Gives the number of a site that has no probe.
  std::uint32_t add_site(Site site, const llvm::DebugLoc& line);

  /// Gives the taint that the probe returns.
  llvm::Value* probe(llvm::IRBuilderBase& builder, Site site, Operands operands = {});

  /// The same, but gives no taint if `condition` holds. This splits the builder's block.
  llvm::Value* probe_unless(llvm::Value* condition, llvm::IRBuilderBase& builder, Site site,
                            Operands operands);
  /// The probe runs just before `instruction`, if `condition` holds.
  void probe_if(llvm::Value* condition, llvm::Instruction& instruction, Site site,
                Operands operands = {});

  /// Numbers the probes, now that inlining has given each its own stack of calls.
  SiteTable finish(llvm::Module& module);

private:
  std::uint32_t frame_of(const llvm::DILocation* line);

  CheckSet checks_;
  SiteTable table_{.frames = {Frame()}};
  std::vector<Site> drafts_;
  llvm::DenseMap<const llvm::DILocation*, std::uint32_t> frames_;
};

} // namespace heddle::check
