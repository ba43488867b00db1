#pragma once

#include "array/fuser/sketch.h"
#include "array/fuser/survey.h"

namespace heddle::arrays {

/// Sketches one kernel that stores all the roots. Views become changes of index, reductions become
/// loops, and each value is computed in the outermost loop that can.
///
/// Needs: a survey of the roots, whose shapes differ only in axes of extent 1.
/// Gives: null, or else a node that should be stored first, since fusing it would repeat its work.
Node* lower(std::span<Node* const> roots, const Nodes& surveyed, Sketch& sketch);

} // namespace heddle::arrays
