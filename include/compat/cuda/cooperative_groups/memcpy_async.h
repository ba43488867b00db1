// Copies by a whole group. Each thread does its share at once, so waiting is only a barrier.
#pragma once

#if defined(__CUDA__)

#include <cooperative_groups.h>
#include <heddle/cuda/group_copy.h>

namespace cooperative_groups {

template <class Group, class Element, class Size>
HEDDLE_INLINE void memcpy_async(const Group& group, Element* target, const Element* source,
                                const Size& bytes) {
  heddle::builtin::copy_share(target, source, size_t(bytes), group.thread_rank(), group.size());
}

template <class Group, class Element, class TargetCount, class SourceCount>
HEDDLE_INLINE void memcpy_async(const Group& group, Element* target, const TargetCount& room,
                                const Element* source, const SourceCount& count) {
  memcpy_async(group, target, source, min(size_t(room), size_t(count)) * sizeof(Element));
}

template <class Group> HEDDLE_INLINE void wait(const Group& group) { group.sync(); }
template <unsigned stages, class Group> HEDDLE_INLINE void wait_prior(const Group& group) {
  group.sync();
}

} // namespace cooperative_groups

#endif
