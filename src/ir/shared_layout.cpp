#include "ir/shared_layout.h"

#include "ir/dialect.h"
#include "ir/queries.h"

namespace heddle::ir {

using namespace llvm;

SharedLayout lay_out_shared(Function& kernel, Align least_alignment) {
  const DataLayout& data = kernel.getDataLayout();
  SharedLayout layout;
  GlobalVariable* dynamic = nullptr;
  for (GlobalObject* object : reachable_from(kernel)) {
    auto* variable = dyn_cast<GlobalVariable>(object);
    if (!variable || !is_in(*variable, Space::Shared))
      continue;
    if (variable->getName() == dynamic_shared_name) {
      dynamic = variable;
      continue;
    }
    const std::uint64_t size = data.getTypeAllocSize(variable->getValueType());
    Align alignment = variable->getAlign().value_or(data.getABITypeAlign(variable->getValueType()));
    if (size >= least_alignment.value())
      alignment = std::max(alignment, least_alignment);
    layout.offsets[variable] = alignTo(layout.static_bytes, alignment);
    layout.static_bytes = layout.offsets[variable] + size;
  }
  layout.dynamic_offset = layout.static_bytes;
  if (dynamic) {
    layout.dynamic_offset =
        alignTo(layout.static_bytes, std::max(dynamic->getAlign().valueOrOne(), least_alignment));
    layout.offsets[dynamic] = layout.dynamic_offset;
  }
  return layout;
}

} // namespace heddle::ir
