#pragma once

#include "codegen/common/kernel.h"

namespace heddle::check {

/// Does what Kernel::complete does, and adds the probes that `checks` need. They are ordinary
/// kernel IR, so every front end is checked, and the vectoriser widens them with the rest.
///
/// Needs:  a kernel as its author wrote it, since optimisation exploits the very mistakes sought.
/// Leaves: most calls inlined, and most local variables in registers.
Expected<SiteTable> complete_with_checks(codegen::Kernel& kernel, const ir::DeviceLibrary& library,
                                         CheckSet checks);

} // namespace heddle::check
