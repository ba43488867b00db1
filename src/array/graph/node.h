// An array is a handle to a node of a graph. A node's value never changes while anything else can
// see it; evaluation only replaces its recipe by its elements.
#pragma once

#include "array/graph/links.h"
#include "protocol/fusion.h"
#include "runtime/block_pool.h"

namespace heddle::arrays {

class Engine;
struct Spread;
using fusion::Operation;
using NodePointer = std::shared_ptr<Node>;

/// One element as memory would hold it, with a word for each part.
using Element = std::array<std::uint64_t, 2>;

/// A block of a pool, or memory that belongs to something else.
class Memory {
public:
  Memory() = default;
  Memory(BlockPool& pool, std::size_t bytes) : pool_(&pool), block_(check(pool.take(bytes))) {}
  Memory(const std::byte* start, std::shared_ptr<const void> owner)
      : block_{const_cast<std::byte*>(start)}, owner_(std::move(owner)) {}
  Memory(Memory&& other) noexcept { swap(other); }
  Memory& operator=(Memory other) noexcept {
    swap(other);
    return *this;
  }
  ~Memory() {
    if (pool_ && !cudart::Session::is_lost())
      pool_->give_back(block_);
  }

  std::byte* start() const {
    if (pool_ && pool_->has_outlived_reset(block_))
      refuse("this array's elements were lost when its device was reset");
    return block_.start;
  }
  bool is_writable() const { return pool_ != nullptr; }

private:
  void swap(Memory& other) noexcept {
    std::swap(pool_, other.pool_);
    std::swap(block_, other.block_);
    owner_.swap(other.owner_);
  }

  BlockPool* pool_ = nullptr;
  BlockPool::Block block_;
  std::shared_ptr<const void> owner_;
};

/// How a node gets its elements from its operands.
namespace recipe {

/// They lie in its memory, row after row. Every empty node is stored.
struct Stored {
  bool operator==(const Stored&) const = default;
};

struct Constant {
  Element value;
  bool operator==(const Constant&) const = default;
};

/// 0, 1, 2 and so on, row after row.
struct Positions {
  bool operator==(const Positions&) const = default;
};

struct View {
  Links links;
  bool operator==(const View&) const = default;
};

/// To operands of the node's own shape.
struct Apply {
  Operation operation;
  bool operator==(const Apply&) const = default;
};

/// Cuts the operand into windows, and gives a total for each. The last along an axis may be short.
struct Reduce {
  Operation operation;
  Extents window;
  bool is_partial; ///< It is there to be stored, which spreads a long reduction over the device.
  bool operator==(const Reduce&) const = default;
};

/// Runs through each window, starting from that window's element of the second operand.
struct Scan {
  Operation operation;
  Extents window;
  bool operator==(const Scan&) const = default;
};

/// Takes the first operand's elements at the second's offsets.
struct Gather {
  bool operator==(const Gather&) const = default;
};

/// Counts the first operand's sorted keys that are below each of the second's.
struct Search {
  bool operator==(const Search&) const = default;
};

/// Puts the first operand's elements where the strides say, plus the offsets of any second operand,
/// unless those are negative.
struct Scatter {
  Strides strides;
  std::byte* target; ///< Null for the node's own memory, which it then fills.
  bool operator==(const Scatter&) const = default;
};

/// The operand's elements, which must be stored before they are read.
struct Copy {
  bool operator==(const Copy&) const = default;
};

} // namespace recipe

using Recipe = std::variant<recipe::Stored, recipe::Constant, recipe::Positions, recipe::View,
                            recipe::Apply, recipe::Reduce, recipe::Scan, recipe::Gather,
                            recipe::Search, recipe::Scatter, recipe::Copy>;

/// What it costs to leave a graph unevaluated. A part that is reached twice may count twice.
struct Burden {
  Index nodes = 1;
  Index held_bytes = 0;
  Index largest_source = 0; ///< In elements.
};

/// Notes on a node, for the length of one walk through a graph.
struct Visit {
  std::uint64_t walk = 0;
  Node* twin = nullptr; ///< An equal node that was met earlier.
  Node* first_user = nullptr;
  Node* next_user = nullptr;
  long references = 0; ///< From the nodes of this walk.
  float cost = 0;      ///< Of an element, in simple operations.
  fusion::Id last_use = fusion::none;
  bool has_reduction = false;
  bool is_listed = false;
  bool is_root = false;
  bool survives = false; ///< Whether anything can need it once the roots are stored.
};

/// All but its first four members are guarded by its engine's mutex.
struct Node : std::enable_shared_from_this<Node> {
  Node(Engine& engine, Dtype type, Extents shape)
      : engine(engine), type(type), shape(std::move(shape)), size(size_of(this->shape)) {}

  template <class R> const R* as() const { return std::get_if<R>(&recipe); }
  bool is_stored() const { return as<recipe::Stored>(); }
  /// Whether it is made by a kernel of its own, which others only read.
  bool is_barrier() const {
    return as<recipe::Scan>() || as<recipe::Scatter>() || as<recipe::Copy>() ||
           (as<recipe::Reduce>() && as<recipe::Reduce>()->is_partial);
  }
  /// Whether reading it again would repeat any work.
  bool is_computed() const { return operands[0] && !as<recipe::View>(); }
  Index bytes() const { return size * static_cast<Index>(itemsize(type)); }

  auto sources() {
    return std::span(operands).first(std::ranges::find(operands, nullptr) - operands.begin());
  }

  void store(Memory elements) {
    memory = std::move(elements);
    recipe = recipe::Stored();
    operands = {};
    burden = {1, bytes(), size};
  }

  Engine& engine;
  const Dtype type;
  const Extents shape;
  const Index size;

  std::shared_ptr<Spread> spread; ///< If it is distributed. It then has no recipe or memory.
  Recipe recipe;
  std::array<NodePointer, 3> operands;
  Memory memory;
  Burden burden;
  std::uint64_t computed_in = 0; ///< The first evaluation that computed it without keeping it.
  Visit visit;
};

/// The way into an Array.
struct Graph {
  static const NodePointer& pointer(const Array& array) {
    if (!array.node_)
      refuse("this array has no value; it was never given one, or has been moved from");
    return array.node_;
  }
  static bool has_value(const Array& array) { return array.node_ != nullptr; }
  static NodePointer take(Array& array) { return std::move(array.node_); }
  static Array wrap(NodePointer node) {
    Array array;
    array.node_ = std::move(node);
    return array;
  }
};

inline Node& node_of(const Array& array) { return *Graph::pointer(array); }
inline const Extents& shape_of(const Array& array) { return node_of(array).shape; }
inline Engine& engine_of(const Array& array) { return node_of(array).engine; }

} // namespace heddle::arrays
