"""What the tests of AMD's back end share."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HEDDLE = os.environ["HEDDLE_COMMAND"]
LLVM = Path(os.environ["LLVM_TOOLS"])
LANES = {"gfx90a": 64, "gfx942": 64, "gfx1100": 32}


def output(*command):
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


class AmdCase(unittest.TestCase):
    def new_folder(self):
        return Path(self.enterContext(tempfile.TemporaryDirectory()))

    def source(self, text):
        path = self.new_folder() / "kernel.cu"
        path.write_text(text)
        return path

    def emit(self, file, target, *options):
        """The report of `heddle explain`, and the folder that it wrote."""
        folder = self.new_folder()
        report = output(HEDDLE, "explain", file, "--target", target, "--emit", folder, *options)
        return report, folder
