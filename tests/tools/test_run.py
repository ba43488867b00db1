"""`heddle run` and its cache."""

import os
import unittest

from workspace import HEDDLE, Workspace, kernel_printing

# Prints its value; then whether it, or `heddle run` before it, has had any child process.
SELF_AWARE = """
    #include <cstdio>
    #include <sys/resource.h>
    #include <sys/wait.h>
    #include "value.h"
    __managed__ int result;
    __global__ void compute() { result = VALUE; }
    int main() {
      compute<<<1, 1>>>();
      if (cudaDeviceSynchronize() != cudaSuccess) return 1;
      rusage ended;
      getrusage(RUSAGE_CHILDREN, &ended);
      const bool has_child = waitpid(-1, nullptr, WNOHANG) >= 0;
      std::printf("%d %s", result, has_child || ended.ru_maxrss ? "compiled" : "cached");
    }
    """


class Run(Workspace):
    def run_program(self, *arguments, **variables):
        return self.output(HEDDLE, "run", *arguments, **variables)

    def test_arguments_and_status_pass_through(self):
        self.write(
            "echo.c",
            """
            #include <stdio.h>
            int main(int count, char** words) {
              for (int i = 0; i < count; ++i) printf("[%s]", words[i]);
              return 7;
            }
            """,
        )
        result = self.attempt(HEDDLE, "run", "echo.c", "--", "--help", "two words", "", "--")
        self.assertEqual((result.stdout, result.returncode), ("[echo][--help][two words][][--]", 7))

    def test_a_second_run_compiles_nothing_until_something_changes(self):
        self.write("a.cu", SELF_AWARE)
        self.write(
            "value.h", '#ifdef __CUDA_ARCH__\n#include "device.h"\n#else\n#define VALUE 0\n#endif'
        )
        header = self.write("device.h", "#define VALUE 1")
        self.assertEqual(self.run_program("a.cu"), "1 compiled")
        self.assertEqual(self.run_program("a.cu"), "1 cached")

        header.touch()
        self.assertEqual(self.run_program("a.cu"), "1 cached")

        before = header.stat()
        header.write_text("#define VALUE 2")
        os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.run_program("a.cu"), "2 compiled")

    def test_flags_options_files_and_libraries_are_part_of_the_key(self):
        self.write("a.c", '#include <stdio.h>\nint b();\nint main() { printf("%d", A + b()); }')

        def make_library(value):
            self.write("b.c", f"int b() {{ return {value}; }}")
            self.cc("-lib", "b.c", "-o", "libb.a")

        make_library(10)
        self.assertEqual(self.run_program("-DA=1", "a.c", "-L", ".", "-lb"), "11")
        self.assertEqual(self.run_program("-DA=2", "a.c", "-L", ".", "-lb"), "12")
        make_library(20)
        self.assertEqual(self.run_program("-DA=2", "a.c", "-L", ".", "-lb"), "22")
        for value in (3, 4):
            self.write("flags", f"-DA={value} -L. -lb")
            self.assertEqual(self.run_program("a.c", "-optf", "flags"), f"2{value}")

    def test_a_damaged_or_unusable_cache_costs_only_time(self):
        self.write("a.cu", SELF_AWARE)
        self.write("value.h", "#define VALUE 5")
        self.run_program("a.cu")
        entries = [path for path in self.cache.rglob("*") if path.is_file()]
        self.assertGreaterEqual(len(entries), 2)
        for entry in entries:
            contents = bytearray(entry.read_bytes())
            if contents:
                contents[len(contents) // 2] ^= 0xFF
            entry.write_bytes(contents)
        self.assertEqual(self.run_program("a.cu"), "5 compiled")
        self.assertEqual(self.run_program("a.cu"), "5 cached")
        self.assertEqual(self.run_program("a.cu", HEDDLE_CACHE="value.h/cache"), "5 compiled")

    def test_mistakes(self):
        self.write("a.cu", "int main() {\n  oops;\n}")
        self.assertIn("a.cu:2:3: error", self.refuse(HEDDLE, "run", "a.cu"))
        self.assertIn("only for 'heddle cc'", self.refuse(HEDDLE, "run", "-c", "a.cu"))
        self.assertIn("no input files", self.refuse(HEDDLE, "run"))

    def test_an_unknown_device_is_an_error(self):
        self.write("a.cu", kernel_printing("1"))
        errors = self.refuse(HEDDLE, "run", "a.cu", HEDDLE_DEVICE="junk_gpu")
        self.assertRegex(errors, "junk_gpu.*reference")


if __name__ == "__main__":
    unittest.main()
