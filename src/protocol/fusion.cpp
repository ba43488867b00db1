#include "protocol/fusion.h"

#include "support/digest.h"

#include <algorithm>
#include <array>
#include <fmt/ranges.h>

namespace heddle::fusion {
namespace {

// In the order of Operation.
constexpr auto operation_names = std::to_array<std::string_view>(
    {"astype",   "reinterpret", "where",  "complex",      "real",       "imag",        "random",
     "equal",    "not_equal",   "less",   "less_equal",   "negative",   "abs",         "add",
     "subtract", "multiply",    "divide", "floor_divide", "remainder",  "pow",         "minimum",
     "maximum",  "and",         "or",     "xor",          "left_shift", "right_shift", "floor",
     "ceil",     "trunc",       "round",  "copysign",     "sqrt",       "atan2",       "hypot",
     "exp",      "expm1",       "log",    "log1p",        "log2",       "log10",       "sin",
     "cos",      "tan",         "asin",   "acos",         "atan",       "sinh",        "cosh",
     "tanh",     "asinh",       "acosh",  "atanh",        "argmin",     "argmax"});
static_assert(operation_names.size() == static_cast<std::size_t>(Operation::ArgMax) + 1);

std::string_view name_of_reduction(Operation operation) {
  switch (operation) {
  case Operation::Add: return "sum";
  case Operation::Multiply: return "prod";
  case Operation::Minimum: return "min";
  case Operation::Maximum: return "max";
  case Operation::And: return "all";
  case Operation::Or: return "any";
  default: return name_of(operation);
  }
}

/// Empty for a step that only moves a value.
std::string name_of(const Step& step) {
  switch (step.kind) {
  case Step::Kind::Apply: return std::string(fusion::name_of(step.operation));
  case Step::Kind::Reduce: return std::string(name_of_reduction(step.operation));
  case Step::Kind::Scan: return fmt::format("cumulative_{}", name_of_reduction(step.operation));
  case Step::Kind::Search: return "searchsorted";
  case Step::Kind::TiledLoad: return "transpose";
  case Step::Kind::Load: return step.operands[0] == none ? "" : "take";
  case Step::Kind::Store: return step.operands[1] == none ? "" : "put";
  default: return "";
  }
}

template <class T> std::size_t hash_of(const std::vector<T>& items) {
  static_assert(std::has_unique_object_representations_v<T>);
  return Digest::of(std::as_bytes(std::span(items))).low;
}

} // namespace

std::string_view name_of(Operation operation) {
  return operation_names[static_cast<std::size_t>(operation)];
}

bool Plan::is_by_warps() const { return std::ranges::any_of(loops, &Loop::across_lanes); }

unsigned Plan::span(std::size_t back) const {
  const std::size_t dimension = back + is_by_warps();
  return dimension == 0 ? block_x : dimension == 1 ? block_y : 1;
}

std::string Plan::title() const {
  std::vector<std::string> names;
  for (const Step& step : steps)
    if (std::string name = name_of(step); !name.empty() && std::ranges::count(names, name) == 0)
      names.push_back(std::move(name));
  return names.empty() ? "array: copy" : fmt::format("array: {}", fmt::join(names, ", "));
}

std::size_t Plan::hash() const { return hash_of(steps) ^ hash_of(strides) ^ block_x; }

} // namespace heddle::fusion
