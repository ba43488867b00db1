"""`heddle check` as a command: its options, its files and the order of streams."""

import json
import os
import unittest

from workspace import HEDDLE, Workspace, kernel_printing

TWO_BUGS = """\
__device__ void put(int* cell) { *cell = 1; }
__global__ void fill(int* a) { put(a + threadIdx.x); }
int main() {
  int* a;
  cudaMalloc(&a, 8 * sizeof(int));
  for (int round = 0; round < 3; ++round) fill<<<1, 9>>>(a);
  cudaDeviceSynchronize();
}
"""

STREAMS = """\
#include <string>
__global__ void increment(int* a) { ++a[threadIdx.x]; }
int main(int, char** words) {
  const std::string how = words[1];
  int *a, *host;
  cudaMalloc(&a, 128);
  cudaMallocHost(&host, 128);
  cudaMemset(a, 0, 128);
  cudaDeviceSynchronize();
  cudaStream_t first = nullptr, second;
  cudaEvent_t event;
  cudaEventCreate(&event);
  if (how.find("default") == how.npos) cudaStreamCreate(&first);
  cudaStreamCreateWithFlags(&second, how == "default_not_blocking");
  increment<<<1, 32, 0, first>>>(a);
  cudaEventRecord(event, first);
  if (how == "stream") cudaStreamSynchronize(first);
  if (how == "event") cudaEventSynchronize(event);
  if (how == "query") while (cudaEventQuery(event) != cudaSuccess) {}
  if (how == "device") cudaDeviceSynchronize();
  if (how == "wait") cudaStreamWaitEvent(second, event);
  cudaMemcpyAsync(host, a, 128, cudaMemcpyDeviceToHost, second);
  cudaFree(a);
  cudaFreeHost(host);
}
"""


class Command(Workspace):
    def setUp(self):
        super().setUp()
        self.write("a [b].cu", TWO_BUGS)

    def test_a_fault_is_told_once_with_its_count_stack_and_allocation(self):
        report = self.refuse(HEDDLE, "check", "a [b].cu")
        self.assertIn(
            "heddle: out-of-bounds: a write of 4 bytes is just past the end of its allocation"
            " (3 times)\n"
            "  write by thread [8,0,0] of block [0,0,0] in kernel 'fill'\n"
            "    at a [b].cu:1 in put\n"
            "    at a [b].cu:2 in fill\n"
            "  the memory is an allocation of 32 bytes\n"
            "    at a [b].cu:5 in main\n",
            report,
        )
        self.assertIn("2 errors found", report)

    def test_only_picks_kinds(self):
        self.assertNotIn("bounds", self.refuse(HEDDLE, "check", "--only", "leak", "a [b].cu"))
        self.succeed(HEDDLE, "check", "--only", "race,undefined", "a [b].cu")
        self.assertIn("'raze'", self.refuse(HEDDLE, "check", "--only", "raze", "a [b].cu"))

    def test_suppressions_as_people_save_them(self):
        rules = "\ufeff# Known\r\n\r\nout-of-bounds: put  # a helper\r\nrace, leak:*.cu:5"
        (self.folder / "known").write_bytes(rules.encode())
        result = self.succeed(HEDDLE, "check", "--suppressions", "known", "a [b].cu")
        self.assertEqual(result.stderr, "heddle: 0 errors found, 2 suppressed\n")

    def test_a_bad_suppression_is_named_by_line(self):
        self.write("known", "leak:main\nput\n")
        self.assertIn("known:2", self.refuse(HEDDLE, "check", "--suppressions=known", "a [b].cu"))

    def test_sarif(self):
        self.refuse(HEDDLE, "check", "--sarif", "out.sarif", "a [b].cu")
        results = json.loads((self.folder / "out.sarif").read_text())["runs"][0]["results"]
        self.assertEqual([each["ruleId"] for each in results], ["out-of-bounds", "leak"])
        self.assertEqual(
            results[0]["locations"][0]["physicalLocation"],
            {"artifactLocation": {"uri": "a%20%5Bb%5D.cu"}, "region": {"startLine": 1}},
        )

    def test_a_stripped_program_loses_only_its_host_lines(self):
        self.cc("a [b].cu", "-Xlinker", "--strip-all", "-o", "program")
        report = self.refuse(HEDDLE, "check", "program")
        self.assertIn("a [b].cu:1 in put", report)
        self.assertEqual(report.count("unavailable"), 1)

    def test_truncated_debug_information_loses_only_the_host_lines(self):
        self.cc("a [b].cu", "-o", "program")
        for section in (".debug_info", ".debug_line"):
            self.succeed("objcopy", f"--dump-section={section}=part", "program")
            os.truncate(self.folder / "part", 20)
            self.succeed("objcopy", f"--update-section={section}=part", "program")
        report = self.refuse(HEDDLE, "check", "program")
        self.assertIn("a [b].cu:1 in put", report)
        self.assertLessEqual(report.count("unavailable"), 1)

    def test_arguments_and_exit_status_are_the_programs_own(self):
        main = "int main(int n, char** w) { cudaFree(0); puts(w[n - 1]); return n + 4; }"
        self.write("echo.cu", f"#include <stdio.h>\n{main}")
        self.cc("echo.cu", "-o", "echo")
        for command in (["./echo"], ["echo.cu"], ["-O2", "echo.cu", "--"]):
            result = self.attempt(HEDDLE, "check", *command, "x", "--only")
            self.assertEqual((result.returncode, result.stdout), (7, "--only\n"), result.stderr)

    def test_what_cannot_be_checked_is_refused(self):
        self.write("a.cu", kernel_printing("1"))
        self.assertIn("left no report", self.refuse(HEDDLE, "check", "true"))
        self.assertIn("cannot run 'absent'", self.refuse(HEDDLE, "check", "absent"))
        refusal = self.refuse(HEDDLE, "check", "a.cu", HEDDLE_DEVICE="cuda")
        self.assertIn("not supported on this device", refusal)

    def test_a_copy_races_with_a_kernel_unless_something_orders_them(self):
        self.write("streams.cu", STREAMS)
        for how in ("stream", "event", "query", "device", "wait", "default"):
            with self.subTest(how):
                self.succeed(HEDDLE, "check", "streams.cu", how)
        for how in ("nothing", "default_not_blocking"):
            with self.subTest(how):
                report = self.refuse(HEDDLE, "check", "streams.cu", how)
                self.assertRegex(report, r"read by a copy\n.*streams.cu:22 in main")
                self.assertIn("streams.cu:2 in increment", report)


if __name__ == "__main__":
    unittest.main()
