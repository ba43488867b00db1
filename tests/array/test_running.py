"""Array programs on OpenCL, under the tools, and compiled for GPUs."""

import unittest

from intel_opencl import OnIntelOpenCl
from workspace import HEDDLE, Workspace

BUILD = HEDDLE.parent.parent
SUITE = BUILD / "tests/array_values.test"
SHARING = BUILD / "tests/array/array_sharing.test"


class Intel(OnIntelOpenCl):
    def test_each_suite(self):
        self.succeed(SUITE)
        self.succeed(SHARING, HEDDLE_DEVICE="opencl,cpu")


class Tools(Workspace):
    def test_the_checker_finds_nothing(self):
        self.succeed(HEDDLE, "check", SUITE, "--gtest_filter=Values.*:Fusion.*:Memory.ADead*")

    def test_the_profiler_names_fused_kernels(self):
        result = self.succeed(HEDDLE, "profile", SUITE, "--gtest_filter=Fusion.Softmax*")
        self.assertIn("array: max, subtract, exp, sum, divide", result.stdout + result.stderr)


if __name__ == "__main__":
    unittest.main(verbosity=2)
