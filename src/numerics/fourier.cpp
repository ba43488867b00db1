#include "numerics/fourier.h"

#include "api/native/bridge.h"
#include "numerics/host_work.h"
#include "numerics/kernels/stockham.h"
#include "support/modules.h"

namespace heddle::numerics {
namespace {

using Kind = Fourier::Kind;

const char* fourier_module_name() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return "fourier-avx2";
#endif
  return "fourier";
}

/// Workers share the longest axis of the batch, in pieces of whole cache lines.
void transform_on_host(const Fourier& lines, const Options& options) {
  static const auto run =
      native::take(open_module<void(const Fourier&)>(fourier_module_name()), options.site);
  HostWork work(options);
  if (lines.batch.empty())
    return work.queue([lines] { run(lines); });
  const auto longest =
      std::ranges::max_element(lines.batch, {}, &Fourier::Axis::extent) - lines.batch.begin();
  const Fourier::Axis axis = lines.batch[longest];
  Index size = lines.transformed[0].extent;
  for (const Fourier::Axis& each : lines.batch)
    size *= each.extent;
  using native::detail::divide_up;
  const Index pieces = std::clamp<Index>(size >> 13, 1, 4 * host_threads());
  const Index grain = axis.extent >= 16 * host_threads() ? 16 : 1;
  const Index share = divide_up(axis.extent, pieces * grain) * grain;
  work.queue(divide_up(axis.extent, share), [=](Index first, Index end) {
    Fourier part = lines;
    part.advance(axis, first * share);
    part.batch[longest].extent = std::min(end * share, axis.extent) - first * share;
    run(part);
  });
}

/// The part of a transform that runs along one axis. The last is halved in the other parts.
Fourier along(const Fourier& whole, std::size_t axis, Kind kind) {
  Fourier lines = whole;
  lines.kind = kind;
  lines.transformed = {whole.transformed[axis]};
  for (std::size_t other = 0; other < whole.transformed.size(); ++other)
    if (other != axis)
      lines.batch.push_back(whole.transformed[other]);
  if (whole.kind != Kind::Complex && kind == Kind::Complex)
    lines.batch.back().extent = lines.batch.back().extent / 2 + 1;
  std::erase_if(lines.batch, [](const Fourier::Axis& each) { return each.extent == 1; });
  return lines;
}

void for_each_axis(Fourier& fourier, auto act) {
  std::ranges::for_each(fourier.transformed.rbegin(), fourier.transformed.rend(), act);
  std::ranges::for_each(fourier.batch, act);
}

/// The same, but going on from where `fourier` leaves its result.
Fourier in_place_after(Fourier fourier) {
  fourier.from = fourier.to;
  fourier.scale = 1;
  for_each_axis(fourier, [](Fourier::Axis& axis) { axis.from_stride = axis.to_stride; });
  return fourier;
}

} // namespace

void transform(const Fourier& given, const Options& options) {
  if (std::ranges::count(given.batch, 0, &Fourier::Axis::extent) != 0)
    return;
  const auto run = suits_host_libraries(options) ? transform_on_host : transform_with_kernels;
  const std::size_t last = given.transformed.size() - 1;
  if (given.kind != Kind::ToReal || last == 0) {
    run(along(given, last, given.kind), options);
    for (std::size_t axis = 0; axis < last; ++axis)
      run(along(in_place_after(given), axis, Kind::Complex), options);
    return;
  }

  // The spectrum is not to be spoilt, and the result has no room for it.
  Scratch scratch(options);
  Fourier first = given;
  Index size = 1;
  for_each_axis(first, [&](Fourier::Axis& axis) {
    axis.to_stride = size;
    size *= &axis == &first.transformed.back() ? axis.extent / 2 + 1 : axis.extent;
  });
  first.to = scratch.bytes(size * 2 * static_cast<Index>(itemsize(given.real_type)));
  run(along(first, 0, Kind::Complex), options);
  Fourier rest = in_place_after(first);
  for (std::size_t axis = 1; axis < last; ++axis)
    run(along(rest, axis, Kind::Complex), options);
  rest.to = given.to;
  for (const auto axes : {&Fourier::transformed, &Fourier::batch})
    for (std::size_t axis = 0; axis < (rest.*axes).size(); ++axis)
      (rest.*axes)[axis].to_stride = (given.*axes)[axis].to_stride;
  run(along(rest, last, Kind::ToReal), options);
}

} // namespace heddle::numerics
