#include "codegen/cpu/flow.h"
#include "compiler/parse_ir.h"

#include <gtest/gtest.h>

#include <set>

namespace heddle::cpu {
namespace {

using Names = std::set<std::string>;

class Graph {
public:
  explicit Graph(const std::string& body) : text_(body), flow_(text_.function()) {}

  const FlowNode& node(llvm::StringRef name) const {
    return flow_.node_of(*llvm::find_if(
        text_.function(), [&](const llvm::BasicBlock& block) { return block.getName() == name; }));
  }
  Spread spread(llvm::StringRef name) const { return FlowGraph::spread_from(node(name)); }
  Names joins(llvm::StringRef name) const { return names(spread(name).joins); }
  Names deciders(llvm::StringRef name) const { return names(FlowGraph::deciders_of(node(name))); }

private:
  static Names names(llvm::ArrayRef<const FlowNode*> nodes) {
    Names found;
    for (const FlowNode* each : nodes)
      found.insert(each->block->getName().str());
    return found;
  }

  KernelText text_;
  FlowGraph flow_;
};

TEST(Flow, TheArmsOfADiamondMeetOnceAndAllThreadsComeThere) {
  const Graph graph(R"(
          br i1 poison, label %left, label %right
    left:  br label %join
    right: br label %join
    join:  br label %after
    after: ret void)");
  EXPECT_EQ(graph.joins("entry"), Names{"join"});
  EXPECT_EQ(graph.deciders("left"), Names{"entry"});
  EXPECT_EQ(graph.deciders("join"), Names{});
}

TEST(Flow, AShortCircuitConditionHasTwoJoins) {
  const Graph graph(R"(
            br i1 poison, label %second, label %else
    second: br i1 poison, label %then, label %else
    then:   br label %join
    else:   br label %join
    join:   ret void)");
  EXPECT_EQ(graph.joins("entry"), (Names{"else", "join"}));
  EXPECT_EQ(graph.joins("second"), Names{"join"});
  EXPECT_EQ(graph.deciders("else"), (Names{"entry", "second"}));
}

TEST(Flow, AnEarlyReturnNeverJoins) {
  const Graph graph(R"(
           br i1 poison, label %leave, label %work
    leave: ret void
    work:  ret void)");
  EXPECT_EQ(graph.joins("entry"), Names{});
}

TEST(Flow, ABranchSplitsItsLoopOnlyIfItsArmsDoNotMeetBeforeAnExit) {
  const Graph graph(R"(
            br label %header
    header: br i1 poison, label %side, label %test
    side:   br label %test
    test:   br i1 poison, label %break, label %latch
    break:  br i1 poison, label %exit, label %latch
    latch:  br label %header
    exit:   ret void)");
  EXPECT_FALSE(graph.spread("header").splits_loop);
  EXPECT_TRUE(graph.spread("test").splits_loop);
  EXPECT_TRUE(graph.spread("break").splits_loop);
}

TEST(Flow, AnExitFromTwoLoopsBelongsToBoth) {
  const Graph graph(R"(
           br label %outer
    outer: br label %inner
    inner: br i1 poison, label %exit, label %step
    step:  br i1 poison, label %inner, label %latch
    latch: br label %outer
    exit:  ret void)");
  const FlowNode& inner_loop = *graph.node("inner").loop;
  EXPECT_EQ(inner_loop.edges.size(), 2u);
  EXPECT_TRUE(FlowGraph::spread_from(inner_loop).splits_loop);
  EXPECT_EQ(graph.node("exit").parent, inner_loop.loop);
}

} // namespace
} // namespace heddle::cpu
