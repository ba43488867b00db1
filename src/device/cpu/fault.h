#pragma once

#include "device/cpu/kernel.h"

namespace heddle::cpu {

/// Why a kernel stopped early. It is plain data, since a signal handler fills it in.
struct Fault {
  enum class Kind : std::uint8_t {
    BadAddress,
    StackOverflow,
    BadArithmetic,
    BadInstruction,
    Trap,
    Assertion,
    BadFree,
    Deadlock,
    NoWorkingMemory,
    Interrupted, ///< Because another block had a fault.
  };

  struct Assertion {
    const char* condition = nullptr;
    const char* file = nullptr;
    std::uint32_t line = 0;
    const char* function = nullptr;
  };

  Kind kind = Kind::Trap;
  std::uintptr_t instruction = 0;          ///< In the kernel's code; 0 if unknown.
  std::optional<std::uintptr_t> address{}; ///< That the kernel tried to use.
  Dim3 block{0, 0, 0};
  std::optional<Dim3> thread{};
  Assertion assertion{};
};

/// Says what happened, in which kernel and at which line. It may start the compile process.
Error describe(const Fault& fault, const Code& code);

/// CUDA's own words for a failed assertion, which programs and their tests look for.
std::string assertion_report(const Fault& fault);

} // namespace heddle::cpu
