#include "runtime/initial_value.h"

#include <algorithm>
#include <cstring>

namespace heddle {

void write_initial_value(const VariableInfo& variable, std::span<std::byte* const> addresses,
                         std::byte* to) {
  std::byte* rest = std::ranges::copy(variable.initial_value, to).out;
  std::fill(rest, to + variable.size, std::byte{0});
  for (const Relocation& relocation : variable.relocations) {
    const std::uintptr_t address =
        reinterpret_cast<std::uintptr_t>(addresses[relocation.target]) + relocation.addend;
    std::memcpy(to + relocation.offset, &address, sizeof address);
  }
}

} // namespace heddle
