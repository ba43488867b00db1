#include "runtime/capture.h"

namespace heddle {

Expected<GraphNode*> CapturingStream::add(Work work) {
  if (capture->is_spoilt)
    return tl::unexpected(Error{ErrorCode::CaptureSpoilt, {}});
  GraphNode& node = capture->graph->add(std::move(work), frontier);
  frontier = {&node};
  return &node;
}

void CapturingStream::join(std::span<GraphNode* const> nodes) {
  for (GraphNode* node : nodes)
    if (std::ranges::find(frontier, node) == frontier.end())
      frontier.push_back(node);
}

tl::unexpected<Error> CapturingStream::refuse(std::string_view action) const {
  capture->is_spoilt = true;
  return user_error(ErrorCode::WhileCapturing, "{} cannot be captured in a graph", action);
}

Status CapturingStream::keep(Work work) {
  HEDDLE_TRY(add(std::move(work)));
  return {};
}

Status CapturingStream::submit(Kernel& kernel, const Launch& launch) {
  return keep(work::RunKernel(kernel, launch));
}

Status CapturingStream::submit(const Copy& copy) {
  return keep(work::CopyMemory{{copy.to, copy.from, copy.extent},
                               allocations_.find(copy.to.start),
                               allocations_.find(copy.from.start)});
}

Status CapturingStream::submit(const Fill& fill) {
  return keep(work::FillMemory{fill.to, fill.extent, std::to_integer<std::uint32_t>(fill.value)});
}

Status CapturingStream::call(Callback callback) {
  return keep(work::CallHost{std::move(callback)});
}

} // namespace heddle
