#include "device/cpu/crew.h"

#include "support/log.h"

#include <csignal>

namespace heddle::cpu {

Crew::~Crew() {
  {
    const std::scoped_lock lock(mutex_);
    disbanding_ = true;
  }
  called_.notify_all();
  for (std::thread& thread : threads_)
    thread.join();
}

bool Crew::clock_on(int most) {
  for (int awake = awake_; awake < most;)
    if (awake_.compare_exchange_weak(awake, awake + 1))
      return true;
  return false;
}

bool Crew::wake_one(int most) {
  if (!clock_on(most))
    return false;
  std::unique_lock lock(mutex_);
  if (calls_ == sleepers_ && !disbanding_) {
    try {
      threads_.emplace_back(&Crew::serve, this);
      ++sleepers_;
    } catch (const std::system_error& error) {
      log_once(std::string("cannot start another thread: ") + error.what());
      clock_off();
      return false;
    }
  }
  ++calls_;
  lock.unlock();
  called_.notify_one();
  return true;
}

void Crew::serve() {
  ::pthread_setname_np(::pthread_self(), name_);
  // The program's signals are for the program's threads.
  sigset_t blocked;
  ::sigfillset(&blocked);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF})
    ::sigdelset(&blocked, signal);
  ::pthread_sigmask(SIG_SETMASK, &blocked, nullptr);
  settle_in_();

  for (std::unique_lock lock(mutex_);; ++sleepers_) {
    called_.wait(lock, [this] { return calls_ > 0 || disbanding_; });
    if (disbanding_)
      return;
    --calls_;
    --sleepers_;
    lock.unlock();
    shift_();
    lock.lock();
  }
}

} // namespace heddle::cpu
