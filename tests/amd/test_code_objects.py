"""Reads code objects with LLVM's tools, against the ABI in its AMDGPU guide. Nothing here runs."""

import os
import re
import subprocess
import unittest
from pathlib import Path

from amd_tools import HEDDLE, LANES, LLVM, AmdCase, output

BUILD = Path(HEDDLE).parent.parent


class CodeObject:
    def __init__(self, path):
        self.path = path
        self.text = output(LLVM / "llvm-readelf", "--file-header", "--dyn-syms", "--notes", path)

    def field(self, name):
        """An entry of the kernel's metadata."""
        return re.search(rf"^    \.{name}: +(\S+)", self.text, re.MULTILINE)[1]

    def parameters(self):
        """The offset and size of each of the kernel's own."""
        pattern = r"\.offset: +(\d+)\s+(?:\.\w+: +\w+\s+)*?\.size: +(\d+)\s+\.value_kind: +(\w+)"
        found = re.findall(pattern, self.text)
        return [(int(at), int(size)) for at, size, kind in found if not kind.startswith("hidden")]

    def disassembly(self, symbol):
        return output(LLVM / "llvm-objdump", f"--disassemble-symbols={symbol}", self.path)

    def descriptor(self, name):
        text = output(LLVM / "llvm-objdump", "--disassemble-all", "--section=.rodata", self.path)
        return int(re.search(rf"\.amdhsa_{name} (\d+)", text)[1])


class CodeObjects(AmdCase):
    def compile(self, text, target="gfx90a", *options):
        _, folder = self.emit(self.source(text), target, *options)
        (path,) = folder.glob("*.hsaco")
        return CodeObject(path)

    def assert_loadable(self, code, target):
        self.assertRegex(code.text, r"Type: +DYN")
        self.assertRegex(code.text, r"ABI Version: +3\b")  # Which stands for version 5.
        self.assertRegex(code.text, rf"amdhsa.target: +amdgcn-amd-amdhsa--{target}\n")
        self.assertRegex(code.text, r" 64 OBJECT +GLOBAL +\w+ +\d+ heddle_kernel\.kd\n")
        self.assertNotRegex(code.text, r" UND +\w")
        self.assertEqual(code.field("symbol"), "heddle_kernel.kd")
        self.assertEqual(code.field("wavefront_size"), str(LANES[target]))
        # These would need AMD's own device library behind them.
        self.assertNotRegex(code.text, "hidden_printf_buffer")

    def check_programs(self, objects, target):
        for file in objects:
            with self.subTest(file=file.name, target=target):
                report, folder = self.emit(file, target)
                paths = list(folder.glob("*.hsaco"))
                self.assertEqual(len(paths), report.count(f"  target: {target}\n"))
                self.assertGreater(len(paths), 0)
                for code in map(CodeObject, paths):
                    self.assert_loadable(code, target)
                    yield code

    def test_every_kernel_of_the_acceptance_programs(self):
        sources = sorted(Path(os.environ["ACCEPT_SOURCES"]).glob("*.cu"))
        objects = [BUILD / f"tests/accept/accept_{each.stem}.{each.name}.o" for each in sources]
        for target in ("gfx90a", "gfx1100"):
            self.assertGreater(len(list(self.check_programs(objects, target))), len(sources))

    def test_the_speed_suite_needs_no_stack(self):
        for target in LANES:
            for code in list(self.check_programs([BUILD / "bench/bench_speed.suite.cu.o"], target)):
                self.assertEqual(code.field("private_segment_fixed_size"), "0", code.path.name)

    def test_the_descriptor_has_the_wavefront_size_and_shared_memory(self):
        text = """__global__ void k(int* out) {
          __shared__ int fixed[100];
          extern __shared__ int more[];
          fixed[out[0]] = 1, more[out[1]] = 2;
          __syncthreads();
          out[2] = fixed[out[3]] + more[out[4]];
        }"""
        code = self.compile(text, "gfx1100")
        self.assertEqual(code.descriptor("wavefront_size32"), 1)
        self.assertEqual(code.descriptor("group_segment_fixed_size"), 400)
        self.assertIn("s_barrier", code.disassembly("heddle_kernel"))

    def test_parameters_and_structs_are_laid_out_as_on_the_host(self):
        code = self.compile("""struct Wide { char tag; __int128 value; };
          __global__ void k(bool b, Wide w, short s, Wide* p, __int128 i) {
            p[1].tag = b + w.tag + s + i;
          }""")
        self.assertEqual(code.parameters(), [(0, 1), (16, 32), (48, 2), (56, 8), (64, 16)])
        self.assertRegex(code.disassembly("heddle_kernel"), r"global_store_byte .* offset:32\b")

    def test_launch_bounds_limit_the_block(self):
        for bounds, threads in (("", "1024"), ("__launch_bounds__(96)", "96")):
            code = self.compile(f"__global__ void {bounds} k(int* out) {{ *out = 1; }}")
            self.assertEqual(code.field("max_flat_workgroup_size"), threads)

    def test_only_ftz_flushes_subnormals_and_only_of_floats(self):
        text = "__global__ void k(float* x) { x[0] *= x[1]; }"
        for flags, mode in (([], 3), (["-ftz=true"], 0)):
            code = self.compile(text, "gfx90a", *flags)
            self.assertEqual(code.descriptor("float_denorm_mode_32"), mode)
            self.assertEqual(code.descriptor("float_denorm_mode_16_64"), 3)

    def test_recursion_asks_for_a_stack(self):
        code = self.compile("""__device__ int f(int n) { return n < 2 ? n : f(n - 1) * f(n - 2); }
          __global__ void k(int* x) { *x = f(*x); }""")
        self.assertEqual(code.field("uses_dynamic_stack"), "true")

    def test_bindings_exist_only_where_needed_and_a_fault_does_not_trap(self):
        self.assertNotIn("heddle_bindings", self.compile("__global__ void k() {}").text)
        code = self.compile("__device__ int v; __global__ void k() { if (v) __trap(); }")
        self.assertRegex(code.text, r" 24 OBJECT +GLOBAL +PROTECTED +\d+ heddle_bindings\n")
        self.assertNotIn("s_trap", code.disassembly("heddle_kernel"))

    def test_malloc_is_refused_with_its_line(self):
        source = self.source("__global__ void grow(void** p) {\n  *p = malloc(8);\n}")
        command = [HEDDLE, "explain", source, "--target", "gfx942"]
        result = subprocess.run(command, text=True, capture_output=True)
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, r"kernel\.cu:2.*allocating.*not supported on this device")


if __name__ == "__main__":
    unittest.main()
