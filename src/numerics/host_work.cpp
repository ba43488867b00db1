#include "numerics/host_work.h"

#include "api/cudart/transfers.h"
#include "api/native/bridge.h"
#include "numerics/blas_operand.h"
#include "numerics/kernels/elementwise.h"

#include <climits>
#include <thread>

namespace heddle::numerics {
namespace {

Stream& stream_for(const Options& options) {
  return native::stream_of(*options.stream, options.site);
}

/// The runtime may not know of memory that another library has shared.
Allocation as_allocation(std::byte* start, std::size_t bytes, Stream& stream) {
  return {.start = start, .size = bytes, .device = &stream.device()};
}

Status attempt(const std::function<void()>& task) {
  try {
    task();
    return {};
  } catch (const std::bad_alloc&) {
    return user_error(ErrorCode::OutOfMemory, "the host has no memory for a numerical routine");
  } catch (const std::exception& failure) {
    return user_error(ErrorCode::IllegalAddress, "a numerical routine failed: {}", failure.what());
  }
}

} // namespace

bool suits_host_libraries(const Options& options) {
  const native::Device device = native::choose_stream(options).device();
  return native::is_open_to_host(device) && device.prefers_long_runs();
}

unsigned host_threads() {
  for (const auto& device : native::session().runtime().devices())
    if (device->properties().shares_host_memory)
      return device->properties().processors;
  return std::max(1U, std::thread::hardware_concurrency());
}

HostWork::HostWork(const Options& options)
    : options_(native::detail::settle(options, nullptr)),
      is_in_place_(native::is_open_to_host(options_.stream->device())), scratch_(options_) {}

Matrix HostWork::reach(const Matrix& matrix, Use use, Dtype type) {
  if (std::max(matrix.rows, matrix.columns) > INT_MAX)
    native::raise({ErrorCode::NotSupported,
                   fmt::format("a matrix of {} by {} is not supported; the most is {} each way",
                               matrix.rows, matrix.columns, INT_MAX)},
                  options_.site);
  if (is_in_place_ && type == matrix.type && !matrix.is_conjugated && lies_by_columns(matrix)) {
    Matrix same = matrix;
    same.row_stride = 1;
    if (matrix.columns <= 1 || matrix.rows == 0)
      same.column_stride = std::max<Index>(matrix.rows, 1);
    return same;
  }
  // A stack that repeats one matrix is packed once.
  const bool repeats = use == Use::Reads && !matrix.is_listed && matrix.matrix_stride == 0;
  const Matrix distinct = repeats ? matrix.stacked(std::min<Index>(matrix.count, 1), 0) : matrix;
  Matrix packed = scratch_.like(distinct, type);
  if (use != Use::Writes)
    copy(distinct, packed, options_);
  if (use != Use::Reads)
    packed_results_.emplace_back(packed, matrix);
  packed.start = mirror(packed.start, packed.size() * itemsize(type), use);
  return repeats ? packed.stacked(matrix.count, 0) : packed;
}

Factor HostWork::reach(const Factor& factor, Dtype type) {
  if (!factor.address)
    return factor;
  return {type, reach(Matrix::vector(factor.type, factor.address, 1), Use::Reads, type).start};
}

std::byte* HostWork::mirror(std::byte* start, std::size_t bytes, Use use) {
  if (is_in_place_ || !start || bytes == 0)
    return start;
  mirrors_.push_back({start, std::shared_ptr<std::byte[]>(new std::byte[bytes]), bytes, use});
  return mirrors_.back().copy.get();
}

void HostWork::fetch() {
  Stream& stream = stream_for(options_);
  const bool is_cpu = stream.device().properties().shares_host_memory;
  if (stream.is_capturing() && !is_cpu)
    native::raise({ErrorCode::NotSupported, "this call goes through the host on this device, so "
                                            "capturing it in a graph is not supported"},
                  options_.site);
  for (const Mirror& each : mirrors_)
    if (each.use != Use::Writes) {
      const Copy copy = flat_copy(each.copy.get(), each.original, each.bytes);
      native::take(
          is_cpu ? stream.copy(copy)
                 : cudart::queue_copy(stream,
                                      {copy, {}, as_allocation(each.original, each.bytes, stream)},
                                      /*synchronous=*/true),
          options_.site);
    }
}

void HostWork::put_back(bool is_finished) {
  Stream& stream = stream_for(options_);
  for (const Mirror& each : mirrors_)
    if (each.use != Use::Reads) {
      const Copy copy = flat_copy(each.original, each.copy.get(), each.bytes);
      native::take(is_finished
                       ? cudart::queue_copy(
                             stream, {copy, as_allocation(each.original, each.bytes, stream), {}},
                             /*synchronous=*/false)
                       : stream.copy(copy),
                   options_.site);
    }
  if (!is_finished && !mirrors_.empty())
    native::take(stream.call([kept = mirrors_](const Status&) {}), options_.site);
  for (const auto& [packed, original] : packed_results_)
    copy(packed, original, options_);
}

void HostWork::queue(std::function<void()> task) {
  queue(1, [task = std::move(task)](Index, Index) { task(); });
}

void HostWork::queue(Index pieces, std::function<void(Index, Index)> task) {
  if (pieces == 0)
    return;
  Stream& stream = stream_for(options_);
  if (!stream.device().properties().shares_host_memory)
    return finish([&] { task(0, pieces); });
  fetch();
  const auto run = [task = std::move(task)](Index first, Index count) {
    return attempt([&] { task(first, first + count); });
  };
  native::take(stream.compute(pieces, run), options_.site);
  put_back(/*is_finished=*/false);
}

void HostWork::finish(const std::function<void()>& task) {
  fetch();
  options_.stream->wait(options_.site);
  native::take(attempt(task), options_.site);
  put_back(/*is_finished=*/true);
}

void download(std::span<std::byte> to, const std::byte* from, const Options& options) {
  HostWork work(options);
  const std::byte* reached = work.read(from, std::ssize(to));
  work.finish([&] { std::copy_n(reached, to.size(), to.begin()); });
}

} // namespace heddle::numerics
