#include "runtime/processor.h"

#include <array>
#include <cpuid.h>

namespace heddle {
namespace {

using CpuidLeaf = std::array<std::uint32_t, 4>;

/// All zeros if the processor has no such leaf.
CpuidLeaf read_cpuid(unsigned leaf, unsigned subleaf = 0) {
  CpuidLeaf words{};
  __get_cpuid_count(leaf, subleaf, &words[0], &words[1], &words[2], &words[3]);
  return words;
}

std::string processor_name() {
  const std::array<CpuidLeaf, 4> text{read_cpuid(0x8000'0002), read_cpuid(0x8000'0003),
                                      read_cpuid(0x8000'0004), CpuidLeaf{}};
  std::string name = reinterpret_cast<const char*>(text.data());
  name.erase(name.find_last_not_of(' ') + 1).erase(0, name.find_first_not_of(' '));
  return name.empty() ? "x86-64 processor" : name;
}

std::optional<InstructionSet> best_instruction_set() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("x86-64-v4"))
    return InstructionSet::Avx512;
  if (__builtin_cpu_supports("x86-64-v3"))
    return InstructionSet::Avx2;
  return __builtin_cpu_supports("x86-64-v2") ? std::optional(InstructionSet::Sse4) : std::nullopt;
}

} // namespace

Processor Processor::host() {
  CpuidLeaf model = read_cpuid(1);
  model[1] = 0;                                    // It tells which core is asking.
  const CpuidLeaf saved_state{read_cpuid(0xd)[1]}; // It tells which registers the system enables.

  Processor processor{.name = processor_name(), .instruction_set = best_instruction_set()};
  for (const CpuidLeaf& leaf : {read_cpuid(0), model, read_cpuid(7), read_cpuid(7, 1), saved_state,
                                read_cpuid(0x8000'0001)})
    processor.identity.insert(processor.identity.end(), leaf.begin(), leaf.end());
  return processor;
}

} // namespace heddle
