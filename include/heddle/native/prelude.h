// What `heddle cc` puts before a native C++ source.
#pragma once

namespace heddle::native::detail {
struct Triple {
  unsigned x, y, z;
};
} // namespace heddle::native::detail

// Clang writes a stub for each kernel, and learns from this how to call the runtime. With types of
// its own, it leaves CUDA's names to the program.
int cudaLaunchKernel(const void*, heddle::native::detail::Triple, heddle::native::detail::Triple,
                     void**, unsigned long, void*);
