#pragma once

#include "checker/checker.h"

namespace heddle::checker {

// Each is for a copy or a fill that is about to run.
void track(Checker& checker, std::shared_ptr<const Operation> operation, const Copy& copy);
void track(Checker& checker, std::shared_ptr<const Operation> operation, const Fill& fill);

} // namespace heddle::checker
