#include "codegen/cpu/width.h"

namespace heddle::cpu {

unsigned usual_width(const host::Target& target) { return 2 * target.vector_bits() / 32; }

unsigned choose_width(host::Kernel& kernel, const Regions&, const Shapes&) {
  if (const char* w = getenv("W"))
    return atoi(w);
  return usual_width(kernel.target());
}

} // namespace heddle::cpu
