"""What nvcc takes and plain Clang does not."""

import unittest

from workspace import HEDDLE, Workspace, kernel_printing

COUNTER = "struct Counter { int n = 5; __device__ Counter() { __trap(); } };"
# Each is the declarations, and an expression on the device that gives 1.
ACCEPTED = {
    "managed": ("__managed__ int m = 1;", "m"),
    "host_functions_without_includes": (
        "float on_host() { return min(1, 2) + rsqrtf(INT_MAX) + isnan(1.0) + time(0); }",
        "1",
    ),
    "lists_without_includes": ("int on_host() { for (int i : {1, 2}) return i; return 0; }", "1"),
    "cache_hints": ("__device__ int g;", "(__stcs(&g, 2), __stcg(&g, g - 1), g)"),
    "shared_object_is_not_constructed": (
        COUNTER + "__device__ int f() { __shared__ Counter c; c.n = 1; return c.n; }",
        "f()",
    ),
    "shared_object_in_a_template": (
        COUNTER + "template <class T> __device__ int f() { __shared__ T c[2]; return c[1].n = 1; }",
        "f<Counter>()",
    ),
    "local_device_shared": (
        "__device__ int f() { __device__ __shared__ int s; return s = 1; }",
        "f()",
    ),
    "extern_shared_scalar": (
        "__device__ int f() { extern __shared__ int s; return s = 1; }",
        "f()",
    ),
    "macros": ("", "__CUDACC__ && __NVCC__ && __CUDACC_VER_MAJOR__ == 12"),
    "lambda_traits": ("", "!__nv_is_extended_device_lambda_closure_type(int)"),
    "split_brackets": ("__global__ void k() {} void go() { k << <1, 1>> > (); }", "1"),
    "narrowing_and_register": (
        "__device__ int f(double x) { register int a[] = {x}; return a[0]; }",
        "f(1.5)",
    ),
    "one_percent_sign": (
        '__device__ int f() { int r; asm("mov.u32 %0, %laneid;" : "=r"(r)); return r + 1; }',
        "f()",
    ),
    "stray_unroll": (
        "__device__ int f() {\n#pragma unroll\nint n = 0;\n#pragma unroll -1\n"
        "while (n < 1) ++n; return n; }",
        "f()",
    ),
    "places_that_differ": (
        "__host__ __device__ int f(); __device__ int f() { return 1; }"
        "struct S { __device__ int g(); }; int S::g() { return 1; }",
        "f() * S().g()",
    ),
    "host_call_in_a_function_for_both": (
        "int h() { return 1; } __host__ __device__ int f() { return h(); }",
        "1",
    ),
    "device_function_in_sizeof": (
        "__device__ char d(); int size() { return sizeof(d()); }",
        "1",
    ),
    "libcudacxx_without_assertions": (
        "#define NDEBUG\n#include <cuda/pipeline>\n#undef NDEBUG\n#include <cassert>",
        "(assert(out), cuda::make_pipeline().quit())",
    ),
    "copied_index": ("__device__ int f() { auto b = blockIdx; return b.x + 1; }", "f()"),
}


class Dialect(Workspace):
    def test_each_construct_means_what_it_does_to_nvcc(self):
        for name, (declarations, expression) in ACCEPTED.items():
            with self.subTest(name):
                self.write("a.cu", kernel_printing(expression, declarations))
                self.assertEqual(self.build_and_run("a.cu"), "1")

    def test_kernels_launch_kernels_in_streams_of_their_own(self):
        children = """
            __device__ int seed = 100;
            __global__ void add(int* x) { *x += 3; }
            __global__ void twice(int* x) { *x *= 2; }
            __device__ int start(int* x) {
              cudaStream_t stream;
              cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
              cudaMemsetAsync(&seed, 0, sizeof seed, stream);
              add<<<1, 1, 0, stream>>>(&seed);
              cudaMemcpyAsync(x, &seed, sizeof seed, cudaMemcpyDeviceToDevice, stream);
              twice<<<1, 1, 0, stream>>>(x);
              return cudaStreamDestroy(stream);
            }"""
        self.write("a.cu", kernel_printing("start(out)", children))
        self.assertEqual(self.build_and_run("a.cu", "-rdc=true"), "6")

    def test_what_cannot_work_is_named_with_its_line(self):
        for body, words in {
            'asm("frobnicate.b32 %0;" : "=r"(*p));': "frobnicate",
            'asm("add.sideways.s32 %0, 1, 2;" : "=r"(*p));': "sideways",
            'asm("add.s32 %0, nowhere, 2;" : "=r"(*p));': "nowhere",
            'asm("add.s32 %0, 1;" : "=r"(*p));': "operand",
            "*p = __no_such_intrinsic();": "__no_such_intrinsic",
            "__shared__ int2 s = {1, 2}; *p = s.x;": "__shared__",
        }.items():
            with self.subTest(body):
                self.write("a.cu", f"__global__ void k(int* p) {{\n{body}\n}}")
                self.assertRegex(self.refuse(HEDDLE, "cc", "-c", "a.cu"), rf"a\.cu:2\b.*{words}")

    def test_long_double_cannot_cross_to_the_device(self):
        self.write("a.cu", "struct S { long double x; };\n__global__ void k(S*) {}")
        self.assertRegex(self.refuse(HEDDLE, "cc", "-c", "a.cu"), r"a\.cu:2\b.*long double")


if __name__ == "__main__":
    unittest.main()
