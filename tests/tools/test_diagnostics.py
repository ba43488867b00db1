"""What `heddle cc` says about mistakes, and what it lets pass."""

import signal
import subprocess
import unittest

from workspace import HEDDLE, Workspace


class Diagnostics(Workspace):
    def test_an_error_shows_its_file_and_line_once(self):
        self.write("my file.cu", "__global__ void kernel() {\n  undeclared = 1;\n}\n")
        errors = self.refuse(HEDDLE, "cc", "-c", "my file.cu")
        self.assertEqual(errors.count("my file.cu:2:3: error:"), 1, errors)
        self.assertFalse((self.folder / "my file.o").exists())

    def test_a_warning_appears_once_and_can_be_an_error(self):
        self.write(
            "a.cu",
            "[[deprecated]] __device__ int old() { return 1; }\n"
            "__global__ void kernel(int* out) { *out = old(); }\n",
        )
        warnings = self.cc("-c", "a.cu").stderr
        self.assertEqual(warnings.count("warning:"), 1, warnings)
        self.assertIn("a.cu:2:", warnings)
        self.assertIn("a.cu:2:", self.refuse(HEDDLE, "cc", "-c", "a.cu", "-Werror", "all-warnings"))

    def test_what_nvcc_and_gcc_allow_is_allowed(self):
        self.write(
            "a.cu",
            """
            #include <algorithm>
            #include <cinttypes>
            __global__ void kernel(int* out, long wide) {
              register int narrow[] = {wide};
              *out = narrow[0];
            }
            const char* format = "%"PRId64;
            void order(int* values) { std::stable_sort(values, values + 9); }
            """,
        )
        self.assertEqual(self.cc("-c", "a.cu").stderr, "")
        self.write("old.c", "main() { return abs(0); }")
        self.cc("-c", "old.c")

    def test_host_code_has_line_tables(self):
        self.write("a.cu", "int main() {}")
        self.cc("-c", "a.cu")
        self.assertIn("a.cu", self.output("readelf", "--debug-dump=decodedline", "a.o"))

    def test_bad_inputs_and_outputs(self):
        self.write("a.c", "")
        self.write("b.c", "")
        self.write("a.txt", "")
        for arguments, complaint in [
            ([], "no input files"),
            (["absent.cu"], "cannot read 'absent.cu': No such file"),
            (["a.txt"], "'a.txt' is not CUDA"),
            (["a.c", "-o", "a.c"], "would overwrite the input 'a.c'"),
            (["-c", "a.c", "b.c", "-o", "a.o"], "-o names one file"),
            (["-c", "a.c", "-o", "absent/a.o"], "absent/a.o"),
        ]:
            with self.subTest(arguments):
                self.assertIn(complaint, self.refuse(HEDDLE, "cc", *arguments))

    def test_a_missing_clang_is_named(self):
        self.write("a.cu", "")
        errors = self.refuse(HEDDLE, "cc", "a.cu", HEDDLE_CLANG="absent/clang")
        self.assertIn("no Clang at 'absent/clang'", errors)

    def test_an_interrupted_build_leaves_nothing(self):
        self.write("a.cu", "")
        script = "import sys, time; print(flush=True); time.sleep(30); sys.exit('survived')"
        clang = self.write("clang", f"#!/usr/bin/env python3\n{script}", executable=True)
        with subprocess.Popen(
            [HEDDLE, "cc", "a.cu"],
            cwd=self.folder,
            env=self.environment | {"HEDDLE_CLANG": clang},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        ) as build:
            build.stdout.readline()
            self.assertEqual(len(list(self.temporary.iterdir())), 1)
            build.terminate()
            errors = build.stderr.read()
        self.assertNotIn(b"survived", errors)
        self.assertEqual(build.returncode, -signal.SIGTERM)
        self.assertEqual(list(self.temporary.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
