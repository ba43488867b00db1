// What `heddle explain` suggests for each thing that makes a kernel slow.
#pragma once

#include <string_view>

namespace heddle::cpu::advice {

inline constexpr std::string_view scattered_access =
    "let threads that are neighbours in x use neighbouring elements, as a GPU prefers too";
inline constexpr std::string_view ragged_loop =
    "give threads that are neighbours in x a like amount of work";
inline constexpr std::string_view call_by_lanes =
    "only inlined calls are vectorised: turn recursion into a loop, or call a very large function "
    "from one place";
inline constexpr std::string_view operation_by_lanes =
    "keep it out of hot loops, or use plain 32-bit or 64-bit values without 'volatile'";
inline constexpr std::string_view locked_atomic =
    "combine a block's updates in shared memory, where atomics need no lock";
inline constexpr std::string_view divided_warp =
    "move the operation out of divergent code, and give idle lanes a neutral value";
inline constexpr std::string_view variable_array = "give the array a constant size";
inline constexpr std::string_view recursive_wait = "turn the recursion into a loop";

} // namespace heddle::cpu::advice
