#pragma once

#include "runtime/graph.h"

namespace heddle {

/// What the streams of one capture share.
struct Capture {
  std::uint64_t id = 0;
  Graph* graph = nullptr;

  bool is_spoilt = false; ///< A call that cannot be captured has been made.
};

/// Stands in for a stream, and adds its work to a graph in place of running it.
class CapturingStream final : public Stream {
public:
  CapturingStream(Stream& real, std::shared_ptr<Capture> capture,
                  const AllocationTable& allocations)
      : Stream(real.device(), real.options()), capture(std::move(capture)),
        allocations_(allocations) {}

  Expected<GraphNode*> add(Work work);
  /// Later work also waits for `nodes`.
  void join(std::span<GraphNode* const> nodes);
  /// Spoils the capture.
  tl::unexpected<Error> refuse(std::string_view action) const;

  Status submit(Kernel& kernel, const Launch& launch) override;
  Status submit(const Copy& copy) override;
  Status submit(const Fill& fill) override;
  Status call(Callback callback) override;
  Status record(Event&) override { return refuse("recording this event"); }
  Status wait_for(const Event&) override { return refuse("waiting for this event"); }
  bool is_capturing() const override { return true; }
  bool is_idle() const override { return false; }
  Status synchronize() override { return refuse("waiting for a stream"); }

  const std::shared_ptr<Capture> capture;
  std::vector<GraphNode*> frontier; ///< What its next work waits for.

private:
  Status keep(Work work);

  const AllocationTable& allocations_;
};

} // namespace heddle
