// A kernel on its way from a graph to a plan. It has its loops and steps, but its axes are still
// those of the arrays, with their sizes.
#pragma once

#include "array/graph/node.h"

#include <ranges>

namespace heddle::arrays {

using fusion::Id;

template <class T> auto ids_of(const std::vector<T>& items) {
  return std::views::iota(Id(), static_cast<Id>(items.size()));
}

struct Sketch {
  /// An axis, before any are joined.
  struct Variable {
    Index extent;
    Id loop;
    Id limit = fusion::none; ///< Among the forms.
  };

  struct Form {
    enum class Use : std::uint8_t { Value, Read, Write };

    Index stride(Id variable) const {
      return variable < strides.steps.size() ? strides.steps[variable] : 0;
    }

    Use use;
    Id argument;
    Id step;         ///< None for a limit.
    Node* node;      ///< Whose memory it reads or writes.
    Strides strides; ///< By variable; later ones are left out.
  };

  Id add_argument(std::uint64_t word) {
    arguments.push_back(word);
    return arguments.size() - 1;
  }

  /// Keeps its capacity, for the sake of small arrays.
  void clear() {
    plan.loops.clear();
    plan.axes.clear();
    plan.strides.clear();
    plan.steps.clear();
    variables.clear();
    forms.clear();
    arguments.assign(fusion::first_block_argument + 1, 0);
  }

  fusion::Plan plan;
  std::vector<Variable> variables;
  std::vector<Form> forms;
  std::vector<std::uint64_t> arguments; ///< Addresses are filled in last.
  Index blocks = 0;
};

} // namespace heddle::arrays
