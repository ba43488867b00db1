"""Random programs against NumPy. SEEDS=FIRST:END runs others, or more."""

import os
import unittest
import warnings

from oracle import WithHeddle
from programs import Program

SEEDS = range(*map(int, os.environ.get("SEEDS", "0:60").split(":")))


class Programs(WithHeddle):
    def run_each(self, seeds):
        for seed in seeds:
            warnings.simplefilter("ignore")  # NumPy's, of empty means.
            program = Program(self.heddle, seed, self.assert_agrees)
            try:
                program.run(statements=10)
            except Exception as error:
                with self.subTest(seed=seed):
                    raise AssertionError("\n".join([str(error), *program.log])) from error

    def test_with_fusion(self):
        self.heddle.set_fusion(True)
        self.run_each(SEEDS)

    def test_without_fusion(self):
        self.heddle.set_fusion(False)
        self.run_each(SEEDS[::3])


if __name__ == "__main__":
    unittest.main()
