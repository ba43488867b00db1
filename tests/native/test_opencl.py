"""The native API on Intel's OpenCL runtime for CPUs."""

import unittest

from intel_opencl import OnIntelOpenCl
from programs import BUILD, SUITES


class Intel(OnIntelOpenCl):
    def test_each_suite(self):
        for suite in SUITES:
            with self.subTest(suite.stem):
                self.succeed(suite)

    def test_work_passes_between_it_and_the_cpu(self):
        self.succeed(SUITES[1], "--gtest_filter=Devices.*", HEDDLE_DEVICE="opencl,cpu")
        self.succeed(SUITES[2], "--gtest_filter=*EveryDevice", HEDDLE_DEVICE="opencl,cpu")

    def test_a_kernel_compiled_at_run_time(self):
        self.assertEqual(
            self.output(BUILD / "examples/formula", "x / 2.0").split()[-2:], ["1.5", "2"]
        )


if __name__ == "__main__":
    unittest.main(verbosity=2)
