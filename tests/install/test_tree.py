"""`cmake --install`, to a folder that is then moved."""

import shlex
import unittest

from installed import BUILD, Installed

HOST_CODE = """
    #include <cstdio>
    #include <cuda_runtime.h>
    int main() { int count = 0; cudaGetDeviceCount(&count); std::printf("%d", count); }
    """


class Tree(Installed):
    def setUp(self):
        super().setUp()
        self.succeed("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        self.root = (self.folder / "first").rename(self.folder / "moved here")

    def test_it_stands_alone(self):
        self.check_tree(self.root)

    def test_find_package(self):
        self.check_project("find_package(Heddle 0.1 REQUIRED)", f"-DCMAKE_PREFIX_PATH={self.root}")

    def test_pkg_config(self):
        self.write("host.cpp", HOST_CODE)
        for source, package, output in (("array", "heddle", "42"), ("host", "heddle-cuda", "1")):
            search = {"PKG_CONFIG_PATH": self.root / "lib/pkgconfig"}
            flags = self.output("pkg-config", "--cflags", "--libs", package, **search)
            self.succeed("g++", f"{source}.cpp", *shlex.split(flags))
            self.assertEqual(self.output("./a.out", HEDDLE_DEVICE="cpu"), output)
            self.assertIn("[libheddle.so.0]", self.output("readelf", "--dynamic", "a.out"))

    def test_each_linker_leaves_a_program_that_finds_the_library(self):
        self.write("host.cpp", HOST_CODE)
        toolkit = self.output(self.root / "bin/heddle", "toolkit")
        flags = [f"-I{toolkit}/include", f"-L{toolkit}/lib64", "-lcudart", "-lcublas"]
        gold = ["g++", "-fuse-ld=gold", f"-Wl,-rpath,{toolkit}/lib64"]  # It records no full path.
        for linker in (["g++"], gold, ["clang++-22", "-fuse-ld=lld"]):
            self.succeed(*linker, "host.cpp", *flags)
            self.assertEqual(self.output("./a.out", HEDDLE_DEVICE="cpu"), "1", linker)


if __name__ == "__main__":
    unittest.main()
