"""Compiling source while a program runs."""

import unittest

from programs import Native
from workspace import HEDDLE

MAIN = r"""
#include <cstdio>
#include <heddle/heddle.h>
struct Step { char unused; long size; };
int main(int count, char** words) try {
  const heddle::Kernel<2, void(int, long, heddle::View<int, 2>, Step)> kernel(
      words[1], words[2], {words + 3, words + count});
  heddle::Buffer<int, 2> grid({2, 2});
  kernel(grid.indices(), grid.view(), {'x', 5});
  for (const int value : grid.to_vector()) std::printf("%d ", value);
} catch (const heddle::Error& error) {
  std::fprintf(stderr, "%s", error.what());
  return 1;
}
"""
SOURCE = """struct Step { char unused; long size; };
template <int scale> void set(int y, int x, heddle::View<int, 2> to, Step step) {
  to(y, x) = scale * y + x * step.size + BIAS;
}"""


class Compiling(Native):
    def setUp(self):
        super().setUp()
        self.write("main.cpp", MAIN)
        # The program has no kernels of its own, so any compiler will do.
        root = HEDDLE.parent.parent
        library = root / "lib/libheddle.so"
        self.succeed(
            "g++",
            "-std=c++17",
            "-Wall",
            "-Werror",
            "-I",
            root / "include",
            "main.cpp",
            library,
            f"-Wl,-rpath,{library.parent}",
        )

    def test_source_becomes_a_kernel_that_is_cached(self):
        self.assertEqual(self.output("./a.out", SOURCE, "set<10>", "-DBIAS=1"), "1 6 11 16")
        entries = sorted(self.cache.rglob("*"))
        self.assertEqual(self.output("./a.out", SOURCE, "set<10>", "-DBIAS=1"), "1 6 11 16")
        self.assertEqual(sorted(self.cache.rglob("*")), entries)
        saved = "\ufeff" + SOURCE.replace("\n", "\r\n")
        self.assertEqual(self.output("./a.out", saved, "set<10>", "-DBIAS=2"), "2 7 12 17")

    def test_mistakes_are_in_the_exception(self):
        self.assertRegex(self.refuse("./a.out", SOURCE, "set<1>"), "source:3:.*BIAS")
        self.assertIn("absent", self.refuse("./a.out", SOURCE, "absent", "-DBIAS=1"))
        self.assertIn("not the name of a function", self.refuse("./a.out", SOURCE, "f(); g"))
        narrow = SOURCE.replace("long", "char")
        self.assertIn("lay out", self.refuse("./a.out", narrow, "set<1>", "-DBIAS=1"))


if __name__ == "__main__":
    unittest.main()
