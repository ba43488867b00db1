#pragma once

#include "device/cpu/crew.h"
#include "device/cpu/queue.h"

namespace heddle::cpu {

/// Decides which threads run which queues.
///
/// A thread that waits for a queue runs it, so workers leave a core free for the program. Work that
/// stays undone for a microsecond draws in a worker, which keeps tiny grids on one core. While
/// there is work, a supervisor looks in now and then: it lends out the program's core if the
/// program is not using it to wait, and adds a thread for a queue that long kernels are starving.
class Scheduler {
public:
  explicit Scheduler(unsigned cores);
  /// Waits for all work.
  ~Scheduler();

  Expected<Queue*> acquire_queue();
  /// The queue's work goes on, and the queue is reused after that.
  void recycle_queue(Queue& queue);
  /// The head of the list of all queues, which only grows.
  Queue* newest_queue() const { return newest_; }

  /// Builds a C at the end of a queue, with `payload` bytes after it. The caller holds the queue's
  /// submission lock.
  template <class C, class... Args> void submit(Queue& queue, std::size_t payload, Args&&... args) {
    const std::size_t footprint = round_up(sizeof(C) + payload, cache_line);
    HEDDLE_ASSERT(footprint <= Queue::max_command_bytes);
    wait(queue.room_for(footprint));
    queue.publish(*new (queue.reserve(footprint)) C(std::forward<Args>(args)...), footprint);
    offer_work();
  }

  void wait(Marker marker) {
    if (!marker.is_reached())
      help_until(marker);
  }
  /// Waits for what has been submitted to any queue.
  void wait_for_all();

private:
  struct Sleeper;
  struct Survey;

  // Running queues.
  void drive(Queue& queue, std::uint64_t limit);
  bool assist(Queue& queue, std::uint64_t limit);
  void retire(Queue& queue);

  // The program's threads.
  void help_until(Marker marker);
  bool help(Marker marker);
  void sleep_until(Marker marker);
  void wake_sleepers(Queue& queue);

  // Workers and their supervisor.
  int worker_budget() const;
  bool is_overcrowded() const;
  void offer_work();
  Queue* find_work() const;
  bool serve(Queue& queue);
  void search_and_serve();
  void work_shift();
  Survey survey() const;
  void supervise_shift();

  const int cores_;
  std::atomic<Queue*> newest_ = nullptr;
  std::atomic<int> sleeping_hosts_ = 0;
  alignas(cache_line) std::atomic<int> helping_hosts_ = 0;
  alignas(cache_line) std::atomic<int> serving_workers_ = 0;

  alignas(cache_line) std::mutex mutex_;
  std::vector<std::unique_ptr<Queue>> queues_;
  std::vector<Queue*> recycled_;
  std::vector<Sleeper*> sleepers_;

  Crew workers_;
  Crew supervisor_;
};

} // namespace heddle::cpu
