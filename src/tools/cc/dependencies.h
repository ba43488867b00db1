// Make rules, in which compilers and linkers list the files that they read.
#pragma once

#include "tools/cc/options.h"

namespace heddle::cc {

/// Appends the prerequisites of the first rule in `rule_file` that `files` lacks.
Status read_prerequisites(const Path& rule_file, Arguments& files);

/// The rule that makes `target`, unless the options name another, from a source and its headers.
std::string make_rule(const DependencyOptions& options, const Path& target, const Arguments& files);

} // namespace heddle::cc
