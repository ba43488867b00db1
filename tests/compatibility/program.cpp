// A little of each API. See README.md.
#include <heddle/array.h>
#include <heddle/cluster/arrays.h>
#include <heddle/heddle.h>
#include <sycl/sycl.hpp>

#include <cstdio>

namespace xp = heddle::arrays;

void run_cuda();

void run_native() {
  heddle::Buffer<int> squares(100);
  heddle::forall(100, [squares = squares.view()](int i) { squares[i] = i * i; });
  std::printf("native %d\n", heddle::reduce(squares, 0));
  try {
    const heddle::Buffer<int> impossible(-1);
  } catch (const heddle::Error& error) {
    std::printf("refused %d\n", error.kind() == heddle::Error::Kind::InvalidArgument);
  }
}

void run_sycl() {
  int cells[] = {1, 2, 3, 4};
  {
    sycl::buffer<int> buffer(cells, 4);
    sycl::queue().submit([&](sycl::handler& handler) {
      const sycl::accessor values(buffer, handler);
      handler.parallel_for(sycl::nd_range<1>(4, 4), [=](sycl::nd_item<1> item) {
        int& own = values[item.get_global_id()];
        own = sycl::inclusive_scan_over_group(item.get_group(), own, sycl::plus<>());
      });
    });
  }
  std::printf("sycl %d %d %d %d\n", cells[0], cells[1], cells[2], cells[3]);
}

void save_arrays() {
  xp::save("array.npy", reshape(xp::arange(12) * 0.5, {3, 4}));
  xp::save_checkpoint("checkpoint", {xp::arange(5), xp::asarray({1.5F, 2.5F})});
}

void load_arrays() {
  const xp::Array grid = xp::load("array.npy");
  std::printf("array %g %g\n", grid(2, 1).item<double>(), sum(grid).item<double>());
  const std::vector<xp::Array> saved = xp::load_checkpoint("checkpoint");
  std::printf("checkpoint %d %g\n", sum(saved.at(0)).item<int>(), sum(saved.at(1)).item<double>());
}

int main(int count, char**) {
  if (count > 1)
    save_arrays();
  run_cuda();
  run_native();
  run_sycl();
  load_arrays();
}
