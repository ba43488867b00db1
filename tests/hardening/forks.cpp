// A child that inherits objects of every C++ API gets an error from each, and can destroy them.
#include <heddle/array.h>
#include <heddle/heddle.h>
#include <sycl/sycl.hpp>

#include <cstdio>
#include <sys/wait.h>
#include <unistd.h>

namespace {

void attempt(const char* name, const auto& action) {
  try {
    std::printf("%s %d\n", name, static_cast<int>(action()));
  } catch (const std::exception& error) {
    std::printf("%s: %s\n", name, error.what());
  }
  std::fflush(stdout);
}

} // namespace

int main() {
  const heddle::Stream stream;
  heddle::Buffer<int> buffer(100);
  const heddle::arrays::Array array = heddle::arrays::arange(100);
  sycl::queue queue;
  int cell = 0;
  sycl::buffer<int> cell_buffer(&cell, 1);

  const auto use_all = [&] {
    attempt("native", [&] {
      heddle::forall(100, [view = buffer.view()](int index) { view[index] = index; });
      return buffer.to_vector()[99];
    });
    attempt("array", [&] { return heddle::arrays::sum(array).item<int>(); });
    attempt("sycl", [&] {
      queue.submit([&](sycl::handler& handler) {
        const sycl::accessor out(cell_buffer, handler);
        handler.single_task([=] { out[0] = 5; });
      });
      return sycl::host_accessor(cell_buffer)[0];
    });
  };
  use_all();
  if (fork() == 0) {
    use_all();
    return 0;
  }
  int status = 0;
  wait(&status);
  use_all();
  return status == 0 ? 0 : 1;
}
