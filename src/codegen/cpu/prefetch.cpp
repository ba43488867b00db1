#include "codegen/cpu/prefetch.h"

#include "codegen/cpu/memory_space.h"

namespace heddle::cpu {

using namespace llvm;

namespace {

bool is_global_row(const Instruction& access, const Shapes& shapes) {
  constexpr std::int64_t widest_stride = 16;
  const Value* address = getLoadStorePointerOperand(&access);
  const Shape shape = address ? shapes.of(*address) : Shape::varying();
  return !shape.is_varying() && shape.stride > 0 && shape.stride <= widest_stride &&
         space_of(*address) == MemorySpace::Global &&
         address->getType()->getPointerAddressSpace() == 0;
}

/// Otherwise it is likely to be a product of matrices or the like, which reuses what is in cache.
bool is_streaming(const FlowNode& loop, const Shapes& shapes) {
  return shapes.agreement(loop) == Level::Lane || any_of(loop.body, [&](const FlowNode* node) {
           return any_of(*node->block, [&](const Instruction& each) {
             return isa<StoreInst>(each) && is_global_row(each, shapes);
           });
         });
}

void prefetch_beside(Instruction& access, const Shapes& shapes) {
  constexpr std::int64_t cache_line = 64;
  Value* address = getLoadStorePointerOperand(&access);
  const std::int64_t row_bytes = shapes.of(*address).stride * shapes.layout().columns;
  const std::int64_t distance = std::max(row_bytes, 2 * cache_line);
  IRBuilder<> builder(&access);
  for (std::int64_t line = 0; line < row_bytes; line += cache_line)
    emit_marker(builder, Marker::Prefetch, builder.getVoidTy(),
                {address, builder.getInt64(distance + line)});
}

bool visit_loop(const FlowNode& loop, const Shapes& shapes, bool contrary) {
  const bool is_wanted = loop.loop && is_streaming(loop, shapes) != contrary;
  bool has_choice = false;
  for (const FlowNode* node : loop.body) {
    if (node->is_loop()) {
      has_choice |= visit_loop(*node, shapes, contrary);
      continue;
    }
    for (Instruction& access : *node->block) {
      if (!loop.loop || !is_global_row(access, shapes))
        continue;
      has_choice = true;
      if (is_wanted)
        prefetch_beside(access, shapes);
    }
  }
  return has_choice;
}

} // namespace

bool add_prefetches(const FlowGraph& region, const Shapes& shapes, bool contrary) {
  return visit_loop(region.outermost(), shapes, contrary);
}

} // namespace heddle::cpu
