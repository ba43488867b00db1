"""Every kernel of the tests and the tutorial compiles for NVIDIA and AMD. None runs here."""

import unittest

from programs import BUILD, SUITES, Native
from workspace import HEDDLE

EXAMPLES = ["first_loop", "moving_window", "motion", "nbody", "resident_data"]


class Gpus(Native):
    def test_each_kernel_compiles(self):
        for program in SUITES + [BUILD / "examples" / name for name in EXAMPLES]:
            for target in ("sm_75", "gfx90a"):
                with self.subTest(program.stem, target=target):
                    self.assertIn(
                        "loop at", self.output(HEDDLE, "explain", program, "--target", target)
                    )


if __name__ == "__main__":
    unittest.main()
