// Long runs leave memory, mappings and descriptors flat. Each is measured after its first tenth,
// by which time the pools have grown, and at its end.
#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>
#include <vector>

namespace {

void require(bool condition, const char* what) {
  if (condition)
    return;
  std::printf("failed: %s\n", what);
  std::exit(1);
}

struct Usage {
  long resident_kib = 0;
  long mappings = 0;
  long descriptors = std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});

  Usage() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmRSS:";) {
    }
    status >> resident_kib;
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);)
      ++mappings;
    std::printf("%ld KiB, %ld mappings, %ld descriptors\n", resident_kib, mappings, descriptors);
  }
};

/// The slack is for workers that start late, and is far below a leak in each step.
void soak(const auto& run_a_tenth, long slack_kib) {
  run_a_tenth();
  const Usage early;
  for (int tenth = 1; tenth < 10; ++tenth)
    run_a_tenth();
  const Usage late;
  require(late.resident_kib <= early.resident_kib + slack_kib, "memory is flat");
  require(late.mappings <= early.mappings + 200, "mappings are flat");
  require(late.descriptors <= early.descriptors, "descriptors are flat");
}

__global__ void increment(int* counter) { ++*counter; }

void launch_from_a_thread(int launches) {
  cudaStream_t stream = nullptr;
  int* counter = nullptr;
  require(cudaStreamCreate(&stream) == cudaSuccess &&
              cudaMallocManaged(&counter, sizeof *counter) == cudaSuccess,
          "setting up");
  *counter = 0;
  for (int launch = 0; launch < launches; ++launch)
    increment<<<1, 1, 0, stream>>>(counter);
  require(cudaStreamSynchronize(stream) == cudaSuccess && *counter == launches, "every launch ran");
  require(cudaFree(counter) == cudaSuccess && cudaStreamDestroy(stream) == cudaSuccess, "freeing");
}

void launch_from_eight_threads() {
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 8; ++thread)
    threads.emplace_back(launch_from_a_thread, 1'000'000 / 10 / 8);
}

constexpr const char* module_text = R"(
.version 7.0
.target sm_75
.address_size 64
.global .u32 value = 41;
.entry increment() {
  .reg .u32 r;
  ld.global.u32 r, [value];
  add.u32 r, r, 1;
  st.global.u32 [value], r;
})";

void load_a_thousand_modules() {
  require(cudaFree(nullptr) == cudaSuccess, "starting");
  for (int load = 0; load < 1000; ++load) {
    CUmodule module = nullptr;
    CUfunction function = nullptr;
    CUdeviceptr variable = 0;
    int value = 0;
    require(!cuModuleLoadData(&module, module_text) &&
                !cuModuleGetFunction(&function, module, "increment") &&
                !cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr) &&
                !cuModuleGetGlobal(&variable, nullptr, module, "value") &&
                !cuMemcpyDtoH(&value, variable, sizeof value) && !cuModuleUnload(module) &&
                value == 42,
            "a module loads, runs and unloads");
  }
}

} // namespace

int main(int argc, char** argv) {
  if (argc > 1 && argv[1] == std::string("modules"))
    soak(load_a_thousand_modules, 512);
  else
    soak(launch_from_eight_threads, 8192);
}
