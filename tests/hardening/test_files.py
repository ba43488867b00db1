"""Sources as editors save them, in folders as people name them, give the results of clean ones."""

import os
import unittest

from workspace import HEDDLE, Workspace, kernel_printing

FORMS = {
    "byte-order mark and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "Latin-1": lambda text: text.encode("latin-1"),
}
NAMES = ("données à part", os.fsdecode("données".encode("latin-1")))

PTX = """// café
.version 7.0
.target sm_75
.address_size 64
.global .u32 value; /* déjà
vu */
.entry set() { st.global.u32 [value], 42; }
"""
LOADER = """
#include <cstdio>
#include <cuda.h>
int main(int, char** argv) {
  CUmodule module; CUfunction set; CUdeviceptr address; int value = 0;
  cudaFree(nullptr);
  if (cuModuleLoad(&module, argv[1]) || cuModuleGetFunction(&set, module, "set")) return 1;
  cuLaunchKernel(set, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr);
  cuModuleGetGlobal(&address, nullptr, module, "value");
  cuMemcpyDtoH(&value, address, sizeof value);
  std::printf("%d", value);
}
"""
OVERRUN = """// café
__global__ void overrun(int* out) {
  out[1] = 0;
}
int main() { int* out; cudaMalloc(&out, 4); overrun<<<1, 1>>>(out); cudaFree(out); }
"""


class SavedFiles(Workspace):
    def each_form(self, files):
        """Saves the files in each form, in turn, and gives their folder."""
        for (form, encode), name in zip(FORMS.items(), NAMES, strict=True):
            folder = self.folder / name
            folder.mkdir()
            for file, text in files.items():
                (folder / file).write_bytes(encode(text))
            with self.subTest(form):
                yield folder

    def test_a_source_its_header_and_its_options(self):
        header = "// café\n#define VALUE \\\n  (BASE + 2)\n"
        source = kernel_printing("VALUE", '#include "value.h" // déjà vu')
        files = {"a.cu": source, "value.h": header, "flags": "-DBASE=40\n-O2\n"}
        for folder in self.each_form(files):
            command = (HEDDLE, "run", "--options-file", folder / "flags", folder / "a.cu")
            self.assertEqual(self.output(*command), "42")
            (folder / "value.h").write_text("#define VALUE BASE")
            self.assertEqual(self.output(*command), "40")

    def test_a_file_that_never_ends_is_refused(self):
        for command in (["cc", "--options-file"], ["check", "--suppressions"]):
            errors = self.refuse(HEDDLE, *command, "/dev/zero", "a.cu")
            self.assertIn("cannot read '/dev/zero': File too large", errors)

    def test_ptx(self):
        self.write("loader.cu", LOADER)
        self.cc("loader.cu", "-o", "loader")
        for folder in self.each_form({"a.ptx": PTX, "bad.ptx": PTX + "wrong;\n"}):
            self.assertEqual(self.output("./loader", folder / "a.ptx"), "42")
            self.assertIn(
                "bad.ptx:8: error", self.refuse(HEDDLE, "cc", "-cubin", folder / "bad.ptx")
            )

    def test_findings_and_suppressions(self):
        files = {"a.cu": OVERRUN, "known": "out-of-bounds:overrun\n# café\n\n"}
        for folder in self.each_form(files):
            errors = self.refuse(HEDDLE, "check", "--sarif", "report", folder / "a.cu")
            self.assertIn(f"{folder.name}/a.cu:3", errors)
            self.assertIn('"startLine": 3', (self.folder / "report").read_text())
            self.succeed(HEDDLE, "check", "--suppressions", folder / "known", folder / "a.cu")


if __name__ == "__main__":
    unittest.main()
