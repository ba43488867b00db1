#include "device/cpu/signals.h"

#include "device/cpu/executor.h"
#include "device/cpu/machine.h"

#include <algorithm>
#include <csignal>
#include <ucontext.h>

namespace heddle::cpu {
namespace {

constexpr std::array fault_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL};
constexpr int interrupt_signal = SIGILL;
constexpr std::size_t signal_stack_bytes = 256 << 10;

std::array<struct sigaction, NSIG> previous_actions;

/// Does what would have been done had Heddle's handler not been installed.
void pass_on(int signal, siginfo_t* info, void* context) {
  const struct sigaction previous = previous_actions[signal];
  const bool sent = info->si_code <= 0;
  if (previous.sa_handler == SIG_IGN && sent)
    return;
  if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
    // A faulting instruction faults again on return, and so gives a true core dump.
    ::signal(signal, SIG_DFL);
    if (sent)
      ::raise(signal);
    return;
  }
  if (previous.sa_flags & SA_RESETHAND)
    previous_actions[signal].sa_handler = SIG_DFL;
  sigset_t blocked = previous.sa_mask;
  if (!(previous.sa_flags & SA_NODEFER))
    ::sigaddset(&blocked, signal);
  ::pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
  if (previous.sa_flags & SA_SIGINFO)
    previous.sa_sigaction(signal, info, context);
  else
    previous.sa_handler(signal);
}

/// Whether `address` is just after a call in the kernel's code. A saved register may point into
/// that code too.
bool is_return_address(const SharedObject& object, std::uintptr_t address) {
  constexpr int longest_call = 7;
  if (!object.holds_code_at(address) || !object.holds_code_at(address - longest_call))
    return false;
  const auto* next = reinterpret_cast<const std::uint8_t*>(address);
  const bool is_direct = next[-5] == 0xe8;
  return is_direct || std::ranges::any_of(std::array{2, 3, 4, 6, longest_call}, [&](int length) {
           return next[-length] == 0xff && (next[1 - length] >> 3 & 7) == 2;
         });
}

/// The kernel's latest call that has not returned.
HEDDLE_UNWATCHED std::uintptr_t pending_call(const SharedObject& object, const Mapping& stack,
                                             const std::byte* top) {
  const auto* word = reinterpret_cast<const std::uintptr_t*>(
      __builtin_align_up(std::max<const std::byte*>(top, stack.begin()), 8));
  for (; reinterpret_cast<const std::byte*>(word) < stack.end(); ++word)
    if (is_return_address(object, *word))
      return *word - 1;
  return 0;
}

Fault fault_from(const siginfo_t& info, const mcontext_t& machine, const Executor& executor) {
  const auto* top = std::bit_cast<const std::byte*>(machine.gregs[REG_RSP]);
  const auto* address = static_cast<const std::byte*>(info.si_addr);
  const Mapping& stack = executor.running_stack();
  const SharedObject& object = executor.code().object;

  Fault fault{.kind = Fault::Kind::BadAddress,
              .instruction = static_cast<std::uintptr_t>(machine.gregs[REG_RIP])};
  if (info.si_signo == SIGFPE)
    fault.kind = Fault::Kind::BadArithmetic;
  else if (info.si_signo == SIGILL)
    fault.kind = Fault::Kind::BadInstruction;
  else if (top < stack.begin() || stack.is_just_below(address))
    fault.kind = Fault::Kind::StackOverflow;
  else if (info.si_code != SI_KERNEL)
    fault.address = reinterpret_cast<std::uintptr_t>(address);
  if (!object.holds_code_at(fault.instruction))
    fault.instruction =
        executor.service_call ? executor.service_call : pending_call(object, stack, top);
  return fault;
}

/// A handler that called this one, such as ThreadSanitizer's, may have blocked signals until a
/// return that will never come.
[[noreturn]] void abandon_kernel(Executor& executor, const Fault& fault, const ucontext_t& state) {
  ::pthread_sigmask(SIG_SETMASK, &state.uc_sigmask, nullptr);
  executor.abandon(fault);
}

void on_signal(int signal, siginfo_t* info, void* context) {
  if (signal == SIGSEGV && info->si_code > 0 && Mapping::await_sharing())
    return;
  const ucontext_t& state = *static_cast<ucontext_t*>(context);
  const mcontext_t& machine = state.uc_mcontext;
  Executor* executor = Executor::running();
  if (info->si_code == SI_QUEUE && info->si_value.sival_ptr == &previous_actions) {
    // Anywhere but in the kernel's own code, the thread might hold a lock.
    if (executor && executor->code().device.health.has_failed() &&
        executor->code().object.holds_code_at(machine.gregs[REG_RIP]))
      abandon_kernel(*executor, {.kind = Fault::Kind::Interrupted}, state);
  } else if (executor && info->si_code > 0) {
    abandon_kernel(*executor, fault_from(*info, machine, *executor), state);
  } else {
    pass_on(signal, info, context);
  }
}

void install_handlers() {
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  // The handler may leave by switching stacks, which would never unblock a blocked signal.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  for (const int signal : fault_signals)
    ::sigaction(signal, &action, &previous_actions[signal]);
}

} // namespace

void install_signal_handlers() {
  static std::once_flag installed;
  std::call_once(installed, install_handlers);
}

SignalCatcher::SignalCatcher() {
  install_signal_handlers();

  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int signal : fault_signals)
    ::sigaddset(&signals, signal);
  ::pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);

  stack_t existing{};
  ::sigaltstack(nullptr, &existing);
  if (!(existing.ss_flags & SS_DISABLE))
    return;
  if (Expected<Mapping> stack = Mapping::create(signal_stack_bytes, page_bytes)) {
    stack_ = *std::move(stack);
    const stack_t ours{.ss_sp = stack_.begin(), .ss_size = stack_.size()};
    ::sigaltstack(&ours, nullptr);
  }
}

SignalCatcher::~SignalCatcher() {
  stack_t existing{};
  ::sigaltstack(nullptr, &existing);
  const stack_t none{.ss_flags = SS_DISABLE};
  if (existing.ss_sp == stack_.begin())
    ::sigaltstack(&none, nullptr);
}

void SignalCatcher::interrupt() const {
  ::pthread_sigqueue(thread_, interrupt_signal, {.sival_ptr = &previous_actions});
}

} // namespace heddle::cpu
