"""What the checker says of each kernel in kernels.cu."""

import re
import unittest
from pathlib import Path

from workspace import HEDDLE, Workspace

SOURCE = Path(__file__).resolve().with_name("kernels.cu")


class Kernels(Workspace):
    def test_each_kernel(self):
        self.cc("-w", SOURCE, "-o", "kernels")
        text = SOURCE.read_text()
        marks = [
            (found[1], found[2], text.count("\n", 0, found.start()) + 1)
            for found in re.finditer(r"// FOUND: (\w+) ([a-z-]+)$", text, re.MULTILINE)
        ]
        for kernel in re.findall(r"^KERNEL\((\w+)\)", text, re.MULTILINE):
            for device in ("cpu", "reference"):
                with self.subTest(kernel=kernel, device=device):
                    self.expect(kernel, device, [mark[1:] for mark in marks if mark[0] == kernel])

    def expect(self, kernel, device, marks):
        result = self.attempt(HEDDLE, "check", "./kernels", kernel, HEDDLE_DEVICE=device)
        wanted = {kind for kind, _ in marks}
        found = set(re.findall(r"^heddle: ([a-z-]+): ", result.stderr, re.MULTILINE))
        # A wrong kernel may also stop, and some of its writes may happen to agree.
        extras = {"fault", "note"} - wanted if wanted - {"note"} else set()
        self.assertEqual(found - extras, wanted, result.stderr)
        self.assertEqual(result.returncode, 1 if wanted - {"note"} else 0, result.stderr)
        for _, line in marks:
            self.assertIn(f"kernels.cu:{line} in", result.stderr)


if __name__ == "__main__":
    unittest.main()
