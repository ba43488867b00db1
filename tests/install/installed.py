"""What every installed tree must do."""

import os
from pathlib import Path

from workspace import HEDDLE, Workspace, kernel_printing

BUILD = HEDDLE.parents[1]
SOURCE = Path(__file__).resolve().parents[2]

PROGRAMS = {
    "cuda.cu": kernel_printing("cuda::std::gcd(84, 126)", "#include <cuda/std/numeric>"),
    "sycl.cpp": """
        #include <cstdio>
        #include <sycl/sycl.hpp>
        int main() {
          sycl::queue queue;
          int* out = sycl::malloc_shared<int>(1, queue);
          queue.single_task([=] { *out = 6 * 7; }).wait();
          std::printf("%d", *out);
        }
        """,
    "native.cpp": """
        #include <cstdio>
        #include <heddle/heddle.h>
        int main() {
          std::printf("%d", heddle::reduce(7, 0, std::plus(), [](int i) { return 2 * i; }));
        }
        """,
    "array.cpp": """
        #include <cstdio>
        #include <heddle/array.h>
        int main() { std::printf("%d", sum(heddle::arrays::arange(7) * 2).item<int>()); }
        """,
}

PROJECT = """
    cmake_minimum_required(VERSION 3.20)
    project(User CXX)
    {obtain}
    add_executable(array array.cpp)
    target_link_libraries(array PRIVATE Heddle::heddle)
    add_executable(native)
    heddle_add_kernels(native native.cpp)
    add_executable(sycl)
    target_link_libraries(sycl PRIVATE Heddle::sycl)
    heddle_add_kernels(sycl sycl.cpp FLAGS -fsycl)
    """


class Installed(Workspace):
    def setUp(self):
        super().setUp()
        for name, text in PROGRAMS.items():
            self.write(name, text)

    def check_tree(self, root):
        """It refers to nothing in the checkout, and runs each kind of program without a home."""
        for path in root.rglob("*"):
            if path.is_symlink():
                self.assertFalse(path.resolve().is_relative_to(SOURCE), path)
                self.assertFalse(path.resolve().is_relative_to(BUILD), path)
            elif path.is_file() and path.is_relative_to(root / "lib"):
                contents = path.read_bytes()
                if contents.startswith(b"\x7fELF"):
                    contents = self.output("readelf", "--dynamic", path).encode()
                if path.suffix != ".bc":
                    self.assertNotIn(os.fsencode(BUILD), contents, path)
        homeless = {"HEDDLE_CACHE": "", "XDG_CACHE_HOME": "", "HOME": "/proc/none"}
        for name in PROGRAMS:
            result = self.succeed(root / "bin/heddle", "run", name, **homeless)
            self.assertEqual((result.stdout.strip(), result.stderr), ("42", ""), name)

    def check_project(self, obtain, *options):
        self.write("CMakeLists.txt", PROJECT.format(obtain=obtain))
        self.succeed("cmake", "-B", "out", "-G", "Ninja", *options)
        self.succeed("cmake", "--build", "out")
        for name in ("array", "native", "sycl"):
            self.assertEqual(self.output(f"out/{name}"), "42", name)
