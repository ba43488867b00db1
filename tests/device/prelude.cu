// A program in the habits that nvcc allows. Most of the test is that it compiles, in every dialect.

// Before any include.
int uses_the_c_library(int* values) {
  memset(values, 0, sizeof(int));
  return max(min(abs(values[0]), INT_MAX), int(rsqrtf(0.25F))) + isnan(1.0) + (time(nullptr) < 0);
}

#include <algorithm>
#include <cassert>
#include <complex>
#include <cstdio>
#include <cuComplex.h>
#include <device_launch_parameters.h>
#include <math_constants.h>
#include <memory>
#include <random>

using namespace std;

// A program's own versions win over CUDA's, or lose to them, without ambiguity.
__device__ double atomicAdd(double*, double value) { return -value; }
template <class T> __host__ __device__ T max(T, T) { return T(-1); }

static_assert(alignof(float4) == 16 && alignof(char2) == 2 && alignof(double4) == 16, "alignment");
static_assert(sizeof(int3) == 12 && dim3(2).z == 1, "three components");

__device__ __noinline__ float twice(float x) { return 2 * x; }
__host__ __device__ __forceinline__ bool near(double a, double b) { return fabs(a - b) < 1e-5; }

__host__ __device__ void check_maths(float two, int three) {
  static_assert(is_same<decltype(sqrt(two)), float>::value, "float stays float");
  static_assert(is_same<decltype(rsqrt(two)), float>::value, "also in CUDA's own functions");
  static_assert(is_same<decltype(rsqrt(three)), double>::value, "an integer becomes double");
  static_assert(is_same<decltype(min(two, 1.0)), double>::value, "mixed precisions widen");
  assert(near(pow(two, three), 8) && near(std::pow(two, two), 4) && near(powf(three, 2), 9));
  assert(near(std::sin(CUDART_PI_F / two), 1) && near(cos(three - 3), 1) && near(exp10(two), 100));
  assert(near(atan2(two, 2.0), CUDART_PIO4) && near(fmod(three, two), 1) && isfinite(two));
  assert(max(three, 4) == 4 && std::max(two, 1.F) == 2 && abs(-two) == 2 && abs(-3L * three) == 9);
  assert(near(normcdf(normcdfinv(two / 8)), 0.25) && near(erfinv(1 / two), 0.4769362762));
  assert(near(abs(complex<float>(three, 4)), 5) &&
         near(exp(complex<double>(0, two)).real(), -0.4161468365));

  const cuComplex quotient = cuCdivf(make_cuComplex(-5, 10), make_cuComplex(1, two));
  assert(near(cuCrealf(quotient), 3) && near(cuCimagf(quotient), 4) && near(cuCabsf(quotient), 5));

  float sine = 0, cosine = 0;
  sincospi(two / 4, &sine, &cosine);
  assert(sine == 1 && cosine == 0);
}

struct __align__(16) Operands {
  float two;
  int three;
};

__global__ void __launch_bounds__(64, 2) check_device(const __grid_constant__ Operands operands) {
  check_maths(operands.two, operands.three);
  const auto index = blockIdx;
  const dim3 thread = threadIdx;
  assert(index.x == 0 && thread.y == 0 && twice(operands.two) == 4);
  assert(atomicAdd(static_cast<double*>(nullptr), 1.0) == -1);
}

int main() {
  int value = 1;
  assert(uses_the_c_library(&value) == 2);
  check_maths(2, 3);
  check_device<<<1, 64>>>(Operands{2, 3});
  return cudaDeviceSynchronize();
}
