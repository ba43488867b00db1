// Devices, contexts and entry points.
#include "driver/kernels.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <thread>

namespace {

using Contexts = DriverTest;

CUcontext current_context() {
  CUcontext current = nullptr;
  EXPECT_DONE(cuCtxGetCurrent(&current));
  return current;
}

TEST_F(Contexts, EachThreadHasAStack) {
  CUcontext second = nullptr;
  CUcontext popped = nullptr;
  EXPECT_DONE(cuCtxCreate(&second, 0, 0));
  EXPECT_EQ(current_context(), second);
  std::thread([] {
    CUdeviceptr memory = 0;
    EXPECT_EQ(current_context(), nullptr);
    EXPECT_EQ(cuMemAlloc(&memory, 4), CUDA_ERROR_INVALID_CONTEXT);
    EXPECT_EQ(cuCtxPopCurrent(nullptr), CUDA_ERROR_INVALID_CONTEXT);
  }).join();
  EXPECT_DONE(cuCtxPopCurrent(&popped));
  EXPECT_EQ(popped, second);
  EXPECT_EQ(current_context(), context());
  EXPECT_DONE(cuCtxDestroy(second));
  EXPECT_EQ(cuCtxPushCurrent(second), CUDA_ERROR_INVALID_CONTEXT);
}

TEST_F(Contexts, OneThatIsDestroyedTakesWhatIsItsOwnAndNoMore) {
  const CUdeviceptr kept = upload(Words{1});
  CUcontext second = nullptr;
  CUstream stream = nullptr;
  CUfunction kernel = nullptr;
  EXPECT_DONE(cuCtxCreate(&second, 0, 0));
  const CUdeviceptr lost = upload(Words{2});
  CUmodule module = load_module(adding_ptx);
  EXPECT_DONE(cuStreamCreate(&stream, 0));
  EXPECT_DONE(cuCtxDestroy(second));
  EXPECT_EQ(cuMemGetAddressRange(nullptr, nullptr, lost), CUDA_ERROR_NOT_FOUND);
  EXPECT_EQ(cuStreamQuery(stream), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_EQ(cuModuleGetFunction(&kernel, module, "test"), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_EQ(download<int>(kept, 1), Words{1});
}

TEST_F(Contexts, OneThatAnotherThreadDestroysSaysSo) {
  CUcontext second = nullptr;
  EXPECT_DONE(cuCtxCreate(&second, 0, 0));
  std::thread([&] { EXPECT_DONE(cuCtxDestroy(second)); }).join();
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  EXPECT_DONE(cuCtxPopCurrent(nullptr));
}

TEST_F(Contexts, TheRuntimeWorksInTheCurrentOneAndKeepsItsOwnLastError) {
  void* memory = nullptr;
  CUcontext owner = nullptr;
  EXPECT_EQ(cudaMalloc(&memory, 4), cudaSuccess);
  EXPECT_DONE(cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_CONTEXT, CUdeviceptr(memory)));
  EXPECT_EQ(owner, context());
  EXPECT_EQ(cuMemFree(CUdeviceptr(memory) + 1), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

TEST_F(Contexts, AFaultEndsWithItsContext) {
  CUcontext faulty = nullptr;
  EXPECT_DONE(cuCtxCreate(&faulty, 0, 0));
  EXPECT_CONTAINS(message_of([] {
                    EXPECT_DONE(launch_block(adding_kernel(), 1, CUdeviceptr(0), 1));
                    EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
                  }),
                  "module:11");
  EXPECT_DONE(cuCtxDestroy(faulty));
  EXPECT_DONE(cuCtxCreate(&faulty, 0, 0));
  EXPECT_EQ(download<int>(upload(Words{7}), 1), Words{7});
  EXPECT_DONE(cuCtxDestroy(faulty));
}

TEST_F(Contexts, EveryAttributeOfADeviceHasAValue) {
  int value = 0;
  for (int attribute = 1; attribute < CU_DEVICE_ATTRIBUTE_MAX; ++attribute)
    EXPECT_DONE(cuDeviceGetAttribute(&value, CUdevice_attribute(attribute), 0)) << attribute;
  EXPECT_EQ(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_MAX, 0), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 9),
            CUDA_ERROR_INVALID_DEVICE);
}

TEST(EntryPoints, AreChosenByVersionAndStream) {
  const auto find = [](const char* name, int version, cuuint64_t flags = 0) {
    void* function = nullptr;
    CUdriverProcAddressQueryResult status{};
    EXPECT_DONE(cuGetProcAddress(name, &function, version, flags, &status));
    return std::pair(function, status);
  };
  const auto symbol = [](const char* name) {
    return std::pair(::dlsym(RTLD_DEFAULT, name), CU_GET_PROC_ADDRESS_SUCCESS);
  };
  EXPECT_EQ(find("cuCtxCreate", 11000), symbol("cuCtxCreate_v2"));
  EXPECT_EQ(find("cuCtxCreate", 11040), symbol("cuCtxCreate_v3"));
  EXPECT_EQ(find("cuLaunchKernel", 12000, CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM),
            symbol("cuLaunchKernel_ptsz"));
  EXPECT_EQ(find("cuLibraryLoadData", 11000).second, CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);
  EXPECT_EQ(find("cuNothing", 12000).second, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
}

TEST(EntryPoints, ASupersededVersionNamesItsSuccessor) {
  const auto narrow =
      reinterpret_cast<CUresult (*)(unsigned*, unsigned)>(::dlsym(RTLD_DEFAULT, "cuMemAlloc"));
  ASSERT_NE(narrow, nullptr);
  unsigned address = 0;
  EXPECT_CONTAINS(message_of([&] { EXPECT_EQ(narrow(&address, 4), CUDA_ERROR_NOT_SUPPORTED); }),
                  "cuMemAlloc_v2");
}

TEST(EntryPoints, ErrorsHaveNames) {
  const char* name = nullptr;
  EXPECT_DONE(cuGetErrorName(CUresult(218), &name));
  EXPECT_STREQ(name, "CUDA_ERROR_INVALID_PTX");
  EXPECT_EQ(cuGetErrorString(CUresult(998), &name), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(name, nullptr);
}

} // namespace
