import json
import shutil
import unittest

from workspace import HEDDLE, Workspace

PROGRAM = r"""
#include <nvtx3/nvToolsExt.h>
template <char> struct Tag {};
template <class T> __global__ void spin(float* a, int rounds) {
  for (int k = 0; k < rounds; ++k) a[threadIdx.x] = sinf(a[threadIdx.x] + k);
}
int main(int count, char**) {
  static float host[1000];
  float* a;
  cudaMalloc(&a, sizeof host);
  nvtxRangePushA("say \"hi\" [\\]\n");
  cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice);
  for (int k = 0; k < 3; ++k) spin<Tag<'"'>[2]><<<1, 64>>>(a, count > 1 ? 2000000 : 10);
  cudaDeviceSynchronize();
  nvtxRangePop();
  nvtxRangeEnd(nvtxRangeStartW(L"caf\u00e9"));
  nvtxMarkA("done");
  return 3;
}
"""


class Profile(Workspace):
    def setUp(self):
        super().setUp()
        self.write("spin.cu", PROGRAM)

    def test_the_table_and_the_timeline(self):
        result = self.attempt(HEDDLE, "profile", "--timeline", "t.json", "spin.cu")
        self.assertEqual(result.returncode, 3, result.stderr)
        self.assertRegex(result.stderr, r"\n +3 +[\d.]+ +[\d.]+ +SIMD  spin<Tag<.*> \[2\]>\n")
        self.assertRegex(result.stderr, r"\n +1 +[\d.]+ +0.004 +[\d.]+  copy host to device\n")

        events = json.loads((self.folder / "t.json").read_text())["traceEvents"]
        of = lambda category: [each for each in events if each.get("cat") == category]  # noqa: E731
        self.assertEqual([each["name"] for each in of("range")], ['say "hi" [\\]\n', "café"])
        self.assertEqual((len(of("kernel")), len(of("compile")), len(of("mark"))), (3, 1, 1))
        outer = of("range")[0]
        for kernel in of("kernel"):
            self.assertGreaterEqual(kernel["ts"], of("compile")[0]["ts"] + of("compile")[0]["dur"])
            self.assertLessEqual(kernel["ts"] + kernel["dur"], outer["ts"] + outer["dur"])

    def test_perf_names_the_kernel_and_its_line(self):
        record = ["perf", "--buildid-dir", self.folder / "perf", "record", "-e", "cpu-clock:u"]
        record += ["-o", "perf.data"]
        if not shutil.which("perf") or self.attempt(*record, "true").returncode != 0:
            self.skipTest("perf is missing, or may not sample here")
        self.cc("spin.cu", "-o", "spin")
        self.attempt(*record, "-F", "200", "./spin", "long")
        report = self.output(
            "perf", "report", "-i", "perf.data", "--stdio", "--sort", "symbol,srcline"
        )
        self.assertRegex(report, r"spin<Tag.*spin\.cu:5")


if __name__ == "__main__":
    unittest.main()
