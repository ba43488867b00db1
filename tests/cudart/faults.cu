// A kernel's fault is an error with a message, and the process lives.
#undef NDEBUG
#include "checks.h"

#include <cassert>
#include <csignal>
#include <cstring>
#include <sys/mman.h>
#include <utility>

namespace {

struct Faults : testing::Test {
  void SetUp() override { testing::internal::CaptureStderr(); }
  void TearDown() override {
    stop_listening();
    EXPECT_OK(cudaDeviceReset());
    EXPECT_OK(cudaDeviceSynchronize());
  }

  void stop_listening() {
    if (std::exchange(listening, false))
      message = testing::internal::GetCapturedStderr();
  }

  void expect_words(const std::string& words) {
    stop_listening();
    EXPECT_NE(message.find(words), std::string::npos) << "no \"" << words << "\" in: " << message;
  }

  void expect_fault(cudaError_t code, const std::string& words, int line) {
    EXPECT_EQ(cudaDeviceSynchronize(), code);
    expect_words(words);
    expect_words("faults.cu:" + std::to_string(line));
  }

  bool listening = true;
  std::string message;
};

constexpr int store_line = __LINE__ + 3;
__global__ void store(int* good, int* bad, unsigned culprit) {
  int* target = blockIdx.x == culprit ? bad : good;
  *target = 1;
}

TEST_F(Faults, AWildPointerIsAStickyError) {
  DeviceVector<int> good(1);
  store<<<100, 1>>>(good.data(), nullptr, 57);
  EXPECT_OK(cudaGetLastError());
  expect_fault(cudaErrorIllegalAddress, "illegal memory access at 0x0 in kernel", store_line);
  expect_words("store', block [57,0,0]");

  void* memory = nullptr;
  EXPECT_EQ(cudaGetLastError(), cudaErrorIllegalAddress);
  EXPECT_EQ(cudaGetLastError(), cudaErrorIllegalAddress);
  EXPECT_EQ(cudaStreamSynchronize(nullptr), cudaErrorIllegalAddress);
  EXPECT_EQ(cudaMalloc(&memory, 4), cudaErrorIllegalAddress);
  int* pointer = good.data();
  unsigned nobody = 1;
  void* arguments[] = {&pointer, &pointer, &nobody};
  EXPECT_EQ(cudaLaunchKernel(store, 1, 1, arguments), cudaErrorIllegalAddress);
}

TEST_F(Faults, LaterWorkIsSkippedAndCallbacksAreTold) {
  int* flags = nullptr;
  cudaError_t told = cudaSuccess;
  EXPECT_OK(cudaMallocManaged(&flags, 2 * sizeof(int)));
  flags[0] = flags[1] = 0;
  Gate gate(nullptr);
  store<<<1, 1>>>(flags, reinterpret_cast<int*>(0xdead'beef'dead'bee0), 0);
  store<<<1, 1>>>(flags, flags, 0);
  EXPECT_OK(
      cudaLaunchHostFunc(nullptr, [](void* flag) { *static_cast<int*>(flag) = 1; }, flags + 1));
  const auto note = [](cudaStream_t, cudaError_t status, void* out) {
    *static_cast<cudaError_t*>(out) = status;
  };
  EXPECT_OK(cudaStreamAddCallback(nullptr, note, &told, 0));
  gate.open();
  expect_fault(cudaErrorIllegalAddress, "illegal memory access", store_line);
  EXPECT_EQ(flags[0] + flags[1], 0);
  EXPECT_EQ(told, cudaErrorIllegalAddress);
}

constexpr int copy_line = __LINE__ + 1;
__global__ void copy_bytes(void* to, const void* from, size_t size) { memcpy(to, from, size); }

TEST_F(Faults, OneWithinTheCLibraryNamesTheCall) {
  DeviceVector<char> source(4096);
  copy_bytes<<<1, 1>>>(reinterpret_cast<void*>(4096), source.data(), source.size());
  expect_fault(cudaErrorIllegalAddress, "illegal memory access", copy_line);
}

constexpr int print_line = __LINE__ + 1;
__global__ void print_text(const char* text) { printf("%s\n", text); }

TEST_F(Faults, SoDoesOneWithinPrintf) {
  print_text<<<1, 1>>>(reinterpret_cast<const char*>(8));
  expect_fault(cudaErrorIllegalAddress, "illegal memory access", print_line);
}

__device__ __noinline__ int sum_to(int n) {
  volatile int frame[64];
  frame[n % 64] = n;
  const int rest = n == 0 ? 0 : sum_to(n - 1);
  return rest + frame[n % 64];
}

constexpr int recursion_line = __LINE__ + 1;
__global__ void recurse(int* sum, int n) { *sum = sum_to(n); }

TEST_F(Faults, AStackOverflowIsNamed) {
  DeviceVector<int> sum(1);
  recurse<<<1, 1>>>(sum.data(), 1 << 30);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  expect_words("stack overflow");
  expect_words("recurse', block [0,0,0]");
  // Any line of sum_to may be the first to touch the guard.
  const std::size_t place = message.find("faults.cu:");
  ASSERT_NE(place, std::string::npos) << message;
  EXPECT_NEAR(std::stoi(message.substr(place + 10)), recursion_line - 5, 3);
}

TEST_F(Faults, ARaisedStackLimitAllowsRecursion) {
  size_t limit = 0;
  EXPECT_OK(cudaDeviceSetLimit(cudaLimitStackSize, 512 << 10));
  EXPECT_OK(cudaDeviceGetLimit(&limit, cudaLimitStackSize));
  EXPECT_EQ(limit, 512U << 10);
  DeviceVector<int> sum(1);
  recurse<<<1, 1>>>(sum.data(), 1800);
  EXPECT_EQ(sum.to_host()[0], 900 * 1801);
}

constexpr int assert_line = __LINE__ + 1;
__global__ void insist(unsigned culprit) { assert(blockIdx.y * 40 + threadIdx.x != culprit); }

TEST_F(Faults, AnAssertionIsReportedInCudasWords) {
  insist<<<dim3(1, 3), 40>>>(77);
  expect_fault(cudaErrorAssert,
               "block: [0,1,0], thread: [37,0,0] Assertion `blockIdx.y * 40 + threadIdx.x != "
               "culprit` failed.",
               assert_line);
}

constexpr int trap_line = __LINE__ + 5;
__global__ void desert(volatile int* waiting) {
  if (blockIdx.x == 0 && gridDim.x > 1)
    await(waiting);
  if (blockIdx.x == 0)
    __trap();
  *waiting = 1;
  await(waiting + 1);
}

TEST_F(Faults, BlocksThatWaitForAFailedOneAreStopped) {
  int processors = 0;
  EXPECT_OK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  DeviceVector<int> flags(2);
  desert<<<processors, 1>>>(flags.data());
  expect_fault(cudaErrorLaunchFailure, "trap in kernel", trap_line);
}

constexpr int free_line = __LINE__ + 1;
__global__ void release(void* memory) { free(memory); }

TEST_F(Faults, FreeingWhatMallocDidNotGiveIsCaught) {
  DeviceVector<int> memory(1);
  release<<<1, 1>>>(memory.data());
  expect_fault(cudaErrorIllegalAddress, "not a live result of malloc", free_line);
}

__global__ void stand_off() {
  if (threadIdx.x < 16)
    __syncwarp();
  else
    __syncthreads();
}

TEST_F(Faults, TheReferenceExecutorReportsADeadlock) {
  cudaDeviceProp properties;
  EXPECT_OK(cudaGetDeviceProperties(&properties, 0));
  if (!std::strstr(properties.name, "(reference)"))
    GTEST_SKIP() << "the behaviour is undefined, and vector code does not wait";
  stand_off<<<1, 32>>>();
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
  expect_words("deadlock");
}

void fault_on_the_host_after_a_launch() {
  recurse<<<1, 1>>>(DeviceVector<int>(1).data(), 1);
  *static_cast<volatile char*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) = 1;
}

TEST(HostFaults, StillReachTheProgramsHandlerOrEndIt) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  // A sanitizer would have installed a handler of its own.
  EXPECT_EXIT((std::signal(SIGSEGV, SIG_DFL), fault_on_the_host_after_a_launch()),
              testing::KilledBySignal(SIGSEGV), "");
  EXPECT_EXIT((std::signal(SIGSEGV, [](int) { _exit(42); }), fault_on_the_host_after_a_launch()),
              testing::ExitedWithCode(42), "");
}

} // namespace
