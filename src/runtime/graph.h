#pragma once

#include "runtime/tracked.h"
#include "runtime/work.h"

namespace heddle {

class Graph;

/// What a graph, its copies and its unfinished launches keep alive.
class Attachment {
public:
  virtual ~Attachment() = default;
};

/// With the number of references to each.
using Attachments = std::map<std::shared_ptr<Attachment>, std::uint64_t>;

struct GraphNode : Tracked<GraphNode> {
  GraphNode(Graph& graph, Work work) : graph(graph), work(std::move(work)) {}

  Graph& graph;
  Work work;
  std::vector<GraphNode*> dependencies;
  std::vector<std::unique_ptr<Graph>> bodies;
  std::vector<Graph*> body_addresses;  ///< For APIs that lend the program such a list.
  const GraphNode* original = nullptr; ///< What it is a clone of, which may no longer exist.
  bool is_enabled = true;
};

/// Work, and which of it waits for which. Its owner serialises calls.
class Graph : public Tracked<Graph> {
public:
  /// `holder` is the node whose body it is.
  explicit Graph(GraphNode* holder = nullptr) : holder_(holder) {}

  GraphNode* holder() const { return holder_; }
  /// The graph of its holder; null if it has none.
  const Graph* outer() const { return holder_ ? &holder_->graph : nullptr; }
  /// Whether it is `other`, or a body at any depth in that.
  bool is_within(const Graph& other) const {
    return this == &other || (outer() && outer()->is_within(other));
  }
  const std::vector<std::unique_ptr<GraphNode>>& nodes() const { return nodes_; }

  /// The dependencies are distinct nodes of this graph.
  GraphNode& add(Work work, std::vector<GraphNode*> dependencies);
  void remove(const GraphNode& node);

  /// With its bodies.
  std::unique_ptr<Graph> clone(GraphNode* holder = nullptr) const;
  /// Null if no node, in any body either, is a clone of `original`.
  GraphNode* find_clone_of(const GraphNode* original) const;

  /// Each node after its dependencies, and otherwise as they were added. Fails for a cycle.
  Expected<std::vector<GraphNode*>> order() const;

  std::vector<Condition> conditions; ///< Those that were made for it.
  Attachments attachments;

private:
  GraphNode* holder_;
  std::vector<std::unique_ptr<GraphNode>> nodes_;
};

/// A graph as it was at one moment, ready to launch. Its nodes run one after another.
class ExecutableGraph {
public:
  struct Mismatch {
    enum class Kind : std::uint8_t { Topology, NodeKind };
    Kind kind;
    const GraphNode* node; ///< Of the graph that was offered; null if it has another size.
  };

  static Expected<std::unique_ptr<ExecutableGraph>> create(const Graph& graph);

  /// Its own copy of a node of the graph that it was made from, whose work may be changed.
  GraphNode* find(const GraphNode* original) const { return graph_->find_clone_of(original); }

  /// Takes the work of a graph of the same shape, for later launches.
  std::optional<Mismatch> update(const Graph& graph) { return update(*graph_, graph); }
  /// The same for one of its own nodes' bodies.
  static std::optional<Mismatch> update(Graph& own, const Graph& offered);

  bool uses(const Device& device) const;

  /// Also waits for its own last launch, in whichever stream.
  Status launch(Stream& stream);

private:
  Status prepare(const Graph& graph);
  Status run(const Graph& graph, Stream& stream) const;
  Status branch(const GraphNode& node, const work::Branch& how, Stream& stream) const;

  std::unique_ptr<Graph> graph_;
  std::map<const Graph*, std::vector<GraphNode*>> orders_;
  std::mutex mutex_;
  std::unique_ptr<Event> last_launch_;
  const Device* last_device_ = nullptr;
};

} // namespace heddle
