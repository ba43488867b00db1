"""Stock gdb on a program built with -g -G."""

import re
import unittest

from workspace import HEDDLE, Workspace

PROGRAM = """\
#include <stdio.h>
__device__ int bias = 100;
__device__ int twice(int x) {
  return 2 * x; }
__global__ void reverse(int* data, int n) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  tile[t] = t + bias + blockIdx.x;
  __syncthreads();
  int other = tile[n - 1 - t];
  data[blockIdx.x * n + t] = twice(other);
}
int main() {
  int* data;
  cudaMallocManaged(&data, 1024);
  reverse<<<4, 64>>>(data, 64);
  cudaDeviceSynchronize();
  printf("result %d\\n", data[255]);
}
"""


class Debugger(Workspace):
    def setUp(self):
        super().setUp()
        self.write("reverse.cu", PROGRAM)
        self.cc("-g", "-G", "reverse.cu", "-o", "reverse")

    def debug(self, *commands):
        script = [word for command in commands for word in ("-ex", command)]
        result = self.attempt("gdb", "-batch", "-nx", *script, "./reverse")
        if "ptrace" in result.stderr:
            self.skipTest("this system does not let gdb trace a program")
        return result.stdout + result.stderr

    def test_a_condition_picks_one_thread_and_stepping_stays_in_it(self):
        log = self.debug(
            "break reverse.cu:8 if threadIdx.x == 5 && blockIdx.x == 2",
            "run",
            *("print threadIdx", "print blockIdx.x", "print t", "print n", "print bias"),
            *("next", "next", "next"),
            *("print threadIdx.x", "print tile[63]", "print other"),
            *("step", "print x", "backtrace 2", "continue"),
        )
        values = re.findall(r"^\$\d+ = (.*)", log, re.MULTILINE)
        expected = ["{x = 5, y = 0, z = 0}", "2", "5", "64", "100", "5", "165", "160", "160"]
        self.assertEqual(values, expected, log)
        self.assertRegex(log, r"#0 +twice .*reverse.cu:4\n#1 .* reverse .*reverse.cu:11")
        self.assertIn("result 206", log)

    def test_without_a_debugger_the_code_is_as_usual(self):
        self.assertEqual(self.output("./reverse", HEDDLE_STRICT="1"), "result 206")
        for target in ("sm_90", "gfx90a", "spirv"):
            self.succeed(HEDDLE, "explain", "-G", "reverse.cu", "--target", target)


if __name__ == "__main__":
    unittest.main()
