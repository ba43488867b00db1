#include "codegen/cpu/shapes.h"
#include "compiler/parse_ir.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <llvm/IR/InstIterator.h>

namespace heddle::cpu {
namespace {

constexpr GangLayout two_rows{.block = {16, 16, 1}, .columns = 16, .rows = 2};

struct Analysis {
  /// The shape of each argument of @use, as "level" or "level+stride", separated by spaces.
  std::string uses;
  Level step;
  std::size_t slots;
};

Analysis analyse(const std::string& body, bool compact = false) {
  const KernelText text(body);
  const Regions regions(text.function());
  const Shapes shapes(regions, two_rows, compact);
  Analysis analysis{"", shapes.step(), regions.slot_types().size()};
  for (const Region& region : regions.all()) {
    for (const llvm::Instruction& instruction : instructions(*region.function)) {
      const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (!call || call->getCalledOperand()->getName() != "use")
        continue;
      for (const llvm::Value* argument : call->args()) {
        const Shape shape = shapes.of(*argument);
        analysis.uses += analysis.uses.empty() ? "" : " ";
        analysis.uses += std::array{"block", "gang", "row", "lane"}[static_cast<int>(shape.level)];
        analysis.uses += shape.stride == 0 ? "" : fmt::format("{:+}", shape.stride);
      }
    }
  }
  return analysis;
}

TEST(Shapes, RowsAndColumnsAreTrackedApart) {
  EXPECT_EQ(analyse(R"(
    %start = mul i32 %row, %n
    %cell = add i32 %start, %column
    %transposed = mul i32 %column, %n
    %twice = shl i32 %column, 1
    %back = sub i32 %gang, %twice
    call void (...) @use(i32 %n, i32 %start, i32 %cell, i32 %transposed, i32 %back)
    ret void)")
                .uses,
            "block row row+1 lane gang-2");
}

TEST(Shapes, AnAlignedIndexSurvivesMasksShiftsAndComparisons) {
  EXPECT_EQ(analyse(R"(
    %first = shl i32 %gang, 4
    %t = add i32 %first, %column
    %warp = lshr i32 %t, 5
    %lane = and i32 %t, 31
    %pair = and i32 %t, 7
    %low = icmp ult i32 %t, 64
    %odd = icmp ult i32 %t, 65
    %wide = zext i32 %t to i64
    call void (...) @use(i32 %warp, i32 %lane, i32 %pair, i1 %low, i1 %odd, i64 %wide)
    ret void)")
                .uses,
            "gang gang+1 lane gang lane gang+1");
}

TEST(Shapes, AnIndexThatMayWrapIsContiguousOnlyIntoSmallBuffers) {
  const std::string body = R"(
    %i = add i32 %n, %column
    %wide = zext i32 %i to i64
    %in_global = getelementptr inbounds float, ptr %global, i64 %wide
    %in_shared = getelementptr inbounds float, ptr %shared, i64 %wide
    call void (...) @use(i64 %wide, ptr %in_global, ptr %in_shared)
    ret void)";
  EXPECT_EQ(analyse(body).uses, "lane lane block+4");
  EXPECT_EQ(analyse(body, true).uses, "lane block+4 block+4");
}

std::string diamond_on(const std::string& value) {
  return "%c = icmp eq i32 " + value + R"(, 3
          br i1 %c, label %then, label %join
    then: call void (...) @use()
          br label %join
    join: %x = phi i32 [1, %entry], [2, %then]
          call void (...) @use(i32 %x)
          ret void)";
}

TEST(Shapes, APhiIsOnlyAsUniformAsTheBranchAboveIt) {
  EXPECT_EQ(analyse(diamond_on("%n")).uses, "block");
  EXPECT_EQ(analyse(diamond_on("%gang")).uses, "gang");
  EXPECT_EQ(analyse(diamond_on("%row")).uses, "lane");
  EXPECT_EQ(analyse(diamond_on("%column")).uses, "lane");
}

TEST(Shapes, ACounterIsUniformInsideADivergentLoopButNotAfterIt) {
  EXPECT_EQ(analyse(R"(
          br label %loop
    loop: %k = phi i32 [0, %entry], [%next, %loop]
          call void (...) @use(i32 %k)
          %next = add i32 %k, 1
          %more = icmp ult i32 %next, %column
          br i1 %more, label %loop, label %exit
    exit: call void (...) @use(i32 %next)
          ret void)")
                .uses,
            "block lane");
}

TEST(Shapes, ALoadMayDifferBetweenGangsIfItsRegionWritesThere) {
  EXPECT_EQ(analyse(R"(
    %from_shared = load i32, ptr %shared
    %from_global = load i32, ptr %global
    store i32 %column, ptr %shared
    call void (...) @use(i32 %from_shared, i32 %from_global)
    ret void)")
                .uses,
            "gang block");
}

std::string barrier_loop_until(const std::string& bound) {
  return R"(
          br label %loop
    loop: %k = phi i32 [%column, %entry], [%next, %loop]
          %round = phi i32 [0, %entry], [%next_round, %loop]
          call void @__heddle_barrier()
          call void (...) @use(i32 %k, i32 %round)
          %next = add i32 %k, 256
          %next_round = add i32 %round, 1
          %more = icmp ult i32 %next_round, )" +
         bound + R"(
          br i1 %more, label %loop, label %exit
    exit: call void @__heddle_barrier()
          ret void)";
}

TEST(Shapes, SlotsKeepTheirShapesWhileThreadsAreInStep) {
  const Analysis together = analyse(barrier_loop_until("%n"));
  EXPECT_EQ(together.step, Level::Block);
  EXPECT_EQ(together.uses, "block+1 block");
  EXPECT_EQ(analyse(barrier_loop_until("%gang")).uses, "gang+1 gang");
  const Analysis apart = analyse(barrier_loop_until("%column"));
  EXPECT_EQ(apart.step, Level::Lane);
  EXPECT_EQ(apart.uses, "lane lane");
}

TEST(Shapes, CheapValuesAreRecomputedAndExitsKeepTheOthersInStep) {
  const Analysis analysis = analyse(R"(
           %i = add i32 %n, %column
           %loaded = load i32, ptr %global
           %outside = icmp ugt i32 %i, 100
           br i1 %outside, label %leave, label %work
    leave: ret void
    work:  call void @__heddle_barrier()
           call void (...) @use(i32 %i, i32 %loaded)
           ret void)");
  EXPECT_EQ(analysis.slots, 1u);
  EXPECT_EQ(analysis.step, Level::Block);
}

} // namespace
} // namespace heddle::cpu
