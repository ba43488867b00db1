"""Each planted bug is named with its line, and the mended program draws no report."""

import re
import unittest
from pathlib import Path

from workspace import HEDDLE, Workspace

HERE = Path(__file__).resolve().parent
MARK = re.compile(r"// BUG: ([a-z-]+)")


class PlantedBugs(Workspace):
    def test_each_case(self):
        for case in sorted(HERE.glob("bugs/*.cu")):
            with self.subTest(case.name):
                self.check_case(case)

    def check_case(self, case):
        flags = ["-arch=sm_80", f"-I{HERE.parent / 'accept'}", case]
        lines = enumerate(case.read_text().splitlines(), 1)
        marks = [(number, found[1]) for number, line in lines if (found := MARK.search(line))]
        self.assertNotEqual(marks, [])
        for device in ("cpu", "reference"):
            report = self.refuse(HEDDLE, "check", *flags, HEDDLE_DEVICE=device)
            for number, kind in marks:
                self.assertRegex(report, rf"heddle: {kind}: .*\n(  .*\n)*.*{case.name}:{number} ")
            mended = self.succeed(HEDDLE, "check", "-DFIXED", *flags, HEDDLE_DEVICE=device)
            self.assertIn("PASS", mended.stdout)
            self.assertEqual(mended.stderr, "heddle: 0 errors found\n")


if __name__ == "__main__":
    unittest.main()
