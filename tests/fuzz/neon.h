// Launches the code that Heddle made for AArch64, from a plain C++ program that qemu-user runs.
#pragma once

#include "plain_cpp.h"
#include "protocol/host_abi.h"

#include <algorithm>
#include <array>
#include <cstring>

#define FUZZ_LAUNCH(kernel, launch, shared_bytes)                                                  \
  for_each_block(kernel, variants, (launch).shape.grid, (launch).shape.block, shared_bytes,        \
                 constants)

struct Variant {
  heddle::Dim3 block;
  heddle::host::BlockEntry* entry;
};

/// A case with a device variable hides this one.
inline char constants[1];

template <class... Parameters, std::size_t count>
auto for_each_block(void (* /*kernel*/)(Parameters...), const Variant (&variants)[count], dim3 grid,
                    dim3 block, unsigned dynamic_shared_bytes, void* variable) {
  return [=, &variants](Parameters... arguments) {
    constexpr std::size_t plenty = 1 << 22;
    alignas(heddle::host::block_memory_alignment) static std::byte buffer[4096], shared[2 * plenty],
        scratch[plenty];
    std::size_t end = 0;
    const auto append = [&]<class T>(T argument) {
      end = (end + alignof(T) - 1) / alignof(T) * alignof(T) + sizeof(T);
      std::memcpy(buffer + end - sizeof(T), &argument, sizeof(T));
    };
    (append(arguments), ...);

    // A kernel uses one variable at most, whatever its number.
    std::array<std::byte*, 64> variables;
    variables.fill(static_cast<std::byte*>(variable));
    const heddle::host::Services services{.note_poll = [] {}};
    heddle::host::Block record{.arguments = buffer,
                               .variables = variables.data(),
                               .shared = shared + plenty,
                               .services = &services,
                               .grid_size = {grid.x, grid.y, grid.z},
                               .block_size = {block.x, block.y, block.z},
                               .dynamic_shared_bytes = dynamic_shared_bytes};
    const Variant& variant = *std::ranges::find(variants, record.block_size, &Variant::block);
    do {
      record.block_index = {blockIdx.x, blockIdx.y, blockIdx.z};
      variant.entry(&record, buffer, record.shared, scratch);
    } while (advance(blockIdx, grid));
  };
}
