// A program that does to its own process what real ones do. Its argument says what.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <nvrtc.h>
#include <string>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

namespace {

constexpr int count = 1000;

__global__ void triple(int* values) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count)
    values[index] = 3 * index;
}

__global__ void spin(const volatile int* stop) {
  while (!*stop) {
  }
}

void say(const char* text) {
  std::puts(text);
  std::fflush(stdout);
}

void check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  say(cudaGetErrorName(status));
  std::exit(3);
}

/// Prints 1498500.
void sum() {
  int* values = nullptr;
  check(cudaMallocManaged(&values, count * sizeof(int)));
  triple<<<8, 128>>>(values);
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  int total = 0;
  for (int index = 0; index < count; ++index)
    total += values[index];
  say(std::to_string(total).c_str());
  check(cudaFree(values));
}

/// Queues kernels that run until the result is set to 1.
volatile int* queue_endless_work() {
  int* stop = nullptr;
  check(cudaMallocManaged(&stop, sizeof *stop));
  *stop = 0;
  for (int launch = 0; launch < 20; ++launch)
    spin<<<4, 32>>>(stop);
  check(cudaGetLastError());
  return stop;
}

void wait_for_all_children() {
  for (int status = 0; wait(&status) > 0;)
    say(("a child gave " + std::to_string(WIFEXITED(status) ? WEXITSTATUS(status) : -1)).c_str());
}

void fork_first() {
  if (fork() == 0) {
    sum();
    std::exit(0);
  }
  sum();
  wait_for_all_children();
}

void fork_while_busy() {
  volatile int* stop = queue_endless_work();
  if (fork() == 0)
    sum();
  wait_for_all_children();
  *stop = 1;
  sum();
}

void exit_while_busy() {
  queue_endless_work();
  std::exit(7);
}

void wait_for_ever() {
  queue_endless_work();
  say("waiting");
  check(cudaDeviceSynchronize());
}

void compile_source() {
  nvrtcProgram program = nullptr;
  nvrtcCreateProgram(&program, "__global__ void k() {}", "k.cu", 0, nullptr, nullptr);
  say(nvrtcGetErrorString(nvrtcCompileProgram(program, 0, nullptr)));
}

char* guarded_page = nullptr;
volatile std::sig_atomic_t faults = 0;

void handle(int signal, void (*handler)(int)) {
  struct sigaction action{}; // Without SA_RESTART, so that system calls fail with EINTR.
  action.sa_handler = handler;
  sigaction(signal, &action, nullptr);
}

void with_own_handlers() {
  handle(SIGALRM, [](int) {});
  const itimerval often{{0, 500}, {0, 500}};
  setitimer(ITIMER_REAL, &often, nullptr);
  handle(SIGCHLD, SIG_IGN);
  guarded_page =
      static_cast<char*>(mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  handle(SIGSEGV, [](int) {
    faults = faults + 1;
    mprotect(guarded_page, 4096, PROT_READ | PROT_WRITE);
  });

  sum();
  compile_source();
  *static_cast<volatile char*>(guarded_page) = 1;
  triple<<<1, 32>>>(nullptr);
  say(cudaGetErrorName(cudaDeviceSynchronize()));
  say(("the handler saw " + std::to_string(faults)).c_str());
}

void survive_interrupts() {
  handle(SIGINT, [](int) {});
  say("ready");
  sum();
}

void exhaust_memory() {
  sum();
  std::vector<void*> blocks;
  blocks.reserve(1 << 16);
  cudaError_t status = cudaSuccess;
  for (void* block = nullptr; (status = cudaMalloc(&block, 64 << 20)) == cudaSuccess;)
    blocks.push_back(block);
  say(cudaGetErrorName(status));
  cudaGetLastError();
  for (void* block : blocks)
    check(cudaFree(block));
  sum();
}

} // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> deeds{{"sum", sum},
                                                {"fork-first", fork_first},
                                                {"fork-while-busy", fork_while_busy},
                                                {"exit-while-busy", exit_while_busy},
                                                {"wait-for-ever", wait_for_ever},
                                                {"compile-source", compile_source},
                                                {"own-handlers", with_own_handlers},
                                                {"survive-interrupts", survive_interrupts},
                                                {"exhaust-memory", exhaust_memory}};
  deeds.at(argc > 1 ? argv[1] : "sum")();
}
