// The host side of a generated program, which is either CUDA or plain C++.
//
//     program [--dump] [SEED...]
//
// runs the cases of those seeds, or all, and prints "SEED DIGEST" for each. With --dump it first
// prints each element of each output. A CUDA error ends the program.
#pragma once

#include "dialect.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __CUDACC__
#define FUZZ_LAUNCH(kernel, launch, shared_bytes)                                                  \
  kernel<<<(launch).shape.grid, (launch).shape.block, shared_bytes>>>
#define FUZZ_CUDA(call)                                                                            \
  if (const cudaError_t error = call)                                                              \
  fail(cudaGetErrorName(error))
#else
#define FUZZ_CUDA(call)
#endif

#ifndef FUZZ_LAUNCH
#define FUZZ_LAUNCH(kernel, launch, shared_bytes)                                                  \
  for_each_thread(kernel, (launch).shape.grid, (launch).shape.block)
#endif

[[noreturn]] inline void fail(const char* reason) {
  fprintf(stderr, "%s\n", reason);
  exit(1);
}

struct Shape {
  dim3 grid, block;
};

/// Input data: small and special numbers as well as arbitrary ones.
template <class T> T sample(u64& state) {
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  const u32 bits = state >> 32;
  if constexpr (is_real<T>) {
    const T special[] = {0, -T(0), T(INFINITY), -T(INFINITY), T(NAN), T(1e-40), T(4e9), T(-1e19)};
    return bits % 16 == 0 ? special[bits / 16 % 8] : T(i32(bits)) / T(1 << (10 + bits % 20));
  } else {
    return bits % 4 == 0 ? T(u128(state) * state >> 7) : T(i32(bits / 4 % 80) - 8);
  }
}

/// The buffers of one launch. Each lies against a guard, so that a stray access faults.
class Launch {
public:
  /// Each shape is launched this often, with other data, and with the guards at either end in turn.
  static constexpr int passes = 4;

  Launch(Shape shape, int pass) : shape(shape), pass(pass) {}

  /// Of a huge buffer, only the ends and the middle are touched. A seed of 0 gives zeros.
  template <class T> T* input(size_t length, u64 seed) {
    T* elements = static_cast<T*>(add_buffer(length * sizeof(T)));
    u64 state = seed * passes + pass;
    const auto fill = [&](size_t first, size_t count) {
      for (size_t at = first; at < first + count && seed != 0; ++at)
        for_each_number(elements[at],
                        [&](auto& field) { field = sample<decltype(+field)>(state); });
    };
    constexpr size_t window = 1 << 13;
    if (length < 8 * window) {
      fill(0, length);
    } else {
      fill(0, window);
      fill((length - window) / 2, window);
      fill(length - window, window);
    }
    return elements;
  }

  template <class T> T* output(size_t length, u64 seed) {
    T* elements = input<T>(length, seed);
    Buffer& buffer = buffers_[count_ - 1];
    buffer.output_length = length;
    buffer.digest = [](const void* start, size_t at) {
      u32 hash = 0;
      mix(hash, static_cast<const T*>(start)[at]);
      return hash;
    };
    return elements;
  }

  /// Waits for the kernel, folds its outputs into `hash` and frees the buffers.
  void finish(u32& hash, bool dumps) {
    FUZZ_CUDA(cudaGetLastError());
    FUZZ_CUDA(cudaDeviceSynchronize());
    for (int number = 0; number < count_; ++number) {
      const Buffer& buffer = buffers_[number];
      for (size_t at = 0; at < buffer.output_length; ++at) {
        const u32 element = buffer.digest(buffer.start, at);
        mix(hash, element);
        if (dumps)
          printf("block %ux%ux%u buffer %d [%zu] %08x\n", shape.block.x, shape.block.y,
                 shape.block.z, number, at, element);
      }
      FUZZ_CUDA(cudaHostUnregister(buffer.start));
      munmap(buffer.mapping, buffer.mapped_bytes);
    }
  }

  const Shape shape;
  const int pass;

private:
  struct Buffer {
    char* mapping;
    size_t mapped_bytes;
    void* start;
    size_t output_length = 0;
    u32 (*digest)(const void* start, size_t at) = nullptr;
  };

  void* add_buffer(size_t bytes) {
    constexpr size_t guard_bytes = 1 << 20;
    const size_t page = getpagesize();
    const size_t usable = (bytes + page - 1) / page * page;
    const size_t mapped = usable + 2 * guard_bytes;
    char* mapping = static_cast<char*>(
        mmap(nullptr, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
    if (mapping == MAP_FAILED || mprotect(mapping + guard_bytes, usable, PROT_READ | PROT_WRITE))
      fail("cannot map a buffer");
    void* start = mapping + guard_bytes + (pass % 2 == 1 ? usable - bytes : 0);
    FUZZ_CUDA(cudaHostRegister(start, bytes, cudaHostRegisterDefault));
    buffers_[count_++] = {mapping, mapped, start};
    return start;
  }

  Buffer buffers_[16];
  int count_ = 0;
};

/// A generated kernel with its launches. Constructing one registers it.
class Case {
public:
  using Launcher = void(Launch& launch, int blocks, int threads, int total);

  template <int count>
  Case(u64 seed, Launcher* launcher, const Shape (&shapes)[count])
      : seed_(seed), launcher_(launcher), shapes_(shapes), shape_count_(count), next_(first_) {
    first_ = this;
  }

  /// Runs the case of that seed or, given null, every case.
  static void run_matching(const char* seed, bool dumps) {
    for (const Case* each = first_; each; each = each->next_)
      if (!seed || each->seed_ == strtoull(seed, nullptr, 10))
        each->run(dumps);
  }

private:
  void run(bool dumps) const {
    // Only a kernel that hangs takes this long.
    constexpr unsigned most_seconds = 60;
    alarm(most_seconds);
    u32 hash = 0;
    for (const Shape* shape = shapes_; shape != shapes_ + shape_count_; ++shape) {
      const int blocks = shape->grid.x * shape->grid.y * shape->grid.z;
      const int threads = shape->block.x * shape->block.y * shape->block.z;
      for (int pass = 0; pass < Launch::passes; ++pass) {
        Launch launch(*shape, pass);
        launcher_(launch, blocks, threads, blocks * threads);
        launch.finish(hash, dumps);
      }
    }
    printf("%llu %08x\n", seed_, hash);
    fflush(stdout);
  }

  static inline const Case* first_ = nullptr;

  u64 seed_;
  Launcher* launcher_;
  const Shape* shapes_;
  int shape_count_;
  const Case* next_;
};

int main(int count, char** words) {
  const bool dumps = count > 1 && strcmp(words[1], "--dump") == 0;
  const int first_seed = dumps ? 2 : 1;
  if (first_seed == count)
    Case::run_matching(nullptr, dumps);
  for (int word = first_seed; word < count; ++word)
    Case::run_matching(words[word], dumps);
}
