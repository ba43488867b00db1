#pragma once

#include <sched.h>

#include <vector>

namespace heddle::cpu {

/// The processors that each worker should keep to, so that it stays near the memory that it has
/// touched. Workers take the machine's NUMA nodes in turn, as hwloc describes them, and a node gets
/// as many as it has processors in `allowed`.
///
/// Empty if there is no choice to make, or no hwloc.
std::vector<cpu_set_t> plan_placement(const cpu_set_t& allowed);

/// Keeps the calling thread to the next place of the plan for this process.
void take_next_place();

} // namespace heddle::cpu
