"""After `heddle precompile`, a program needs no compiler."""

import shutil
import unittest

from workspace import HEDDLE, Workspace

BUILD = HEDDLE.parents[1]
LOOP = {
    "HEDDLE_DEVICE": "cuda",
    "HEDDLE_CUDA_DRIVER": f"{BUILD}/lib/heddle/toolkit/lib64/libcuda.so.1",
}

PROGRAM = """
    #include <cstdio>
    __device__ int weight();
    __global__ void count(int* total, int rounds) {
      for (int round = 0; round < rounds; ++round) atomicAdd(total, weight());
    }
    int main() {
      int* total;
      cudaMallocManaged(&total, sizeof *total);
      *total = 0;
      for (dim3 block : {dim3(32), dim3(7), dim3(4, 4), dim3(2, 3, 4), dim3(100), dim3(5, 5)})
        count<<<2, block>>>(total, 3);
      if (cudaGetLastError() || cudaDeviceSynchronize()) return 1;
      std::printf("%d", *total);
    }
    """
TOTAL = str(2 * 3 * 10 * (32 + 7 + 16 + 24 + 100 + 25))


class Precompile(Workspace):
    def build(self, *flags):
        self.write("a.cu", PROGRAM)
        self.write("b.cu", "__device__ int weight() { return 10; }")
        self.cc("-rdc=true", "a.cu", "b.cu", "-o", "program", *flags)

    def deployed(self, program="./program", **variables):
        """Runs with copies of the cache and the runtime, in which there is no compile process."""
        copy = self.folder / "deployed"
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(self.cache, copy / "cache", copy_function=shutil.copy)
        (copy / "lib/heddle").mkdir(parents=True)
        for part in ("lib/libheddle.so.0", "lib/heddle/compiler.id"):
            shutil.copy(BUILD / part, copy / part)
        variables |= {"LD_LIBRARY_PATH": copy / "lib", "HEDDLE_CACHE": copy / "cache"}
        return self.attempt(program, HEDDLE_TUNE="always", **variables)

    def test_every_launch_is_served_on_the_named_targets_alone(self):
        self.build()
        report = self.output(HEDDLE, "precompile", "--target", "sse4", "--block", "4,4", "program")
        self.assertEqual(report, f"1 kernel is in {self.cache}")
        for ceiling in ("native", "sse4"):
            self.assertEqual(self.deployed(HEDDLE_CPU=ceiling).stdout, TOTAL)
        self.assertIn("heddle-compile", self.deployed(HEDDLE_DEVICE="reference").stderr)
        self.succeed(HEDDLE, "precompile", "--target", "reference,cpu,avx512", "program")
        for device in ("cpu", "reference"):
            self.assertEqual(self.deployed(HEDDLE_DEVICE=device).stdout, TOTAL)

    def test_commands_that_run_at_once_keep_each_others_code(self):
        self.build()
        script = 'for target; do "$0" precompile --target "$target" program & done; wait'
        self.succeed("sh", "-c", script, HEDDLE, "sse4", "reference", "sm_70", "gfx942", "spirv")
        for variables in ({"HEDDLE_CPU": "sse4"}, {"HEDDLE_DEVICE": "reference"}):
            self.assertEqual(self.deployed(**variables).stdout, TOTAL)

    def test_code_above_the_ceiling_is_not_used(self):
        self.build()
        self.succeed(HEDDLE, "precompile", "--target", "avx2", "program")
        errors = self.refuse("./program", HEDDLE_CPU="sse4", HEDDLE_COMPILE="never")
        self.assertRegex(errors, "kernel 'count.*not in the cache.*heddle precompile")
        self.assertEqual(self.output("./program", HEDDLE_CPU="sse4"), TOTAL)

    def test_ptx_serves_a_newer_gpu_but_not_an_older(self):
        # The driver here is Heddle's own, which does compile, so only its misses are left.
        self.build()
        for target, culprit in (("sm_90", "cannot compile kernel"), ("sm_75", "cannot load")):
            self.succeed(HEDDLE, "precompile", "--target", f"{target},gfx942,spirv", "program")
            self.assertIn(culprit, self.refuse("./program", HEDDLE_COMPILE="never", **LOOP))
        self.assertEqual(self.output("./program", **LOOP), TOTAL)

    def test_a_run_finds_kernels_that_are_made_while_it_runs(self):
        self.write(
            "a.cpp",
            """
            #include <cstdio>
            #include <heddle/array.h>
            using namespace heddle::arrays;
            int main() { std::printf("%d", sum(sort(arange(5000) % 7) * 2).item<int>()); }
            """,
        )
        self.cc("-std=c++20", "a.cpp", "-o", "program")
        self.assertIn("--run", self.refuse(HEDDLE, "precompile", "program"))
        self.succeed(HEDDLE, "precompile", "--target", "sse4", "--run", "./program")
        expected = str(2 * sum(index % 7 for index in range(5000)))
        self.assertEqual(self.deployed(HEDDLE_CPU="sse4").stdout, expected)

    def test_mistakes_are_named(self):
        self.build()
        for arguments, complaint in (
            (["--target", "z80", "program"], "'z80' is not a target"),
            (["--target", "sm_35", "program"], "sm_70 or later"),
            (["--target", "gfx1", "program"], "gfx1"),
            (["--target", "neon", "program"], "only on x86-64"),
            (["--block", "2000", "program"], "'2000'"),
            (["absent"], "cannot read 'absent'"),
            (["--run", "false"], "status 1"),
        ):
            self.assertIn(complaint, self.refuse(HEDDLE, "precompile", *arguments))


if __name__ == "__main__":
    unittest.main()
