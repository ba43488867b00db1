"""Keeps docs/support.md true."""

import fnmatch
import re
import unittest
from pathlib import Path

from workspace import HEDDLE, Workspace

PAGE = (Path(__file__).parents[2] / "docs/support.md").read_text()
TARGETS = [["cpu", "reference"], ["sm_75"], ["gfx90a"], ["spirv"]]
HEADERS = """\
#include <cassert>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/scan.h>
#include <cuda_fp8.h>
#include <mma.h>
namespace cg = cooperative_groups; using namespace nvcuda;
"""


def table(heading):
    section = PAGE.split(f"## {heading}\n")[1].split("\n## ")[0]
    rows = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in row] for row in rows[2:]]


class Support(Workspace):
    def test_each_example_compiles_for_just_the_devices_that_have_it(self):
        for feature, example, *verdicts in table("Device code"):
            with self.subTest(feature):
                self.write("a.cu", f"{HEADERS}__global__ void k(int* p) {{ {example.strip('`')} }}")
                if "yes" not in verdicts:
                    self.assertIn("a.cu:7", self.refuse(HEDDLE, "cc", "-c", "a.cu"))
                    continue
                self.cc("-dc", "a.cu")
                for targets, verdict in zip(TARGETS, verdicts, strict=True):
                    for target in targets:
                        command = [HEDDLE, "explain", "--target", target, "a.o"]
                        if verdict == "yes":
                            self.succeed(*command)
                        else:
                            self.assertRegex(self.refuse(*command), r"a\.cu:7: .* is not supported")

    def test_the_library_has_just_the_functions_that_are_listed(self):
        symbols = self.output("nm", "-D", "--defined-only", HEDDLE.parents[1] / "lib/libheddle.so")
        exported = set(re.findall(r"(?m) cuda([A-Za-z0-9]+)$", symbols))
        listed = set()
        for _, has, lacks in table("The runtime API"):
            for pattern in re.findall(r"`(.*?)`", has):
                self.assertTrue(fnmatch.filter(exported, pattern), pattern)
                listed.update(fnmatch.filter(exported, pattern))
            for pattern in re.findall(r"`(.*?)`", lacks):
                self.assertEqual(fnmatch.filter(exported, pattern), [])
        self.assertEqual(exported, listed)


if __name__ == "__main__":
    unittest.main()
