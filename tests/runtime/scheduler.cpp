#include "device/cpu/scheduler.h"
#include "device/cpu/commands.h"

#include <gtest/gtest.h>

#include "device/cpu/placement.h"
#include <algorithm>
#include <latch>

namespace heddle::cpu {
namespace {

class ForEachPiece final : public Command {
public:
  ForEachPiece(std::uint64_t pieces, std::function<void(std::uint64_t)> body)
      : Command(pieces), body_(std::move(body)) {}

  void run(Share& share) override {
    for (Share::Run run = share.claim(); run.count > 0; run = share.claim())
      for (std::uint64_t piece = run.first; piece < run.first + run.count; ++piece)
        body_(piece);
  }

private:
  std::function<void(std::uint64_t)> body_;
};

/// The parameter is the number of cores. A broken promise of progress shows as a hang.
struct Scheduling : testing::TestWithParam<unsigned> {
  Queue& new_queue() { return *scheduler.acquire_queue().value(); }

  void submit(Queue& queue, std::uint64_t pieces, std::function<void(std::uint64_t)> body,
              std::size_t payload = 0) {
    const std::scoped_lock lock(queue.submission);
    scheduler.submit<ForEachPiece>(queue, payload, pieces, std::move(body));
  }

  Scheduler scheduler{GetParam()};
};

TEST_P(Scheduling, RunsEveryPieceOnceAndCommandsInOrder) {
  // The payloads wrap round the ring many times, and often fill it.
  const auto use_a_queue = [this] {
    Queue& queue = new_queue();
    std::atomic<std::uint64_t> done = 0;
    std::uint64_t before = 0;
    for (std::uint64_t command = 0; command < 3000; ++command) {
      const std::uint64_t pieces = 1 + command * command % 97;
      const std::uint64_t after = before + pieces * (pieces + 1) / 2;
      const auto body = [&done, before, after](std::uint64_t piece) {
        const std::uint64_t seen = done.fetch_add(piece + 1);
        ASSERT_TRUE(seen >= before && seen < after);
      };
      submit(queue, pieces, body, command % 500 == 0 ? 100000 : command);
      before = after;
      if (command % 701 == 0)
        scheduler.wait(queue.end());
    }
    scheduler.wait(queue.end());
    EXPECT_EQ(done, before);
  };
  const std::array<std::jthread, 3> threads{std::jthread(use_a_queue), std::jthread(use_a_queue),
                                            std::jthread(use_a_queue)};
}

TEST_P(Scheduling, WorksWhileNobodyWaits) {
  std::latch done(100);
  submit(new_queue(), 100, [&](std::uint64_t) { done.count_down(); });
  done.wait();
  scheduler.wait_for_all();
}

TEST_P(Scheduling, SpreadsAsManyPiecesAsCoresOverAllOfThem) {
  std::latch together(GetParam());
  submit(new_queue(), GetParam(), [&](std::uint64_t) { together.arrive_and_wait(); });
  scheduler.wait_for_all();
  EXPECT_TRUE(together.try_wait());
}

TEST_P(Scheduling, StarvesNoQueueThoughEveryCoreIsTaken) {
  std::latch together(GetParam() + 2);
  for (unsigned count = 0; count < GetParam() + 2; ++count)
    submit(new_queue(), 1, [&](std::uint64_t) { together.arrive_and_wait(); });
  scheduler.wait_for_all();
  EXPECT_TRUE(together.try_wait());
}

TEST_P(Scheduling, AWaitRunsNothingPastItsMarker) {
  Queue& queue = new_queue();
  std::latch returned(1);
  submit(queue, 4, [](std::uint64_t) {});
  const Marker first = queue.end();
  submit(queue, 4, [&](std::uint64_t) { returned.wait(); });
  scheduler.wait(first);
  EXPECT_FALSE(queue.is_idle());
  returned.count_down();
  scheduler.wait_for_all();
}

TEST_P(Scheduling, QueuesTakeTurnsThroughMarkers) {
  const std::array queues{&new_queue(), &new_queue()};
  std::vector<int> order;
  for (int turn = 0; turn < 5000; ++turn) {
    Queue& queue = *queues[turn % 2];
    scheduler.submit<WaitCommand>(queue, 0, queues[1 - turn % 2]->end());
    submit(queue, 1, [&order, turn](std::uint64_t) { order.push_back(turn); });
  }
  scheduler.wait(queues[1]->end());
  EXPECT_EQ(order.size(), 5000U);
  EXPECT_TRUE(std::ranges::is_sorted(order));
}

INSTANTIATE_TEST_SUITE_P(Cores, Scheduling, testing::Values(1U, 2U, 5U, 128U));

/// Claims a run, and counts each of its pieces.
Share::Run take(Share& share, std::vector<int>& runs) {
  const Share::Run run = share.claim();
  for (std::uint64_t piece = run.first; piece < run.first + run.count; ++piece)
    ++runs[piece];
  return run;
}

TEST(Sharing, AnIdleThreadStealsWhatABusyOneHasNotBegun) {
  constexpr std::uint64_t count = 1'000'000;
  Pieces pieces(2);
  Share busy(pieces, count), idle(pieces, count);
  std::vector<int> runs(count);

  for (Share::Run run = take(busy, runs);
       run.first + run.count == pieces.claimed() && run.count > 0;)
    run = take(busy, runs);
  while (take(idle, runs).count > 0) {
  }
  EXPECT_EQ(busy.claim().count, 0);
  EXPECT_EQ(runs, std::vector(count, 1));
}

TEST(Sharing, PiecesInAnyOrderStartInSectionsAndAllGoOut) {
  constexpr std::uint64_t count = 1001;
  Pieces pieces(3);
  for (int command = 0; command < 2; ++command, pieces.reset()) {
    Share first(pieces, count), second(pieces, count);
    first.claim_in_any_order();
    second.claim_in_any_order();
    std::vector<int> runs(count);
    const std::uint64_t starts[] = {take(first, runs).first, take(second, runs).first};
    EXPECT_GE(std::max(starts[0], starts[1]) - std::min(starts[0], starts[1]), count / 3);
    while (take(first, runs).count > 0) {
    }
    EXPECT_EQ(runs, std::vector(count, 1));
  }
}

TEST(Placement, WorkersTakeTheNodesInTurnWhileTheyHaveRoom) {
  ::setenv("HWLOC_SYNTHETIC", "numa:4 core:32 pu:1", 1);
  cpu_set_t allowed{};
  for (const int processor : {0, 1, 2, 64, 96, 97})
    CPU_SET(processor, &allowed);
  std::vector<int> sizes;
  for (const cpu_set_t& place : plan_placement(allowed))
    sizes.push_back(CPU_COUNT(&place));
  ::unsetenv("HWLOC_SYNTHETIC");
  EXPECT_EQ(sizes, std::vector({3, 1, 2, 3, 2, 3}));
}

} // namespace
} // namespace heddle::cpu
