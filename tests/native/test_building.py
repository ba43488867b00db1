"""The tutorial, and the ways to build a native program."""

import cmath
import unittest

from programs import BUILD, Native
from workspace import HEDDLE


def ring_radius():
    """What examples/tutorial/nbody.cpp finds. By symmetry, one body stands for all."""
    ring = [cmath.exp(2j * cmath.pi * k / 1024) for k in range(1024)]
    radius, speed = 1, 0
    for _ in range(10):
        gaps = [radius * (place - 1) for place in ring]
        speed += 0.05 * sum(gap.real / (abs(gap) ** 2 + 0.01) ** 1.5 for gap in gaps) / 1024
        radius += 0.05 * speed
    return radius


class Tutorial(Native):
    def test_each_example(self):
        boxes = (
            f"frame {k + 1}: rows 100 to 139, columns {50 * k} to {50 * k + 89}" for k in range(3)
        )
        outputs = {
            "first_loop": "pi is about 3.14159265",
            "moving_window": "the mean slope is 5.000",
            "motion": "\n".join(boxes),
            "nbody": f"the ring's radius is {ring_radius():.3f}",
            "resident_data": "90.0 50.0 10.0",
            "formula": "1\n2\n5\n10\n17",
        }
        for name, expected in outputs.items():
            for device in ("cpu", "reference"):
                with self.subTest(name, device=device):
                    self.assertEqual(
                        self.output(BUILD / "examples" / name, HEDDLE_DEVICE=device), expected
                    )


class Building(Native):
    LOOP = """
        heddle::forall(4, [=](int i) { out[i] = i * FACTOR; });
        std::printf("%d", heddle::reduce(out, 0));"""

    def test_heddle_run_needs_no_flags(self):
        self.program(self.LOOP, "#define FACTOR 7\nstruct float3 {};\nint threadIdx, min, dim3;")
        self.assertEqual(self.output(HEDDLE, "run", "a.cpp"), "42")

    def test_cxx17_is_enough_and_so_is_a_cuda_file(self):
        self.program(self.LOOP, name="a.cu")
        self.assertEqual(self.build_and_run("a.cu", "-DFACTOR=2"), "12")

    def test_relocatable_code_calls_into_other_files(self):
        self.program(self.LOOP, "int factor();\n#define FACTOR factor()")
        self.write(
            "b.cpp",
            '#include <iostream>\nint factor() { return 3; }\nvoid say() { std::cout << "x"; }',
        )
        self.assertEqual(self.build_and_run("-fnative", "-rdc=true", "a.cpp", "b.cpp"), "18")

    def test_another_compiler_says_what_to_use(self):
        self.program("heddle::forall(4, [](int) {});")
        self.assertIn("heddle_add_kernels", self.refuse("g++", "-I", BUILD / "include", "a.cpp"))

    def test_cmake_finds_the_package(self):
        self.program(
            self.LOOP + "\nstd::printf(host());", '#include "factor.h"\nconst char* host();'
        )
        self.write("headers/factor.h", "#define FACTOR (2 * HALF)")
        self.write(
            "host.cpp",
            '#include <heddle/heddle.h>\nconst char* host() { heddle::wait(); return "!"; }',
        )
        self.write(
            "CMakeLists.txt",
            """
            cmake_minimum_required(VERSION 3.20)
            project(User CXX)
            find_package(Heddle REQUIRED)
            add_executable(user host.cpp)
            heddle_add_kernels(user a.cpp)
            target_include_directories(user PRIVATE headers)
            target_compile_definitions(user PRIVATE HALF=5)
            """,
        )
        options = [f"-DCMAKE_PREFIX_PATH={BUILD}", "-DCMAKE_BUILD_TYPE=Release"]
        self.succeed("cmake", "-B", "out", "-G", "Ninja", *options)
        self.succeed("cmake", "--build", "out")
        self.assertEqual(self.output("out/user"), "60!")
        self.write("headers/factor.h", "#define FACTOR HALF")
        self.succeed("cmake", "--build", "out")
        self.assertEqual(self.output("out/user"), "30!")


if __name__ == "__main__":
    unittest.main()
