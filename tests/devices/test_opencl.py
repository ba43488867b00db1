"""The OpenCL device: on Intel's runtime for CPUs, and on the poor platforms of fake_opencl.cpp."""

import os
import unittest
from pathlib import Path

from intel_opencl import OnIntelOpenCl
from workspace import HEDDLE, Workspace, kernel_printing

BUILD = HEDDLE.parent.parent

# The driver takes minutes to compile these.
TOO_SLOW = {"cub_primitives", "thrust_algorithms"}
CASES = sorted((Path(__file__).parent.parent / "accept").glob("*/*.cu"))
# What the runtime lacks. It allows fewer threads to a block whose local arrays are large.
REFUSED = {
    "indirect_calls": r"\.cu:\d+: recursion",
    "local_arrays": r"\.cu:\d+: a block with 256 threads",
    "device_heap": "a heap for malloc in kernels",
    "groups_grid_sync": "a cooperative launch",
}


class Intel(OnIntelOpenCl):
    def test_each_acceptance_program_passes_or_is_refused_by_name(self):
        for source in (case for case in CASES if case.stem not in TOO_SLOW):
            with self.subTest(source.stem):
                result = self.attempt(BUILD / "tests/accept" / source.stem)
                if source.stem in REFUSED and result.returncode:
                    words = f"{REFUSED[source.stem]} is not supported on this device"
                    self.assertRegex(result.stderr, words)
                else:
                    self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
                    self.assertIn("PASS", result.stdout)

    def test_each_speed_workload_is_right(self):
        lines = self.output(BUILD / "bench/speed-suite").splitlines()
        self.assertEqual([line.split("\t")[2] for line in lines], ["ok"] * 16)  # With 2 launches.


class PoorPlatforms(Workspace):
    def setUp(self):
        super().setUp()
        self.environment["LD_LIBRARY_PATH"] = Path(os.environ["HEDDLE_PROGRAMS"]) / "opencl"

    def test_both_are_listed_and_the_cpu_still_works(self):
        listing = self.output(HEDDLE, "devices")
        self.assertRegex(listing, r"(?m)^opencl:0 +Weak device")
        self.assertRegex(listing, r"(?s)Broken platform.*failed to start: CL_OUT_OF_HOST_MEMORY")
        self.write("a.cu", kernel_printing("6 * 7"))
        self.assertEqual(self.build_and_run("a.cu"), "42")

    def test_a_kernel_with_doubles_is_refused_by_name(self):
        self.write(
            "a.cu",
            """\
            __global__ void third(double* x) { *x /= 3; }
            int main() {
              double* x;
              cudaMalloc(&x, sizeof *x);
              third<<<1, 1>>>(x);
              return cudaGetLastError() == cudaErrorNotSupported;
            }
            """,
        )
        self.cc("a.cu")
        self.assertRegex(
            self.refuse("./a.out", HEDDLE_DEVICE="opencl"),
            r"kernel 'third'.*a\.cu:1: double precision is not supported on this device",
        )


if __name__ == "__main__":
    unittest.main()
