"""Programs of several files."""

import unittest

from workspace import HEDDLE, Workspace, kernel_printing

DOUBLER = """
    static __global__ void step(int* value) { *value *= 2; }
    extern "C" int doubled(int value) {
      int* memory;
      cudaMalloc(&memory, sizeof value);
      cudaMemcpy(memory, &value, sizeof value, cudaMemcpyHostToDevice);
      step<<<1, 1>>>(memory);
      cudaMemcpy(&value, memory, sizeof value, cudaMemcpyDeviceToHost);
      return value;
    }
    """
CALLER = """
    #include <stdio.h>
    int doubled(int);
    int main(void) { int class = 21; printf("%d", doubled(class)); }
    """


class Linking(Workspace):
    def test_cuda_cxx_c_and_gccs_objects_together(self):
        self.write("double.cu", DOUBLER)
        self.write("other/double.cu", DOUBLER.replace("2", "3").replace("doubled", "tripled"))
        self.write("one.c", "int one(void) { int new = 1; return new; }")
        self.write("text.cpp", '#include <string>\nstd::string text() { return "is"; }')
        self.write(
            "main.cpp",
            """
            #include <cuda_runtime.h>
            #include <iostream>
            extern "C" int doubled(int), tripled(int), one();
            std::string text();
            int main() { std::cout << text() << ' ' << doubled(tripled(one())); }
            """,
        )
        self.succeed("g++", "-c", "text.cpp")
        self.succeed("ar", "rcs", "libtext.a", "text.o")
        files = ["main.cpp", "double.cu", "other/double.cu", "one.c"]
        self.assertEqual(self.build_and_run("-L.", "-ltext", "-std=c++14", *files), "is 6")

    def test_objects_archives_and_shared_libraries(self):
        self.write("double.cu", DOUBLER)
        self.write("main.c", CALLER)
        (self.folder / "out").mkdir()
        self.cc("-c", "-Xcompiler", "-fPIC", "-odir", "out", "double.cu", "main.c")
        self.cc("-lib", "out/double.o", "-o", "double.a")
        self.assertEqual(self.build_and_run("out/main.o", "double.a"), "42")
        self.cc("-shared", "out/double.o", "-o", "libdouble.so")
        flags = ["-L.", "-ldouble", "-Xlinker", "-rpath,$ORIGIN"]
        self.assertEqual(self.build_and_run("out/main.o", *flags), "42")

    def test_run_passes_arguments_and_the_status(self):
        self.write("a.c", "int main(int count, char** words) { return count * 10 + *words[2]; }")
        result = self.attempt(HEDDLE, "cc", "-run", "a.c", "--run-args", "x,A")
        self.assertEqual(result.returncode, 30 + ord("A"))

    def test_global_constructors_may_use_the_device(self):
        early = """
            __managed__ int value = 20;
            __global__ void add(int amount) { value += amount; }
            struct Early {
              Early() { add<<<1, 1>>>(value + 2); cudaDeviceSynchronize(); }
            } early;
            """
        self.write("a.cu", kernel_printing("value", early))
        self.assertEqual(self.build_and_run("a.cu"), "42")
        self.assertEqual(self.build_and_run("a.cu", "-rdc=true"), "42")


class RelocatableCode(Workspace):
    def test_device_code_refers_across_files(self):
        self.write(
            "library.cu",
            """
            __device__ int base = 100;
            static __device__ int own = 20;
            __device__ int offset() { return own; }
            static __global__ void bump() { base += 1000; }
            void bump_library() { bump<<<1, 1>>>(); }
            """,
        )
        self.write(
            "main.cu",
            """
            #include <cstdio>
            extern __device__ int base;
            static __device__ int own = 3;
            __device__ int offset();
            void bump_library();
            static __global__ void bump() { base += offset() + own; }
            int main() {
              int value = 0;
              [] { bump<<<1, 1>>>(); }();
              bump_library();
              cudaMemcpyFromSymbol(&value, base, sizeof value);
              std::printf("%d", value);
            }
            """,
        )
        self.cc("-dc", "main.cu", "library.cu")
        self.assertEqual(self.build_and_run("main.o", "library.o"), "1123")
        self.cc("-dlink", "main.o", "library.o", "-o", "link.o")
        self.assertEqual(self.build_and_run("main.o", "library.o", "link.o"), "1123")

    def test_the_host_may_name_a_static_variable(self):
        setter = """
            static __device__ int own;
            __device__ int read_own() { return own; }
            const int seven = 7, status = cudaMemcpyToSymbol(own, &seven, sizeof seven);
            """
        self.write("a.cu", kernel_printing("read_own()", setter))
        self.assertEqual(self.build_and_run("-rdc=true", "a.cu"), "7")

    def test_an_undefined_device_function_stops_the_build(self):
        self.write("a.cu", kernel_printing("absent()", "__device__ int absent();"))
        for flag in ("-rdc=false", "-rdc=true"):
            with self.subTest(flag):
                self.assertRegex(self.refuse(HEDDLE, "cc", flag, "a.cu"), r"a\.cu:3.*absent")
                self.assertFalse((self.folder / "a.out").exists())


if __name__ == "__main__":
    unittest.main()
