#include "device/cpu/scheduler.h"

#include "device/cpu/placement.h"
#include <algorithm>
#include <optional>
#include <xmmintrin.h>

namespace heddle::cpu {
namespace {

using Clock = std::chrono::steady_clock;

/// How long work must stand still before another core takes it up. Looking more often than this
/// would also slow the thread whose cache lines are being read.
constexpr std::chrono::nanoseconds hesitation(1000);
/// How long a thread with nothing to do spins before it sleeps.
constexpr std::chrono::microseconds patience(200);
constexpr std::chrono::milliseconds supervision_period(2);
constexpr int starvation_periods = 10;

void hesitate() {
  for (const auto end = Clock::now() + hesitation; Clock::now() < end;)
    _mm_pause();
}

bool stands_still(const Queue& queue) {
  const std::uint64_t position = queue.completed();
  hesitate();
  return queue.completed() == position;
}

} // namespace

struct Scheduler::Sleeper {
  Marker marker;
  std::condition_variable woken;
  bool asleep = true;
};

/// All the queues at one moment.
struct Scheduler::Survey {
  std::uint64_t progress = 0;
  std::uint64_t ready_progress = 0; ///< Of those that are ready; 0 if none is.
  bool any_busy = false;
};

Scheduler::Scheduler(unsigned cores)
    : cores_(static_cast<int>(cores)),
      workers_(
          "heddle-worker", [this] { work_shift(); }, take_next_place),
      supervisor_("heddle-watch", [this] { supervise_shift(); }) {}

Scheduler::~Scheduler() {
  wait_for_all();
  // The supervisor wakes workers and workers wake the supervisor, so both must be at rest.
  while (workers_.awake() + supervisor_.awake() > 0)
    std::this_thread::sleep_for(patience);
}

Expected<Queue*> Scheduler::acquire_queue() {
  const std::scoped_lock lock(mutex_);
  if (const auto idle = std::ranges::find_if(recycled_, &Queue::is_idle); idle != recycled_.end()) {
    Queue* queue = *idle;
    recycled_.erase(idle);
    return queue;
  }
  Mapping ring = HEDDLE_TRY(Mapping::create(Queue::ring_bytes, 0));
  return newest_ =
             queues_.emplace_back(std::make_unique<Queue>(std::move(ring), newest_, cores_)).get();
}

void Scheduler::recycle_queue(Queue& queue) {
  const std::scoped_lock lock(mutex_);
  recycled_.push_back(&queue);
}

void Scheduler::wait_for_all() {
  for (Queue* queue = newest_; queue; queue = queue->older())
    wait(queue->end());
}

// Running queues

/// The caller is the queue's driver, and is not when this returns.
void Scheduler::drive(Queue& queue, std::uint64_t limit) {
  while (const Command* command = queue.next_command(limit)) {
    const bool shared = command->pieces() > 1 && cores_ > 1;
    queue.start(shared);
    if (shared)
      offer_work();
    queue.run_share();
    if (shared && !queue.leave(true))
      return;
    retire(queue);
  }
  queue.release();
}

/// Joins the queue's open command. False if it has none.
bool Scheduler::assist(Queue& queue, std::uint64_t limit) {
  if (!queue.join())
    return false;
  // A later command might wait for something that the program does only after its own wait.
  const bool wanted = queue.completed() < limit;
  if (wanted) {
    for (std::uint64_t more = std::min<std::uint64_t>(queue.unclaimed_pieces() / 2, 2); more > 0;
         --more)
      workers_.wake_one(worker_budget());
    queue.run_share();
  }
  if (queue.leave(wanted)) {
    retire(queue);
    drive(queue, limit);
  }
  return true;
}

void Scheduler::retire(Queue& queue) {
  queue.retire();
  if (queue.completed() >= queue.wake_position)
    wake_sleepers(queue);
}

// The program's threads

void Scheduler::help_until(Marker marker) {
  ++helping_hosts_;
  std::optional<Clock::time_point> deadline;
  while (!marker.is_reached() && !is_overcrowded()) {
    if (help(marker))
      deadline.reset();
    else if (!deadline)
      deadline = Clock::now() + patience;
    else if (Clock::now() > *deadline)
      break;
  }
  --helping_hosts_;
  if (!marker.is_reached())
    sleep_until(marker);
  else if (find_work())
    offer_work();
}

/// Runs only what the marker depends on. False if that stood still, out of this thread's hands.
bool Scheduler::help(Marker marker) {
  Queue& queue = *marker.queue;
  if (queue.is_ready() && queue.claim()) {
    drive(queue, marker.position);
    return true;
  }
  if (const Marker obstacle = queue.obstacle(); !obstacle.is_reached())
    return marker.is_reached() || help(obstacle);
  return !stands_still(queue) || assist(queue, marker.position);
}

void Scheduler::sleep_until(Marker marker) {
  Sleeper sleeper{.marker = marker};
  std::unique_lock lock(mutex_);
  sleepers_.push_back(&sleeper);
  ++sleeping_hosts_;
  marker.queue->wake_position =
      std::min<std::uint64_t>(marker.queue->wake_position, marker.position);
  lock.unlock();
  if (marker.is_reached())
    wake_sleepers(*marker.queue);
  if (find_work())
    offer_work();
  lock.lock();
  sleeper.woken.wait(lock, [&] { return !sleeper.asleep; });
}

void Scheduler::wake_sleepers(Queue& queue) {
  const std::scoped_lock lock(mutex_);
  std::uint64_t next = Queue::no_limit;
  sleeping_hosts_ -= static_cast<int>(std::erase_if(sleepers_, [&](Sleeper* sleeper) {
    if (sleeper->marker.queue != &queue)
      return false;
    if (!sleeper->marker.is_reached()) {
      next = std::min(next, sleeper->marker.position);
      return false;
    }
    sleeper->asleep = false;
    sleeper->woken.notify_one();
    return true;
  }));
  queue.wake_position = next;
}

// Workers

/// The program is taken to need a core unless it is asleep here.
int Scheduler::worker_budget() const {
  return cores_ - std::max<int>(helping_hosts_, sleeping_hosts_ == 0);
}

bool Scheduler::is_overcrowded() const {
  return workers_.awake() + helping_hosts_ > cores_ && serving_workers_ + helping_hosts_ > cores_;
}

/// Makes sure that some thread will notice new work. On the steady path it only reads.
void Scheduler::offer_work() {
  supervisor_.wake_one(1);
  const int awake = workers_.awake();
  if (awake < cores_ - (sleeping_hosts_ == 0) && awake <= serving_workers_)
    workers_.wake_one(worker_budget());
}

/// The most urgent queue that needs a driver, else the most urgent with an open command.
Queue* Scheduler::find_work() const {
  Queue* best = nullptr;
  std::pair<bool, int> best_rank;
  for (Queue* queue = newest_; queue; queue = queue->older()) {
    const std::pair<bool, int> rank(queue->is_open(), queue->priority);
    if ((rank.first || queue->is_ready()) && (!best || rank <= best_rank)) {
      best = queue;
      best_rank = rank;
    }
  }
  return best;
}

bool Scheduler::serve(Queue& queue) {
  ++serving_workers_;
  bool served = queue.claim();
  if (served)
    drive(queue, Queue::no_limit);
  else
    served = !is_overcrowded() && assist(queue, Queue::no_limit);
  --serving_workers_;
  return served;
}

/// Returns when there has been nothing to do for a while, or the core is needed.
void Scheduler::search_and_serve() {
  std::uint64_t progress = 0;
  auto deadline = Clock::now() + patience;
  do {
    Queue* queue = find_work();
    if (queue && stands_still(*queue) && serve(*queue)) {
      deadline = Clock::now() + patience;
      continue;
    }
    if (!queue)
      hesitate();
    if (Clock::now() < deadline)
      continue;
    // One worker stays while others are getting through work, or each launch would wake it.
    const bool only_searcher = workers_.awake() - serving_workers_ == 1;
    if (const std::uint64_t now = survey().progress;
        std::exchange(progress, now) == now || !only_searcher)
      return;
    deadline = Clock::now() + patience;
  } while (workers_.awake() <= worker_budget());
}

void Scheduler::work_shift() {
  do {
    search_and_serve();
    workers_.clock_off();
  } while (find_work() && workers_.clock_on(worker_budget()));
}

// The supervisor

Scheduler::Survey Scheduler::survey() const {
  Survey all;
  for (const Queue* queue = newest_; queue; queue = queue->older()) {
    all.progress += queue->completed();
    all.ready_progress += queue->is_ready() ? queue->completed() + 1 : 0;
    all.any_busy |= !queue->is_idle();
  }
  return all;
}

void Scheduler::supervise_shift() {
  int starved_for = 0;
  for (Survey before = survey();;) {
    std::this_thread::sleep_for(supervision_period);
    const Survey now = survey();
    const bool stalled = now.progress == before.progress;
    const bool neglected = now.ready_progress != 0 && now.ready_progress == before.ready_progress;
    starved_for = neglected ? starved_for + 1 : 0;
    before = now;

    if (starved_for == starvation_periods) {
      workers_.wake_one(workers_.awake() + 1);
      starved_for = 0;
    } else if ((stalled || neglected) && find_work()) {
      workers_.wake_one(cores_ - helping_hosts_);
    } else if (stalled && !now.any_busy) {
      supervisor_.clock_off();
      if (!survey().any_busy || !supervisor_.clock_on(1))
        return;
    }
  }
}

} // namespace heddle::cpu
