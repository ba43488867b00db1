// Built with -ftz=true and -fmad=false.
#include "harness/device_vector.h"

#include <gtest/gtest.h>

#include <cfloat>

namespace {

__global__ void halve_float(float* value) { *value *= 0.5f; }

__global__ void halve_both(float* single, double* twice) {
  *single *= 0.5f;
  *twice *= 0.5;
}

TEST(FloatModes, SubnormalFloatsAreFlushed) {
  DeviceVector<float> value = {FLT_MIN};
  halve_float<<<1, 1>>>(value.data());
  EXPECT_EQ(value.to_host(), std::vector({0.0f}));
}

TEST(FloatModes, SubnormalDoublesAreKept) {
  DeviceVector<float> single = {FLT_MIN};
  DeviceVector<double> twice = {DBL_MIN};
  halve_both<<<1, 1>>>(single.data(), twice.data());
  EXPECT_EQ(single.to_host(), std::vector({0.0f}));
  EXPECT_EQ(twice.to_host(), std::vector({0x1p-1023}));
}

__global__ void square_and_add(float* out, float a, float c) {
  out[0] = (a * a) + c;
  out[1] = fmaf(a, a, c);
}

TEST(FloatModes, OnlyAnExplicitFmaIsFused) {
  DeviceVector<float> out(2);
  square_and_add<<<1, 1>>>(out.data(), 1 + 0x1p-12f, -(1 + 0x1p-11f));
  EXPECT_EQ(out.to_host(), std::vector({0.0f, 0x1p-24f}));
}

} // namespace
