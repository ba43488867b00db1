// <cuda/pipeline>, which is not in the open-source part of CCCL. Copies are done at once, so a
// thread's own pipeline has nothing to do, and a group's has only to keep its threads in turn.
#pragma once

#include "group_copy.h"

#include <cuda/barrier>

_LIBCUDACXX_BEGIN_NAMESPACE_CUDA

enum class pipeline_role { producer, consumer };

template <thread_scope scope> struct __pipeline_stage {
  barrier<scope> filled;
  barrier<scope> emptied;
};

template <thread_scope scope, unsigned char stage_count> struct pipeline_shared_state {
  __pipeline_stage<scope> __stages[stage_count];
  unsigned __members;
};

template <thread_scope scope> class pipeline {
public:
  /// Every thread of `group` makes one.
  template <class Group, unsigned char count>
  __device__ pipeline(const Group& group, pipeline_shared_state<scope, count>* state,
                      size_t producers, size_t consumers)
      : stages_(state->__stages), members_(&state->__members), count_(count) {
    if (group.thread_rank() == 0) {
      for (__pipeline_stage<scope>& stage : state->__stages) {
        init(&stage.filled, producers);
        init(&stage.emptied, consumers);
      }
      *members_ = group.size();
    }
    group.sync();
  }
  pipeline(pipeline&&) = default;

  __device__ void producer_acquire() {
    if (produced_ >= count_)
      stage(produced_).emptied.wait_parity(!phase(produced_));
  }
  __device__ void producer_commit() { (void)stage(produced_++).filled.arrive(); }
  __device__ void consumer_wait() { stage(consumed_).filled.wait_parity(phase(consumed_)); }
  __device__ void consumer_release() { (void)stage(consumed_++).emptied.arrive(); }

  /// Gives up this thread's share of the state. True in the last thread to do so.
  __device__ bool quit() { return atomicSub(members_, 1) == 1; }

private:
  __device__ __pipeline_stage<scope>& stage(unsigned turn) const { return stages_[turn % count_]; }
  __device__ bool phase(unsigned turn) const { return turn / count_ % 2; }

  __pipeline_stage<scope>* stages_;
  unsigned* members_;
  unsigned count_;
  unsigned produced_ = 0, consumed_ = 0;
};

template <> class pipeline<thread_scope_thread> {
public:
  __device__ void producer_acquire() {}
  __device__ void producer_commit() {}
  __device__ void consumer_wait() {}
  __device__ void consumer_release() {}
  __device__ bool quit() { return true; }
};

inline __device__ pipeline<thread_scope_thread> make_pipeline() { return {}; }

template <class Group, thread_scope scope, unsigned char count>
__device__ pipeline<scope> make_pipeline(const Group& group,
                                         pipeline_shared_state<scope, count>* state) {
  return {group, state, group.size(), group.size()};
}

template <class Group, thread_scope scope, unsigned char count>
__device__ pipeline<scope>
make_pipeline(const Group& group, pipeline_shared_state<scope, count>* state, size_t producers) {
  return {group, state, producers, group.size() - producers};
}

template <class Group, thread_scope scope, unsigned char count>
__device__ pipeline<scope>
make_pipeline(const Group& group, pipeline_shared_state<scope, count>* state, pipeline_role role) {
  const bool produces = role == pipeline_role::producer;
  if (group.thread_rank() == 0)
    state->__members = 0;
  group.sync();
  atomicAdd(&state->__members, produces);
  group.sync();
  const size_t producers = state->__members;
  group.sync();
  return {group, state, producers, group.size() - producers};
}

template <unsigned char stages>
__device__ void pipeline_consumer_wait_prior(pipeline<thread_scope_thread>&) {}

template <thread_scope scope>
__device__ void pipeline_producer_commit(pipeline<thread_scope_thread>&, barrier<scope>&) {}

template <class Size, thread_scope scope>
__device__ void memcpy_async(void* target, const void* source, Size bytes, pipeline<scope>&) {
  heddle::builtin::copy_share(target, source, size_t(bytes));
}

template <class Group, class Size, thread_scope scope>
__device__ void memcpy_async(const Group& group, void* target, const void* source, Size bytes,
                             pipeline<scope>&) {
  heddle::builtin::copy_share(target, source, size_t(bytes), group.thread_rank(), group.size());
}

_LIBCUDACXX_END_NAMESPACE_CUDA
