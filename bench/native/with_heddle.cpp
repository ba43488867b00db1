#include "contender.h"

#include <heddle/heddle.h>

namespace bench {
namespace {

template <class Work> std::function<double()> finished(Work work) {
  return [work] {
    work();
    heddle::wait();
    return 0.0;
  };
}

} // namespace

Contender with_heddle(Data data) {
  using heddle::forall;
  using heddle::View;
  const View a(data.a, elements), b(data.b, elements);
  const View keys(data.keys, elements);
  const View reals(data.reals, elements);
  const View words(data.words, elements);
  const View<const float, 2> in(data.a, {side, side});
  const View<float, 2> out(data.reals, {side, side});
  const View<std::uint32_t, 2> image(data.words, {fractal_side, fractal_side});
  return {
      {"triad", finished([=] { forall(elements, [=](int i) { reals[i] = triad(a[i], b[i]); }); })},
      {"stencil", finished([=] {
         forall(in.indices().shrink(1), [=](int y, int x) {
           out(y, x) =
               five_points(in(y - 1, x), in(y, x - 1), in(y, x), in(y, x + 1), in(y + 1, x));
         });
       })},
      {"black_scholes",
       finished([=] { forall(elements, [=](int i) { reals[i] = call_price(a[i], b[i]); }); })},
      {"mandelbrot", finished([=] {
         forall(image.indices(), [=](int y, int x) { image(y, x) = escape_time(y, x); });
       })},
      {"nbody", finished([=] {
         forall(bodies, [=](int i) { data.pulls()[i] = pull_on(i, data.all_bodies()); });
       })},
      {"sum", [=] { return heddle::reduce(a, 0.0F); }},
      {"scan", finished([=] { heddle::inclusive_scan(keys, words); })},
      {"sort", finished([=] { heddle::sort(words); })},
      {"select",
       [=] {
         return heddle::select(keys, words, [](std::uint32_t key) { return is_wanted(key); });
       }},
      {"histogram", finished([=] {
         heddle::histogram(keys, View(data.words, bins),
                           [](std::uint32_t key) { return bin_of(key); });
       })},
  };
}

} // namespace bench
